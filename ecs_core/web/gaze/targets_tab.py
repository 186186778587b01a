"""A run's targets: their cards, the scatter with its controls, and saving what was changed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.labels import Labels
from ecs_core.targets import adjust
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats
from ecs_core.web import context
from ecs_core.web.gaze import figures, scatter
from ecs_core.web.gaze.cards import target_cards
from ecs_core.web.gaze.draft import Draft, of_run
from ecs_core.web.gaze.figures import MOST_POINTS, Group
from ecs_core.web.gaze.strip import strip
from ecs_core.web.text import plain
from ecs_core.workflows import discover, sources
from ecs_core.workflows.gaze import adjusted
from ecs_core.workflows.gaze.view import View, thin
from ecs_core.workspace import Workspace, codings, runs

_TARGET, _TIME = "Target", "Time"


class _Shown(NamedTuple):
    groups: list[Group]
    labels: Labels
    units: str
    camera_plane: bool


def targets_tab(workspace: Workspace, view: View) -> None:
    made = {run.name: run for run in runs.of_person(workspace, view.person.id)}
    best = sources.best_run(made.values())
    if best is None:
        st.info("This person has no run yet.")
        if st.button("Find targets"):
            discover.label_person(workspace, view.person)
            st.rerun()
        return
    with st.container(horizontal=True, gap="medium"):
        left, middle, right = st.container(width=310), st.container(), st.container(width=200)
    if len(made) > 1:  # A newly saved run is the best, and so resets the choice.
        first, key = list(made).index(best.name), f"gaze-run-{best.id}"
        best = made[left.selectbox("Targets of run", made, first, key=key)]
    draft = of_run(workspace, best)
    with right:
        shown = _controls(workspace, view, draft)
    with middle:
        _plots(view, draft, shown)
        lanes = {draft.run.name: draft.versions[0]}
        strip(view.frames, lanes | {"with your changes": draft.labels} if draft.changed else lanes)
        _next_step(workspace, view, draft)
    with left:
        target_cards(workspace, view, draft)
    with right:
        scatter.clicked_frame(workspace, view, shown.labels)


def _controls(workspace: Workspace, view: View, draft: Draft) -> _Shown:
    others = _other_labels(workspace, view)
    colouring = st.selectbox("Colour by", [_TARGET, _TIME, *others])
    end_s = float(np.ceil(view.frames.duration_ms / 100) / 10)
    first_s, last_s = st.slider(
        "Time", 0.0, end_s, (0.0, end_s), 0.1, "%.1f s", key=f"gaze-time-{view.video.id}"
    )
    units = st.segmented_control(
        "Units", ["degrees", "mm"], default="degrees", required=True, label_visibility="collapsed"
    )
    camera_plane = st.toggle("Camera plane too")
    in_time = np.flatnonzero((view.time_ms >= first_s * 1000) & (view.time_ms <= last_s * 1000))
    if len(in_time) > MOST_POINTS:
        st.caption(f"Thinned to {MOST_POINTS:,} points. A shorter time shows more.")
    points = thin(in_time, MOST_POINTS)
    labels = others[colouring]() if colouring in others else draft.labels
    by_time = [Group(_TIME, None, points)]
    groups = by_time if colouring == _TIME else figures.by_labels(view, points, labels)
    return _Shown(groups, labels, units, camera_plane)


def _other_labels(workspace: Workspace, view: View) -> dict[str, Callable[[], Labels]]:
    made = runs.of_person(workspace, view.person.id)
    coded = codings.of_person(workspace, view.person.id)
    return {f"Run {run.name}": partial(runs.labels, workspace, run.id) for run in made} | {
        f"Coder {coding.coder}": partial(codings.labels, workspace, coding.id) for coding in coded
    }


def _plots(view: View, draft: Draft, shown: _Shown) -> None:
    figure = figures.around_body(view, shown.groups, shown.units, draft.labels.targets)
    columns = st.columns(1 + shown.camera_plane)
    with columns[0]:
        if draft.drawing:
            redraw = partial(_redraw, view, draft, draft.drawing, shown.units)
            scatter.lasso(figure, draft.key("lasso"), redraw)
        else:
            scatter.clickable(figure, view, "gaze-body")
    if shown.camera_plane:
        with columns[1]:
            figure = figures.around_camera(view, shown.groups, shown.units)
            scatter.clickable(figure, view, "gaze-camera")


def _redraw(view: View, draft: Draft, target_id: str, units: str, corners: Floats) -> None:
    if units == "degrees":
        corners = cylinder.to_mm(corners.clip([-180, -89], [180, 89]))
    outline = tuple((x, y) for x, y in corners.round(1).tolist())
    draft.change(lambda old: adjust.redraw(old, view.track, view.frames, target_id, outline))


def _next_step(workspace: Workspace, view: View, draft: Draft) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if draft.drawing:
            st.info("Drag around the target's points.", icon=":material/lasso_select:", width=320)
            st.button("Cancel", on_click=draft.draw, args=[None])
        elif draft.changed:
            _saving(workspace, draft)
        else:
            st.page_link(
                "pages/review.py",
                label="Next: correct the labels in Review",
                icon=":material/edit:",
                query_params={"person": str(view.person.id)},
            )


def _saving(workspace: Workspace, draft: Draft) -> None:
    viewer = context.viewer()

    def save() -> None:
        try:
            run = adjusted.save(workspace, draft.run, draft.labels, viewer)
        except EcsError as error:
            draft.problem = str(error)
        else:
            draft.reset()
            st.toast(f"Saved as run {plain(run.name)}. Codings stay as they are.")

    if viewer.owner:
        st.button("Save", type="primary", on_click=save)
    st.button("Undo", icon=":material/undo:", on_click=draft.undo)
    if not viewer.owner:
        st.caption("This is a preview. Only the owner saves runs.")
