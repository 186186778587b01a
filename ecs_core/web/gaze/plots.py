"""The scatters with their controls, the clicked frame, and the OPTICS section."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from ecs_core.labels import Labels
from ecs_core.targets import adjust
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Ints
from ecs_core.web.gaze import figures
from ecs_core.web.gaze.draft import Draft
from ecs_core.web.gaze.figures import MOST_POINTS, Group
from ecs_core.web.text import clock, plain
from ecs_core.workflows import discover_view
from ecs_core.workflows.discover_view import View, thin
from ecs_core.workspace import Workspace, codings, runs

if TYPE_CHECKING:
    from ecs_core.targets.optics import Clustering

_TARGET, _TIME, _CLUSTER = "Target", "Time", "OPTICS cluster"
_CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "autoScale2d"]}
_OPTICS: dict[str, dict[str, Any]] = {
    "max_eps": {"label": "First max_eps (mm)", "min_value": 1, "max_value": 250, "value": 8},
    "min_samples": {"label": "min_samples", "min_value": 2, "max_value": 50, "value": 5},
    "xi": {"label": "xi", "min_value": 0.01, "max_value": 0.5, "value": 0.05},
    "min_cluster_size": {
        "label": "Smallest cluster (share)",
        "min_value": 0.02,
        "max_value": 0.9,
        "value": 0.2,
    },
}


def controls(workspace: Workspace, view: View, draft: Draft) -> tuple[list[Group], str]:
    """The points to draw by colour, and the units."""
    sources = _sources(workspace, view)
    colouring = st.selectbox("Colour by", [_TARGET, _TIME, _CLUSTER, *sources], width=200)
    units = st.segmented_control("Units", ["degrees", "mm"], default="degrees", required=True)
    end_s = float(np.ceil(view.frames.duration_ms / 100) / 10)
    first_s, last_s = st.slider(
        "Time", 0.0, end_s, (0.0, end_s), 0.1, "%.1f s", key=f"gaze-time-{view.video.id}"
    )
    in_time = (view.time_ms >= first_s * 1000) & (view.time_ms <= last_s * 1000)
    shown = thin(np.flatnonzero(in_time), MOST_POINTS)
    if colouring == _TIME:
        return [Group(_TIME, None, shown)], units
    if colouring == _CLUSTER:
        chosen, clustering = _clusters(view)
        kept = thin(np.flatnonzero(in_time[chosen]), MOST_POINTS)
        return figures.by_cluster(chosen[kept], clustering.labels[kept]), units
    labels = draft.labels if colouring == _TARGET else sources[colouring]()
    return figures.by_labels(view, shown, labels), units


def scatters(
    workspace: Workspace, view: View, draft: Draft, groups: list[Group], units: str
) -> None:
    if draft.drawing:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info("Drag around the target's points on the cylinder plane.", width=460)
            st.button("Cancel", on_click=draft.draw, args=[None])
    left, right, side = st.columns([5, 5, 2.4])
    with left:
        figure = figures.cylinder_figure(view, groups, draft.labels, units)
        if draft.drawing:
            _lasso(figure, view, draft, draft.drawing, units)
        else:
            _clickable(figure, view, "cylinder")
    with right:
        _clickable(figures.plane_figure(view, groups, units), view, "plane")
    with side:
        _clicked_frame(workspace, view, draft.labels)
        if sum(len(group.points) for group in groups) == MOST_POINTS:
            st.caption(f"Thinned to {MOST_POINTS:,} points. A shorter time range shows more.")


def preview(view: View, draft: Draft) -> None:
    lanes = {f"run {draft.run.name}": draft.versions[0]}
    if draft.changed:
        lanes["preview"] = draft.labels
    st.plotly_chart(figures.strip_figure(view.frames, lanes), config={"displayModeBar": False})


def optics_section(view: View) -> None:
    st.subheader("Dense places by OPTICS")
    with st.expander("OPTICS settings"), st.container(horizontal=True):
        for name, limits in _OPTICS.items():
            st.slider(**limits, key=f"gaze-optics-{name}")
    with st.spinner("Clustering"):
        chosen, clustering = _clusters(view)
    st.caption(
        f"Clusters: {clustering.labels.max() + 1}, at max_eps {clustering.max_eps:g} mm, among"
        f" {len(chosen):,} points. This view changes no labels."
    )
    left, right = st.columns(2)
    kept = thin(np.arange(len(chosen)), MOST_POINTS // 2)
    groups = figures.by_cluster(chosen[kept], clustering.labels[kept])
    figure = figures.cylinder_figure(view, groups, Labels(), "mm")
    left.plotly_chart(figure.update_layout(title_text="Clusters", height=300), config=_CONFIG)
    right.plotly_chart(figures.reachability_figure(clustering), config=_CONFIG)


def _sources(workspace: Workspace, view: View) -> dict[str, Callable[[], Labels]]:
    made = runs.of_person(workspace, view.person.id)
    coded = codings.of_person(workspace, view.person.id)
    return {f"Run {run.name}": partial(runs.labels, workspace, run.id) for run in made} | {
        f"Coder {coding.coder}": partial(codings.labels, workspace, coding.id) for coding in coded
    }


def _clusters(view: View) -> tuple[Ints, "Clustering"]:
    chosen = {
        name: st.session_state.get(f"gaze-optics-{name}", limits["value"])
        for name, limits in _OPTICS.items()
    }
    return discover_view.cluster(view, **chosen)


def _clickable(figure: go.Figure, view: View, name: str) -> None:
    key = f"gaze-{name}"

    def remember() -> None:
        for point in st.session_state[key]["selection"]["points"]:
            if "customdata" in point:
                st.session_state[f"gaze-frame-{view.person.id}"] = point["customdata"]

    st.plotly_chart(figure, key=key, on_select=remember, selection_mode="points", config=_CONFIG)


def _lasso(figure: go.Figure, view: View, draft: Draft, target_id: str, units: str) -> None:
    key = draft.key("lasso")

    def redraw() -> None:
        for path in st.session_state[key]["selection"]["lasso"][-1:]:
            corners = np.column_stack([path["x"], path["y"]])
            corners = (
                cylinder.to_mm(corners.clip([-180, -89], [180, 89]))
                if units == "degrees"
                else corners
            )
            outline = tuple((x, y) for x, y in corners.round(1).tolist())
            draft.change(
                partial(
                    adjust.redraw,
                    track=view.track,
                    frames=view.frames,
                    target_id=target_id,
                    outline_mm=outline,
                )
            )

    figure.update_layout(dragmode="lasso")
    st.plotly_chart(figure, key=key, on_select=redraw, selection_mode="lasso", config=_CONFIG)


def _clicked_frame(workspace: Workspace, view: View, labels: Labels) -> None:
    frame = st.session_state.get(f"gaze-frame-{view.person.id}")
    if frame is None or frame not in view.frame:
        st.caption("Click a point to see its frame.")
        return
    time_ms = round(view.frames.midpoints_ms[frame])
    value = labels.name_of(view.frames.values(labels)[frame]) or "looking away"
    st.image(discover_view.face(workspace, view, frame), width=130)
    if (scene := discover_view.scene(workspace, view, frame)) is not None:
        st.image(scene, width=min(220, 130 * scene.shape[1] // scene.shape[0]))
    st.page_link(
        "pages/review.py",
        label=f"{clock(time_ms)} · {plain(value)}",
        icon=":material/play_arrow:",
        help="Open this frame in Review",
        query_params={
            "video": str(view.video.id),
            "person": str(view.person.id),
            "t": str(time_ms),
        },
    )
