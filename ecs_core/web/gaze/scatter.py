"""A scatter whose points can be clicked or lassoed, and the frame of the clicked one."""

from collections.abc import Callable, Iterable

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from ecs_core.labels import Labels
from ecs_core.tracks import Floats
from ecs_core.web.text import clock, plain
from ecs_core.workflows.gaze.view import View, scene
from ecs_core.workspace import Workspace

CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "autoScale2d"]}


def clickable(figure: go.Figure, view: View, key: str) -> None:
    def remember() -> None:
        for point in st.session_state[key]["selection"]["points"]:
            if "customdata" in point:
                st.session_state[_frame_key(view)] = point["customdata"]

    figure.update_layout(dragmode="pan", clickmode="event+select")  # Else Streamlit redraws it so.
    st.plotly_chart(figure, key=key, on_select=remember, selection_mode="points", config=CONFIG)


def lasso(figure: go.Figure, key: str, on_drawn: Callable[[Floats], None]) -> None:
    """`on_drawn` gets the (n, 2) corners, in the figure's units."""

    def drawn() -> None:
        for path in st.session_state[key]["selection"]["lasso"][-1:]:
            on_drawn(np.column_stack([path["x"], path["y"]]))

    figure.update_layout(dragmode="lasso")
    st.plotly_chart(figure, key=key, on_select=drawn, selection_mode="lasso", config=CONFIG)


def clicked_frame(workspace: Workspace, view: View, labels: Labels, **where: str) -> None:
    """`where` adds to the address in Review."""
    frame = st.session_state.get(_frame_key(view))
    if frame is None or frame not in view.frame:
        st.caption("Click a point to see its frame.")
        return
    time_ms = round(view.frames.midpoints_ms[frame])
    value = labels.name_of(view.frames.values(labels)[frame]) or "looking away"
    st.page_link(
        "pages/review.py",
        label=f"{clock(time_ms)} · {plain(value)}",
        icon=":material/play_arrow:",
        help="Open this frame in Review",
        query_params={"person": str(view.person.id), "t": str(time_ms), **where},
    )
    st.html(faces(view, [frame], 120))
    if (picture := scene(workspace, view, frame)) is not None:
        st.image(picture, width=min(200, 120 * picture.shape[1] // picture.shape[0]))


def faces(view: View, frames: Iterable[int], side_px: int) -> str:
    """HTML. The browser asks for the pictures itself, so the page does not wait for decoding."""
    return "".join(
        f'<img src="/ecs/persons/{view.person.id}/eyes?frames={frame}" width="{side_px}"'
        f' height="{side_px}" alt="The face in frame {frame}" style="border-radius: 4px">'
        for frame in frames
    )


def _frame_key(view: View) -> str:
    return f"gaze-frame-{view.person.id}"
