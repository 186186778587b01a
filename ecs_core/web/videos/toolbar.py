"""The owner's actions on the whole workspace, and the welcome of an empty one."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ecs_core.web.videos import adding, dialogs, naming, tools
from ecs_core.workflows import jobs
from ecs_core.workspace import Workspace

BY_SEAT = "Name persons by seat"
_TOOLS: dict[str, Callable[[Workspace], None]] = {
    BY_SEAT: naming.by_seat,
    "Find a person by photos": naming.by_photos,
    "Gaze network": tools.gaze_network,
}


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
    chosen = st.menu_button("Tools", [*_TOOLS, "Try the sample"])
    if chosen in _TOOLS:
        open_tool(workspace, chosen)
    elif chosen:
        _try_sample(workspace)


def welcome(workspace: Workspace) -> None:
    """Call it within a horizontal container."""
    if st.button("Try the sample", type="primary", icon=":material/play_arrow:"):
        _try_sample(workspace)
    _import_button(workspace)


def open_tool(workspace: Workspace, title: str) -> None:
    dialogs.open_dialog(title, partial(_TOOLS[title], workspace))


def open_import(workspace: Workspace, place: str = "") -> None:
    from ecs_core.web.exchange.import_panel import import_panel

    panel = partial(import_panel, workspace, place, on_done=dialogs.close_dialog)
    dialogs.open_dialog("Import annotations", panel, "large")


def _import_button(workspace: Workspace) -> None:
    if st.button("Import annotations", icon=":material/upload_file:"):
        open_import(workspace)


def _try_sample(workspace: Workspace) -> None:
    from ecs_core.workflows.sample import try_sample

    jobs.submit(workspace, try_sample, "Synthetic sample")
