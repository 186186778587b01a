"""Importing annotation files: choose them, say what is unclear, see what will happen, import."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ecs_core import formats
from ecs_core.errors import EcsError, explain
from ecs_core.formats import ReadOptions
from ecs_core.labels import spans
from ecs_core.web import context
from ecs_core.web.exchange import import_form
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import clock, plain
from ecs_core.workflows.importing import carry_out
from ecs_core.workflows.imports.files import Files, read_files, read_uploads
from ecs_core.workflows.imports.plan import Choices, Entry, Plan, make_plan
from ecs_core.workspace import Workspace

_UPLOAD_MB = 15
"""Streamlit keeps each upload in memory."""
_MOST_MESSAGES = 5


@st.fragment
def import_panel(workspace: Workspace) -> None:
    state = st.session_state
    if done := state.pop("import_done", None):
        st.success(plain(done), icon=":material/check_circle:")
    _messages(state.pop("import_failures", ()), st.error)
    round_ = state.setdefault("import_round", 0)
    left, right = st.columns([3, 2])
    uploads = left.file_uploader(
        "ELAN files or text exports, TextGrids, BORIS exports, or a model's per-frame CSV",
        accept_multiple_files=True,
        max_upload_size=_UPLOAD_MB,
        key=f"import_uploads_{round_}",
    )
    place = ""
    if context.viewer().owner:
        label = "Or a folder or file on this computer"
        place = right.text_input(label, key=f"import_place_{round_}").strip().strip('"')
    if not uploads and not place:
        state.pop("import_files", None)
        return
    form, preview, whose = st.container(), st.container(), st.container()
    with st.expander("Video, times, and what else a file may leave open"):
        choices = import_form.match_choices(workspace)
        options = import_form.read_options()
    try:
        files = _files(uploads, place, options)
        with form:
            choices = _choices(workspace, files, choices, whose)
        plan = make_plan(workspace, files, choices)
    except (EcsError, OSError) as error:
        preview.error(plain(import_form.in_app_words(str(explain(error)))))
        return
    with preview:
        _preview(workspace, plan)


def _files(uploads: Sequence[Any], place: str, options: ReadOptions) -> Files:
    """Read once, not again for every click."""
    stamps = [(path, path.stat().st_mtime_ns) for path in formats.find([place] if place else [])]
    key = ([upload.file_id for upload in uploads], place, stamps, options)
    if st.session_state.get("import_files", (None,))[0] != key:
        sent = read_uploads(((upload.name, upload.getvalue()) for upload in uploads), options)
        here = read_files(place, options) if place else Files()
        both = Files(sent.read + here.read, here.skipped, sent.failures + here.failures)
        st.session_state["import_files"] = key, both
    return st.session_state["import_files"][1]


def _choices(
    workspace: Workspace, files: Files, choices: Choices, whose: DeltaGenerator
) -> Choices:
    documents = [file.document for file in files.read]
    if not documents:
        return choices
    mapping, tiers = import_form.tier_map(workspace, documents)
    with whose:
        mapping = replace(mapping, persons=import_form.whose(workspace, tiers))
    left, middle, right = st.columns(3)
    machine = all(document.predicted for document in documents)
    kind = left.selectbox("Made by", ["a coder", "a model or method"], index=int(machine))
    name = middle.text_input("Name", placeholder="As the file says, or 'imported'").strip() or None
    reviewed = right.selectbox(
        "What was reviewed",
        list(import_form.REVIEWED),
        format_func=import_form.REVIEWED.__getitem__,
        disabled=kind != "a coder",
        help="For files that do not say. Only reviewed stretches count as a reference.",
    )
    choices = replace(choices, mapping=replace(mapping, reviewed=reviewed))
    if kind == "a coder":
        return replace(choices, coder=name)
    return replace(choices, run=name or (None if machine else "imported"))


def _preview(workspace: Workspace, plan: Plan) -> None:
    rows = [_row(entry) for step in plan.steps for entry in step.entries]
    if rows:
        st.dataframe(rows, hide_index=True, height="content" if len(rows) < 8 else 280)
    _messages(plan.failures, st.error)
    _messages(plan.notes, st.info)
    count = len({step.file.identity for step in plan.steps})
    label = f"Import {count} file{'s' * (count != 1)}"
    if st.button(label, type="primary", disabled=not count, key="import_go"):
        with progress_bar() as progress:
            result = carry_out(workspace, plan, progress)
        outcomes = [entry.outcome for entry in result.entries]
        counts = [f"{outcomes.count(outcome)} {outcome}" for outcome in dict.fromkeys(outcomes)]
        st.session_state["import_done"] = f"Imported: {', '.join(counts) or 'tiers only'}."
        st.session_state["import_failures"] = result.failures
        st.session_state["import_round"] += 1
        st.rerun()


def _row(entry: Entry) -> dict[str, object]:
    labels, end_ms = entry.labelled.labels, entry.labelled.end_ms
    contact = labels.contact_values
    contact_ms = spans.total_ms(row.span for row in labels.intervals if row.value in contact)
    reviewed_ms = spans.total_ms(labels.reviewed)
    if reviewed_ms in (0, end_ms):
        reviewed = "all" if reviewed_ms else "nothing"
    elif len(labels.reviewed) == 1:
        reviewed = " to ".join(map(clock, labels.reviewed[0]))
    else:
        reviewed = f"{reviewed_ms / end_ms:.0%}"
    return {
        "File": entry.file.replace("\\", "/").rpartition("/")[2],
        "Video": entry.video,
        "Person": entry.person,
        "Becomes": f"{entry.kind} {entry.name}",
        "Labels": len(labels.intervals),
        "Contact": f"{clock(contact_ms)} of {clock(end_ms)}",
        "Reviewed": reviewed,
        "Change": entry.outcome,
    }


def _messages(messages: Sequence[object], show: Any) -> None:
    texts = [import_form.in_app_words(str(message)) for message in messages]
    for text in texts[:_MOST_MESSAGES]:
        show(plain(text))
    if rest := texts[_MOST_MESSAGES:]:
        with st.popover(f"{len(rest)} more"):
            st.text("\n\n".join(rest))
