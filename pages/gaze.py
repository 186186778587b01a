"""Where a person looks, which of those places count as contact, and how well codings agree."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.gaze.camera_switch import camera_switch
from ecs_core.web.gaze.clusters_tab import clusters_tab
from ecs_core.web.gaze.codings_tab import codings_tab
from ecs_core.web.gaze.targets_tab import targets_tab
from ecs_core.web.pickers import next_person_button, pick_person
from ecs_core.workflows import review
from ecs_core.workflows.gaze.view import load

workspace, viewer = context.workspace(), context.viewer()
with st.container(horizontal=True, vertical_alignment="center"):
    if not (picked := pick_person(workspace)):
        st.stop()
    _, person = picked
    camera_switch(workspace, viewer)
    next_person_button(workspace, person)

if review.is_blind(workspace, person.id, viewer):
    st.info("You code this person blind, so their gaze and the other codings are hidden.")
    if not (viewer.owner and st.toggle("Show them anyway", key=f"gaze-unblind-{person.id}")):
        st.stop()

view = load(workspace, person)
if view is None:
    st.info("There are no gaze points for this person. Analyse the video on the Videos page.")
    st.page_link("pages/videos.py", label="Go to Videos", icon=":material/video_library:")
    st.stop()

panels = {"Targets": targets_tab, "OPTICS clusters": clusters_tab, "Check codings": codings_tab}
tabs = st.tabs(list(panels), key="gaze_tab", on_change="rerun")
for tab, panel in zip(tabs, panels.values(), strict=True):
    if tab.open:
        with tab:
            panel(workspace, view)
