"""One person's reference and runs as lanes, with the mistakes marked."""

import streamlit as st

from ecs_core.labels import Span
from ecs_core.metrics import score
from ecs_core.metrics.mistakes import KINDS, mistakes
from ecs_core.web.compare import moments
from ecs_core.web.compare.lanes import Lane, lanes
from ecs_core.web.compare.view import View
from ecs_core.workflows.wording import number
from ecs_core.workspace import videos


def timeline(view: View) -> None:
    names = videos.display_names(view.workspace)
    entries = {entry.person.id: entry for entry in view.contest.entries}
    with st.container(horizontal=True, vertical_alignment="center"):
        person_id = st.selectbox(
            "Video and person",
            entries,
            format_func=lambda i: f"{names[entries[i].person.video_id]} · {entries[i].person.name}",
            label_visibility="collapsed",
            key="compare_person",
            persist_state="session",
            width=360,
        )
        st.caption(
            "Mistakes are marked under each run; a blank in the reference was not reviewed."
            " Drag to zoom, click to open that moment in Review."
        )
    case = view.case(person_id)
    named: list[Lane] = [(f"{view.board.coder} (reference)", case.reference, [])]
    for run in view.runs:
        states = case.predictions[run]
        accuracy = score(case.reference, states).accuracy
        label = f"{run} · {number(accuracy, 0, '%')}"
        named.append((label, states, mistakes(case.reference, states, case.frames)))
    clicked = st.plotly_chart(
        lanes(case.frames, named, Span(0, case.frames.duration_ms)),
        key=f"lanes_{person_id}",
        on_select="rerun",
        selection_mode="points",
        config={"displayModeBar": False},
    ).selection.points
    if clicked:
        time_ms = int(clicked[0]["customdata"][0])
        address = moments.address(case.entry.person, time_ms, view.board.coder)
        st.switch_page(moments.REVIEW, query_params=address)
    st.caption(" · ".join(f"**{kind.title()}**: {meaning}" for kind, meaning in KINDS.items()))
