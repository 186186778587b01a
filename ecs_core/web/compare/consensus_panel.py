"""Stepping through the coders' disagreements and settling them."""

from collections.abc import Sequence

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.labels import Span, State
from ecs_core.web import context
from ecs_core.web.compare import figures, moments
from ecs_core.web.results import is_slow, remembered
from ecs_core.web.text import clock, plain
from ecs_core.workflows import consensus, sources
from ecs_core.workflows.agreement import double_coded
from ecs_core.workflows.consensus import Disagreement
from ecs_core.workflows.wording import STATE_COLOURS, counted
from ecs_core.workspace import Workspace, codings, persons, videos

_CONTEXT_MS = 3000
_LEAD_MS = 1000
_SHORT_MS = 200


def consensus_panel(workspace: Workspace) -> None:
    shared = double_coded(workspace)
    if not shared:
        st.info(
            "When two coders have reviewed the same video, their disagreements are listed here to"
            " be settled. Start on the Agreement tab.",
            icon=":material/group:",
        )
        return
    settled = codings.by_coder(workspace, codings.CONSENSUS)
    slow = is_slow((theirs[0].reviewed_ms for theirs in shared.values()), 4)
    remaining = remembered(
        "disagreements",
        (shared, settled),
        lambda progress: consensus.disagreements(workspace, progress=progress),
        ask="Find the disagreements" if slow and not _decisions() else None,
    )
    if remaining:
        _step(workspace, remaining)
    elif remaining is not None:
        _finish(workspace, len({person.id for person in shared} - {c.person_id for c in settled}))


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
            consensus.merge_coders(workspace, author=context.viewer().name)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{place + 1} of {counted(len(remaining), 'open disagreement')}** · "
            + plain(f"{video} · {person.name} · {current.length_ms / 1000:.2f} s at ")
            + plain(clock(start_ms)),
            width="stretch",
        )
        for label, step, key in (("Previous", -1, "P"), ("Next", 1, "N")):
            move = {"disagreement": place + step}
            st.button(label, on_click=st.session_state.update, args=(move,), shortcut=key)
        replay = {"replays": st.session_state.get("replays", 0) + 1}
        st.button("Play again", on_click=st.session_state.update, args=(replay,), shortcut="A")
        _undo_button(workspace)
    _moment(workspace, current)
    # With the moment in its key, a quick second press can't settle what was not yet shown.
    moment = f"{person.id}_{start_ms}"
    with st.container(horizontal=True, vertical_alignment="center"):
        for number, (coder, state, _) in enumerate(current.answers, 1):
            st.button(
                f"{STATE_COLOURS[state][0]}, as {plain(coder)} says",
                key=f"follow_{number}_{moment}",
                type="primary",
                shortcut=str(number) if number < 10 else None,
                on_click=decide,
                args=([current], coder),
            )
        if all(state <= State.CONTACT for _, state, _ in current.answers):
            st.button(
                "Can't tell",
                key=f"unsure_{moment}",
                shortcut="U",
                on_click=decide,
                args=([current], None),
            )
        short = [one for one in remaining if one.length_ms <= _SHORT_MS]
        if len(short) > 1:
            with st.popover(f"The {len(short):,} of {_SHORT_MS} ms or less"):
                st.caption("These are mostly a frame or two at the edge of a bout.")
                for coder in sorted({coder for one in short for coder in one.coders}):
                    own = [one for one in short if coder in one.coders]
                    label = f"Follow {plain(coder)} in {len(own):,}"
                    st.button(label, on_click=decide, args=(own, coder))
        address = moments.address(person, start_ms)
        st.page_link(moments.REVIEW, label="Open in Review", query_params=address)
    st.caption("Decisions go into the coding “consensus”. The coders' own labels never change.")


def _moment(workspace: Workspace, current: Disagreement) -> None:
    person, (start_ms, end_ms) = current.person, current.span
    frames = videos.frame_table(workspace, person.video_id)
    answered = current.coders
    lanes = [
        (c.coder, sources.reviewed_states(frames, codings.labels(workspace, c.id)), ())
        for c in codings.of_person(workspace, person.id)
        if c.coder in answered
    ]
    within = Span(max(start_ms - _CONTEXT_MS, 0), min(end_ms + _CONTEXT_MS, frames.duration_ms))
    left, right = st.columns([2, 3])
    with left:
        _player(workspace, current)
    with right:
        if persons.tracklets(workspace, person.id):
            st.caption("The eyes during the disagreement")
            moments.eyes(person, frames, start_ms, end_ms, 4)
        figure = figures.lanes(frames, lanes, within, current.span)
        st.plotly_chart(figure, config={"staticPlot": True})


def _player(workspace: Workspace, current: Disagreement) -> None:
    from ecs_core.workflows.playback import playback

    video = videos.get(workspace, current.person.video_id)
    try:
        offset_ms = playback(workspace, video)[1] / 1000
    except EcsError as error:
        st.info(plain(error), icon=":material/videocam_off:")
        return
    start_s = (max(current.span.start_ms - _LEAD_MS, 0) + offset_ms) / 1000
    end_s = (current.span.end_ms + offset_ms) / 1000
    st.html(
        f'<video src="/ecs/videos/{video.id}/play#t={start_s:.3f},{end_s:.3f}" controls autoplay'
        f' data-replay="{st.session_state.get("replays", 0)}"'
        ' muted style="width: 100%; height: 280px; background: black; border-radius: 8px"></video>'
    )


def _finish(workspace: Workspace, missing: int) -> None:
    st.success(
        "No disagreement is open. Reports and exports use the consensus where there is one.",
        icon=":material/check_circle:",
    )
    with st.container(horizontal=True):
        st.button(
            f"Save the consensus of {counted(missing, 'person')}"
            if missing
            else "Update the consensus",
            type="primary" if missing else "secondary",
            help="Adds whatever the coders have reviewed and agree on. Decisions stay.",
            on_click=consensus.merge_coders,
            args=(workspace,),
            kwargs={"author": context.viewer().name},
        )
        _undo_button(workspace)
        st.page_link("pages/report.py", label="Go to Report", icon=":material/description:")


def _undo_button(workspace: Workspace) -> None:
    def undo() -> None:
        consensus.reopen(workspace, _decisions().pop(), author=context.viewer().name)

    st.button("Undo", icon=":material/undo:", disabled=not _decisions(), on_click=undo)
