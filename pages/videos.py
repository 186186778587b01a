"""The Videos page."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.job_panel import job_panel
from ecs_core.web.videos import adding, dialogs, hints, listing, toolbar
from ecs_core.workspace import overview

workspace, viewer = context.workspace(), context.viewer()
seen, empty = overview.stamp(workspace), overview.is_empty(workspace)
only_assigned, unchecked = False, 0

with st.container(horizontal=True, vertical_alignment="center"):
    if viewer.owner:
        st.subheader("Add a recording to begin" if empty else "Videos", anchor=False)
        (toolbar.welcome if empty else toolbar.toolbar)(workspace)
    else:
        only_assigned = hints.coder_heading(workspace, viewer)
with st.container():
    if viewer.owner and (empty or st.session_state.get(adding.OPEN)):
        with st.container(border=True):
            adding.add_panel(workspace)
job_panel(workspace, "analysis", "try_sample", "run_gaze_network")
if not empty:
    unchecked = listing.video_list(workspace, viewer, only_assigned=only_assigned)
elif viewer.owner:
    st.markdown(
        "Eye-contact labels appear by themselves. Check them on **Gaze**, correct them on"
        " **Review**, and export them or a table from **Report**. No video goes to anyone else."
        "  \nNo recording at hand? The sample is a synthetic 20-second clip with known labels."
    )
else:
    st.info("There is no video yet. The workspace’s owner adds them.")
listing.follow_work(workspace, seen, unchecked=bool(unchecked))
dialogs.show_dialog()
