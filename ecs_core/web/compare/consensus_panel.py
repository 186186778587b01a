"""Stepping through the coders' disagreements and settling them."""

from collections.abc import Callable, Sequence
from itertools import chain

import streamlit as st

from ecs_core.labels import State
from ecs_core.web import context
from ecs_core.web.compare import moments
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.results import remembered_each
from ecs_core.web.text import clock, plain
from ecs_core.workflows import consensus, sources
from ecs_core.workflows.agreement import double_coded
from ecs_core.workflows.consensus import Disagreement
from ecs_core.workflows.wording import STATE_COLOURS, counted
from ecs_core.workspace import Workspace, codings, videos

_SHORT_MS = 200

_Decide = Callable[[Sequence[Disagreement], str | None], None]


def consensus_panel(workspace: Workspace) -> None:
    shared = double_coded(workspace)
    if not shared:
        st.info(
            "When two coders have reviewed the same video, their disagreements are listed here to"
            " be settled. Start on the Agreement tab.",
            icon=":material/group:",
        )
        return
    settled = {c.person_id: c for c in codings.by_coder(workspace, codings.CONSENSUS)}
    stamps = [(person, tuple(theirs), settled.get(person.id)) for person, theirs in shared.items()]
    found = remembered_each(
        "disagreements",
        stamps,
        lambda stamp: consensus.of_person(workspace, stamp[0]),
        "Finding disagreements",
    )
    if remaining := consensus.longest_first(chain.from_iterable(found)):
        _step(workspace, remaining)
        return
    outdated = remembered_each(
        "outdated", stamps, lambda stamp: consensus.is_outdated(workspace, stamp[0]), "Checking"
    )
    _finish(workspace, sum(outdated))


def _decisions() -> list[Sequence[Disagreement]]:
    """What this visitor has settled, to be undone last first."""
    return st.session_state.setdefault("decisions", [])


def _step(workspace: Workspace, remaining: list[Disagreement]) -> None:
    place = st.session_state.get("disagreement", 0) % len(remaining)
    current = remaining[place]
    person, start_ms = current.person, current.span.start_ms
    video = videos.display_names(workspace)[person.video_id]

    def decide(chosen: Sequence[Disagreement], coder: str | None) -> None:
        consensus.settle(workspace, chosen, coder, author=context.viewer().name)
        _decisions().append(chosen)
        if len(chosen) == len(remaining):
            _merge_all(workspace)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{place + 1} of {counted(len(remaining), 'open disagreement')}** · "
            + plain(f"{video} · {person.name} · {current.length_ms / 1000:.2f} s at ")
            + plain(clock(start_ms)),
            width="stretch",
        )
        moments.step_buttons("disagreement", place)
        _undo_button(workspace)
    frames = videos.frame_table(workspace, person.video_id)
    named = [
        (c.coder, sources.reviewed_states(frames, codings.labels(workspace, c.id)), ())
        for c in codings.of_person(workspace, person.id)
        if c.coder in current.coders
    ]
    moments.show(workspace, person, frames, current.span, named)
    with st.container(horizontal=True, vertical_alignment="center"):
        _answer_buttons(current, decide)
        _short_ones([one for one in remaining if one.length_ms <= _SHORT_MS], decide)
        moments.review_link(person, start_ms, codings.CONSENSUS)
    st.caption("Decisions go into the coding “consensus”. The coders' own labels never change.")


def _answer_buttons(current: Disagreement, decide: _Decide) -> None:
    """The keys are Review's: 1, 2, ... for contact, 0 for looking away and U for uncertain."""
    numbers = iter("123456789")
    keys = {State.AWAY: "0", State.UNCERTAIN: "U", State.NOT_VISIBLE: "X"}
    # With the moment in its key, a quick second press can't settle what was not yet shown.
    moment = f"{current.person.id}_{current.span.start_ms}"
    answers = sorted(current.answers, key=lambda answer: answer.state != State.CONTACT)
    for index, (coder, state, target) in enumerate(answers):
        said = STATE_COLOURS[state][0] + (f" ({target})" if target else "")
        st.button(
            plain(f"{said}, as {coder} says"),
            key=f"follow_{index}_{moment}",
            type="primary",
            shortcut=keys.pop(state, None) or next(numbers, None),
            on_click=decide,
            args=([current], coder),
        )
    if State.UNCERTAIN in keys:
        unsure = ([current], None)
        st.button("Can't tell", key=f"unsure_{moment}", shortcut="U", on_click=decide, args=unsure)


def _short_ones(short: list[Disagreement], decide: _Decide) -> None:
    if len(short) < 2:
        return
    with st.popover(f"Settle the {len(short):,} short ones at once"):
        st.caption(f"They last {_SHORT_MS} ms or less: mostly a frame or two at a bout's edge.")
        for coder in sorted({coder for one in short for coder in one.coders}):
            own = [one for one in short if coder in one.coders]
            st.button(f"Follow {plain(coder)} in {len(own):,}", on_click=decide, args=(own, coder))


def _finish(workspace: Workspace, outdated: int) -> None:
    if outdated:
        st.info(
            "No disagreement is open, but the consensus lacks some of what the coders agree on."
        )
    else:
        st.success(
            "No disagreement is open. Reports and exports use the consensus.",
            icon=":material/check_circle:",
        )
    with st.container(horizontal=True):
        if outdated:
            st.button(
                f"Save the consensus of {counted(outdated, 'person')}",
                type="primary",
                on_click=_merge_all,
                args=(workspace,),
            )
        _undo_button(workspace)
        st.page_link("pages/report.py", label="Go to Report", icon=":material/description:")


def _merge_all(workspace: Workspace) -> None:
    with progress_bar() as progress:
        consensus.merge_coders(workspace, author=context.viewer().name, progress=progress)


def _undo_button(workspace: Workspace) -> None:
    def undo() -> None:
        consensus.reopen(workspace, _decisions().pop(), author=context.viewer().name)

    st.button("Undo", icon=":material/undo:", disabled=not _decisions(), on_click=undo)
