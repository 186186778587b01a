"""The two ways to add videos: upload them, or link a file or folder."""

import os
import re
from importlib.resources import files
from pathlib import Path

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.web.text import plain
from ecs_core.workflows.library import background
from ecs_core.workflows.library.folders import SUFFIXES
from ecs_core.workflows.library.upload import MAX_UPLOAD_GB
from ecs_core.workspace import Workspace

OPEN = "adding_open"
"""The session's key for whether the panel is shown above a list of videos."""

_HTML = """<label><input type="file" multiple><b>Drop videos here, or choose files</b>
<small></small></label><ul></ul>"""
_CSS = """
label {display: grid; place-content: center; gap: .3rem; height: 8rem; text-align: center;
  border: 2px dashed var(--st-border-color); border-radius: .5rem; cursor: pointer;
  background: var(--st-secondary-background-color)}
label:hover, label:focus-within {border-color: var(--st-primary-color)}
input {position: absolute; width: 1px; opacity: 0}
small {opacity: .75}
ul {margin: 0; padding: 0; list-style: none; max-height: 12rem; overflow: auto}
li {display: flex; justify-content: space-between; gap: 1rem; margin-top: .4rem}
progress {flex: 0 0 45%; accent-color: var(--st-primary-color)}
[role=alert] {color: var(--st-red-text-color)}
"""
_UP = ".."
_UNDECODED = re.compile("[\ud800-\udfff]")
"""Bytes of a name that are not UTF-8. A page cannot carry them."""


def add_panel(workspace: Workspace) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _uploader()
    with right:
        path = choose_path("Or a video or folder on the computer that runs the app", "add_path")
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button("Add and analyse", type="primary")
            st.caption("Subfolders are included. Files stay where they are.", width="stretch")
        if clicked and path:
            try:
                background.start_adding(workspace, path)
            except EcsError as error:
                st.error(plain(error))
            else:
                st.session_state[OPEN] = False
                st.rerun()
        elif clicked:
            st.error("Type or browse to a video or folder first.")


def choose_path(label: str, key: str) -> Path | None:
    """A field for a path on the server, and a menu of what lies in its folder."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(label, key=key, placeholder=str(Path.home() / "recordings"))
        typed = typed.strip().strip("\"'")
        path = Path(os.path.expanduser(typed or "~"))  # noqa: PTH111, Path's raises for ~nobody
        folder = next((p for p in (path, *path.parents) if os.path.isdir(p)), path)  # noqa: PTH112

        def enter() -> None:
            chosen, st.session_state[f"{key}_menu"] = st.session_state[f"{key}_menu"], None
            st.session_state[key] = str(
                folder.absolute().parent if chosen == _UP else folder / chosen
            )

        st.selectbox(
            "Browse",
            [_UP, *_listing(folder)],
            index=None,
            key=f"{key}_menu",
            on_change=enter,
            format_func=lambda name: "↑ Up" if name == _UP else name,
            placeholder="Browse",
            label_visibility="collapsed",
            width=170,
        )
    return path if typed else None


def _listing(folder: Path) -> list[str]:
    """Subfolders, then videos."""
    _, folders, names = next(os.walk(folder), ("", [], []))
    found = [f"{name}{os.sep}" for name in sorted(folders, key=str.casefold)]
    found += sorted((n for n in names if Path(n).suffix.lower() in SUFFIXES), key=str.casefold)
    return [name for name in found if not name.startswith(".") and not _UNDECODED.search(name)]


def _uploader() -> None:
    def close() -> None:
        st.session_state[OPEN] = not st.session_state.uploader.uploaded["clean"]

    script = (files(__package__) / "uploader.js").read_text("utf-8")
    component = st.components.v2.component("ecs_uploader", html=_HTML, css=_CSS, js=script)
    component(key="uploader", data={"limitGb": MAX_UPLOAD_GB}, on_uploaded_change=close)
