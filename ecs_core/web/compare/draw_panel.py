"""Drawing videos for a second coder."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.text import plain
from ecs_core.web.upkeep.links import link_offer
from ecs_core.workflows.agreement import double_code
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, codings, team, videos
from ecs_core.workspace.codings import CONSENSUS


def draw_panel(workspace: Workspace) -> None:
    st.markdown("**Draw videos for double coding**")
    members = (member.name for member in team.members(workspace))
    known = {*members, *codings.coders(workspace)} - {CONSENSUS, context.viewer().name}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        coder = st.selectbox(
            "Second coder",
            sorted(known),
            index=None,
            accept_new_options=True,
            placeholder="Choose or type a name",
            key="second_coder",  # or it is emptied once the typed name is among its options
            width=260,
        )
        percent = st.number_input("Share of videos, %", 1, 100, 20, 5, width=170)
        seed = st.number_input(
            "Seed", 0, value=1, help="The same seed draws the same videos.", width=140
        )
        pressed = st.button("Draw and assign", type="primary", disabled=not coder)
    if pressed and coder:
        drawn = double_code(workspace, coder, share=percent / 100, seed=seed)
        st.success(f"Assigned {counted(len(drawn), 'video')} to {plain(coder)}.")
    if coder and (assigned := team.assigned(workspace, coder)):
        link_offer(workspace, coder)
        names = videos.display_names(workspace)
        rows = [
            {"Assigned video": names[one.video_id], "Reviewed": one.share_reviewed}
            for one in team.assignments(workspace)
            if one.coder == coder and one.video_id in assigned
        ]
        bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
        st.dataframe(rows, hide_index=True, column_config={"Reviewed": bar})
