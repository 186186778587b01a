"""The Review page."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.review import header, questions
from ecs_core.web.review.component import editor

workspace, viewer = context.workspace(), context.viewer()
st.html(
    """<style>
    .stApp [data-testid=stMainBlockContainer] {padding: 3.75rem 0.75rem 0}
    [data-testid=stMainBlockContainer] > [data-testid=stVerticalBlock] {gap: 0.4rem}
    </style>"""
)
with st.container(horizontal=True, vertical_alignment="center"):
    if person := header.pick_own_person(workspace, viewer):
        coder = header.pick_coding(workspace, person, viewer)
        header.next_button(workspace, person, viewer)
        header.name_box(workspace, viewer)
        header.blind_switch(workspace, viewer)
if person and not questions.ask(workspace, person, viewer, coder):
    editor(workspace, person, viewer, coder)
