"""The workspace's one answer to whether the camera is a partner."""

import streamlit as st

from ecs_core.workflows.gaze import camera
from ecs_core.workspace import Workspace
from ecs_core.workspace.team import Viewer


def camera_switch(workspace: Workspace, viewer: Viewer) -> None:
    key = "gaze-camera-counts"

    def switch() -> None:
        changed = camera.switch(workspace, st.session_state[key], viewer)
        st.toast(f"Persons labelled anew: {changed:,}. Codings stay as they are.")

    st.session_state[key] = camera.counts(workspace)
    st.toggle(
        "Looking at the camera counts as contact, in all videos",
        key=key,
        on_change=switch,
        disabled=not viewer.owner,
        help="Keep it on for video calls and interviews to the lens. Switch it off where people"
        " face each other. It also holds for videos that you add later.",
    )
