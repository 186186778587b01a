"""The owner's actions on the whole workspace, and the welcome of an empty one."""

from functools import partial

import streamlit as st

from ecs_core.web.videos import adding, dialogs
from ecs_core.workflows import jobs
from ecs_core.workspace import Workspace


def toolbar(workspace: Workspace) -> None:
    """Call it within a horizontal container."""
    is_open = st.session_state.get(adding.OPEN, False)
    st.button(
        "Add videos",
        icon=":material/expand_less:" if is_open else ":material/add:",
        on_click=lambda: st.session_state.update({adding.OPEN: not is_open}),
    )
    _import_button(workspace)
    if st.button("Export labels", icon=":material/download:"):
        from ecs_core.web.exchange.export_panel import export_panel

        dialogs.open_dialog("Export labels", partial(export_panel, workspace), "large")
    tools = {"Find a person by photos": dialogs.by_photos, "Gaze network": dialogs.gaze_network}
    chosen = st.menu_button("Tools", [*tools, "Try the sample"])
    if chosen in tools:
        dialogs.open_dialog(chosen, partial(tools[chosen], workspace))
    elif chosen:
        _try_sample(workspace)


def welcome(workspace: Workspace) -> None:
    """Call it within a horizontal container."""
    if st.button("Try the sample", type="primary", icon=":material/play_arrow:"):
        _try_sample(workspace)
    _import_button(workspace)


def _import_button(workspace: Workspace) -> None:
    if st.button("Import annotations", icon=":material/upload_file:"):
        from ecs_core.web.exchange.import_panel import import_panel

        dialogs.open_dialog("Import annotations", partial(import_panel, workspace), "large")


def _try_sample(workspace: Workspace) -> None:
    from ecs_core.workflows.sample import try_sample

    jobs.submit(workspace, try_sample, "Synthetic sample")
