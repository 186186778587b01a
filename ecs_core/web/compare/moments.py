"""Showing a moment of a video, and opening it in Review."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Span
from ecs_core.web.compare.lanes import Lane, lanes
from ecs_core.web.text import plain
from ecs_core.workspace import Workspace, persons, videos
from ecs_core.workspace.persons import Person

REVIEW = "pages/review.py"

_CONTEXT_MS = 3000
_LEAD_MS = 1000


def address(person: Person, time_ms: int, coder: str) -> dict[str, str]:
    """Review's query parameters for this moment of this coder's coding."""
    return {"person": str(person.id), "t": str(time_ms), "coder": coder}


def eyes(person: Person, frames: FrameTable, span: Span, count: int) -> None:
    """Pictures of the eyes through a stretch, in a row."""
    times_ms = np.linspace(*span, 2 * count + 1)[1::2]
    tiles = "".join(
        f'<img src="/ecs/persons/{person.id}/eyes?frames={frame}" alt="The eyes in frame {frame}"'
        ' style="flex: 1; min-width: 0; aspect-ratio: 16 / 9; object-fit: cover;'
        ' border-radius: 4px">'
        for frame in frames.frame_at(times_ms).tolist()
    )
    st.html(f'<div style="display: flex; gap: 3px">{tiles}</div>')


def show(
    workspace: Workspace, person: Person, frames: FrameTable, span: Span, named: Sequence[Lane]
) -> None:
    """Play a stretch, beside the eyes and the labels around it."""
    left, right = st.columns([2, 3])
    with left:
        _player(workspace, person, span)
    with right:
        if persons.tracklets(workspace, person.id):
            st.caption(
                plain(f"The eyes of {person.name}, from the start of the stretch to its end")
            )
            eyes(person, frames, span, 4)
        start_ms, end_ms = span.start_ms - _CONTEXT_MS, span.end_ms + _CONTEXT_MS
        within = Span(max(start_ms, 0), min(end_ms, frames.duration_ms))
        st.plotly_chart(lanes(frames, named, within, span), config={"staticPlot": True})


def step_buttons(key: str, place: int) -> None:
    """Go through moments. The session keeps the place of the one shown under `key`."""
    for label, shortcut, change in (
        ("Previous", "P", {key: place - 1}),
        ("Next", "N", {key: place + 1}),
        ("Play again", "A", {"replays": st.session_state.get("replays", 0) + 1}),
    ):
        st.button(label, on_click=st.session_state.update, args=(change,), shortcut=shortcut)


def review_link(person: Person, time_ms: int, coder: str) -> None:
    st.page_link(REVIEW, label="Open in Review", query_params=address(person, time_ms, coder))


def _player(workspace: Workspace, person: Person, span: Span) -> None:
    from ecs_core.workflows.playback import playback

    video = videos.get(workspace, person.video_id)
    try:
        offset_ms = playback(workspace, video)[1] / 1000
    except EcsError as error:
        st.info(plain(error), icon=":material/videocam_off:")
        return
    start_s = (max(span.start_ms - _LEAD_MS, 0) + offset_ms) / 1000
    end_s = (span.end_ms + offset_ms) / 1000
    st.html(
        f'<video src="/ecs/videos/{video.id}/play#t={start_s:.3f},{end_s:.3f}" controls autoplay'
        f' data-replay="{st.session_state.get("replays", 0)}"'
        ' muted style="width: 100%; height: 280px; background: black; border-radius: 8px"></video>'
    )
