"""Which pages a viewer gets, and the frame around them."""

from pathlib import Path

import streamlit as st

from ecs_core.errors import EcsError, explain
from ecs_core.web import context, warmup
from ecs_core.web.preload import preload
from ecs_core.web.text import plain
from ecs_core.workspace.team import Viewer

_ICONS = {
    "videos": "video_library",
    "gaze": "scatter_plot",
    "review": "edit",
    "models": "model_training",
    "compare": "compare_arrows",
    "report": "description",
    "workspace": "settings",
}
# A table's own CSV button is hidden: it would hand users' text to spreadsheets as formulas.
_STYLE = """<style>
[data-testid=stMainBlockContainer] {padding: 4rem 2.5rem 2rem}
[data-testid=stElementToolbarButton]:has([aria-label="Download as CSV"]) {display: none}
</style>"""


def run(folder: Path) -> None:
    """Draw the page that the address names."""
    st.set_page_config(page_title="ECS Studio", page_icon="👁️", layout="wide")
    pages = [
        st.Page(folder / f"{name}.py", title=name.title(), icon=f":material/{_ICONS[name]}:")
        for name in _allowed(context.viewer())
    ]
    page = st.navigation(pages, position="top")
    st.html(_STYLE)
    with warmup.held_back():
        page.run()
    if page.title == "Videos":
        preload()


def show_error(error: Exception) -> bool:
    """Show bad input as one line. Anything else is a fault of ours and keeps its traceback."""
    if not isinstance(error, EcsError | OSError):
        return False
    st.error(plain(explain(error)))
    return True


def _allowed(viewer: Viewer) -> list[str]:
    if viewer.owner:
        return list(_ICONS)
    hidden = {"models", "gaze", "compare", "report"} if viewer.blind else {"models"}
    return [name for name in _ICONS if name not in hidden]
