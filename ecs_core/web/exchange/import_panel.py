"""Importing annotation files: choose them, say what is unclear, see what will happen, import."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from ecs_core import formats
from ecs_core.errors import EcsError, explain
from ecs_core.formats import ReadOptions
from ecs_core.formats.meaning.senses import UnmappedError
from ecs_core.labels import spans
from ecs_core.web import context
from ecs_core.web.exchange import import_fields, import_form, messages
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import clock, plain
from ecs_core.workflows.importing import carry_out
from ecs_core.workflows.imports import offers
from ecs_core.workflows.imports.choices import Choices
from ecs_core.workflows.imports.files import Files, read_files, read_uploads
from ecs_core.workflows.imports.plan import Entry, Plan, make_plan
from ecs_core.workspace import Workspace

_UPLOAD_MB = 15
"""Streamlit keeps each upload in memory."""
_CONFIRMED = "import_confirmed"
_NEXT = {
    "coder": "Videos marks the codings that need a check, and Review corrects them.",
    "run": "Compare scores runs against a coder.",
}


@st.fragment
def import_panel(
    workspace: Workspace, place: str = "", on_done: Callable[[], None] = lambda: None
) -> None:
    """`place` is a folder to start with. `on_done` is called once all files are in."""
    messages.show(st.session_state.pop("import_failures", ()), st.error)
    uploads, place = _sources(place)
    if not uploads and not place:
        st.session_state.pop("import_files", None)
        st.caption(
            "Name each file like its video; an ELAN file's media link will do too. A model's CSV"
            " needs the columns `frame` or `time`, and `label` or `probability` (contact from"
            " 0.5). `video` and `person` are optional."
        )
        return
    choices, options = import_fields.values()
    files = _files(uploads, place, options)
    owners: list[str] = []
    if files.read:
        choices, owners = _ask(workspace, files, choices)
    plan = make_plan(workspace, files, choices)
    _preview(plan)
    asked = {flag[0] for one in plan.failures for flag in messages.FLAG.finditer(one.remedy)}
    beside = [flag for flag in import_fields.FIELDS if flag in asked or import_fields.is_set(flag)]
    ask_whose = "--person" in asked or bool(choices.mapping.persons)
    if ask_whose:
        import_form.whose(workspace, owners, plan.failures)
    import_fields.draw(workspace, beside)
    messages.show(plan.notes, st.info)
    count = len({step.where.file.identity for step in plan.steps})
    label = f"Import {count} file{'s' * (count != 1)}"
    if st.button(label, type="primary", disabled=not count, key="import_go"):
        _import(workspace, plan, on_done)
    with st.expander("More options"):
        if not ask_whose:
            import_form.whose(workspace, owners, plan.failures)
        import_fields.draw(workspace, [f for f in import_fields.FIELDS if f not in beside])


def _sources(first_place: str) -> tuple[Sequence[Any], str]:
    round_ = st.session_state.setdefault("import_round", 0)
    left, right = st.columns([3, 2])
    uploads = left.file_uploader(
        "ELAN files or text exports, TextGrids, BORIS exports, or a model's per-frame CSV",
        accept_multiple_files=True,
        max_upload_size=_UPLOAD_MB,
        key=f"import_uploads_{round_}",
    )
    if not context.viewer().owner:
        return uploads, ""
    label, key = "Or a folder or file on this computer", f"import_place_{round_}_{first_place}"
    return uploads, right.text_input(label, first_place, key=key).strip().strip('"')


def _files(uploads: Sequence[Any], place: str, options: ReadOptions) -> Files:
    """Read once, not again for every click."""
    try:
        stamps = [(path, path.stat().st_mtime_ns) for path in formats.find([place] * bool(place))]
        key = ([upload.file_id for upload in uploads], place, stamps, options)
        if st.session_state.get("import_files", (None,))[0] != key:
            sent = read_uploads(((upload.name, upload.getvalue()) for upload in uploads), options)
            with progress_bar() as progress:
                here = read_files(place, options, progress) if place else Files()
            both = Files(sent.read + here.read, here.skipped, sent.failures + here.failures)
            st.session_state["import_files"] = key, both
    except (EcsError, OSError) as error:
        return Files(failures=(explain(error),))
    return st.session_state["import_files"][1]


def _ask(workspace: Workspace, files: Files, choices: Choices) -> tuple[Choices, list[str]]:
    """The answers, and the participants and tiers that may be given to a person."""
    documents = [file.document for file in files.read]
    offered = offers.offers(workspace, documents)
    chosen = import_form.meanings(offered)
    owners = offers.owners(documents, [one for one in offered if one.pattern in chosen])
    mapping = offers.answered(offered, chosen, confirmed=st.session_state.get(_CONFIRMED, False))
    mapping = replace(mapping, persons=import_form.persons_given(owners))
    return import_form.made_by(documents, replace(choices, mapping=mapping)), owners


def _preview(plan: Plan) -> None:
    if rows := [_row(entry) for step in plan.steps for entry in step.entries]:
        st.dataframe(
            rows, hide_index=True, placeholder="", height="content" if len(rows) < 6 else 230
        )
    unmapped = [one for one in plan.failures if isinstance(one, UnmappedError)]
    if unmapped:
        st.info(
            plain(f"Choose above what is eye contact. {unmapped[0].subject}: {unmapped[0].cause}.")
        )
    if unmapped or st.session_state.get(_CONFIRMED):
        st.checkbox("Nothing else in these files is eye contact", key=_CONFIRMED)
    messages.show([one for one in plan.failures if not isinstance(one, UnmappedError)], st.error)


def _import(workspace: Workspace, plan: Plan, on_done: Callable[[], None]) -> None:
    with progress_bar() as progress:
        result = carry_out(workspace, plan, progress)
    outcomes = Counter(entry.outcome for entry in result.entries)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
    next_step = _NEXT[result.entries[0].kind] if result.entries else ""
    left = f", with {len(result.failures)} left out" if result.failures else ""
    done = f"Imported: {counts or 'tiers only'}{left}. {next_step}"
    st.toast(done, icon=":material/check_circle:", duration="long")
    state = st.session_state
    state["import_failures"] = [one for one in result.failures if one not in plan.failures]
    if result.failures:  # The files at fault stay, so that the next answers apply to them alone.
        key, files = state["import_files"]
        state["import_files"] = key, files.at_fault(result.failures)
    else:
        state["import_round"] += 1
        on_done()
    st.rerun()


def _row(entry: Entry) -> dict[str, object]:
    labels, end_ms = entry.labelled.labels, entry.labelled.end_ms
    contact = labels.contact_values
    contact_ms = spans.total_ms(row.span for row in labels.intervals if row.value in contact)
    row = {
        "File": entry.file.replace("\\", "/").rpartition("/")[2],
        "Video": entry.video,
        "Person": entry.person,
        "Becomes": f"{entry.kind} {entry.name}",
        "Change": entry.outcome,
        "Contact": f"{clock(contact_ms)} of {clock(end_ms)}",
        "Labels": len(labels.intervals),
    }
    if entry.kind == "run":
        return row
    return row | {"Reviewed": _reviewed(labels.reviewed, end_ms)}


def _reviewed(reviewed: Sequence[spans.Span], end_ms: int) -> str:
    reviewed_ms = spans.total_ms(reviewed)
    if reviewed_ms in (0, end_ms):
        return "all" if reviewed_ms else "nothing"
    return f"{reviewed_ms / end_ms:.0%}" if reviewed[1:] else " to ".join(map(clock, reviewed[0]))
