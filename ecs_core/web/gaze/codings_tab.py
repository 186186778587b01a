"""All codings ranked by the scatter check, beside the scatter of the chosen one."""

import numpy as np
import streamlit as st

from ecs_core.targets.aids.scatter import Scatter
from ecs_core.web import context
from ecs_core.web.gaze import figures, scatter
from ecs_core.web.gaze.strip import strip
from ecs_core.web.paging import paged
from ecs_core.web.text import plain
from ecs_core.workflows import assist, review, sources
from ecs_core.workflows.assist import Ranked
from ecs_core.workflows.gaze.view import View, thin
from ecs_core.workspace import Workspace, codings, persons, runs, videos

_PAGE_SIZE = 8


def codings_tab(workspace: Workspace, view: View) -> None:
    with st.spinner("Checking the codings"):
        ranking = assist.scatter_ranking(workspace, budget_s=2)
    if ranking.pending:
        st.button(f"Check the other {ranking.pending:,} codings")
    if not ranking.rows:
        st.info("There is no coding to check yet. Code on Review, or import annotations on Videos.")
        return
    own = [row for row in ranking.rows if row.person_id == view.person.id]
    asked = st.session_state.get("gaze-coding")
    chosen = next((row for row in own if row.coding_id == asked), own[0] if own else None)
    with st.container(horizontal=True, gap="medium"):
        left, middle, right = st.container(width=310), st.container(), st.container(width=200)
    with left:
        _ranking(workspace, ranking.rows, chosen)
    if chosen is None:
        middle.info("This person has no coding to check. Choose one on the left.")
        return
    labels = codings.labels(workspace, chosen.coding_id)
    with middle:
        shown = thin(np.arange(len(view.frame)), figures.MOST_POINTS)
        figure = figures.around_body(view, figures.by_labels(view, shown, labels), "degrees")
        scatter.clickable(figure, view, "gaze-coded")
        lanes = {f"coder {chosen.coder}": labels}
        if run := sources.best_run(runs.of_person(workspace, view.person.id)):
            lanes[f"run {run.name}"] = runs.labels(workspace, run.id)
        strip(view.frames, lanes)
    with right:
        if found := assist.scatter_check(workspace, view.person.id, labels):
            _verdict(chosen, found)
        scatter.clicked_frame(workspace, view, labels, coder=chosen.coder)


def _ranking(workspace: Workspace, rows: list[Ranked], chosen: Ranked | None) -> None:
    place, viewer, names = st.container(), context.viewer(), videos.display_names(workspace)
    listed = {
        row.coding_id: row
        for row in paged(rows, _PAGE_SIZE, "gaze-ranking-page")
        if row == chosen or not review.is_blind(workspace, row.person_id, viewer)
    }

    def go() -> None:
        coding_id = st.session_state["gaze-coding"] = st.session_state["gaze-ranking"]
        st.query_params.from_dict({"person": str(listed[coding_id].person_id)})

    def title(coding_id: int) -> str:
        row = listed[coding_id]
        tone = "orange" if row.too_scattered else "gray"
        return f":{tone}-badge[{row.score:.0%}] {plain(names[row.video_id])}"

    st.session_state["gaze-ranking"] = next((i for i, row in listed.items() if row == chosen), None)
    place.radio(
        "Contact with stray gaze, worst first",
        listed,
        format_func=title,
        captions=[
            plain(f"{persons.get(workspace, row.person_id).name}, coded by {row.coder}")
            for row in listed.values()
        ],
        key="gaze-ranking",
        on_change=go,
    )


def _verdict(coding: Ranked, found: Scatter) -> None:
    text = f"In **{found.score:.0%}** of the coded contact, the gaze is off the target."
    if found.late_ms:
        when = "earlier" if found.late_ms > 0 else "later"
        text += f" The labels would fit best **{abs(found.late_ms) / 1000:.1f} s {when}**."
    st.markdown(text)
    suspect = found.too_scattered or found.late_ms
    if st.button("Check in Review", type="primary" if suspect else "secondary"):
        where = {"person": str(coding.person_id), "coder": coding.coder, "check": "1"}
        st.switch_page("pages/review.py", query_params=where)
