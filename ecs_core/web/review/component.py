"""Getting the editor's modules into the browser, and mounting it on the page."""

import hashlib
import json
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ecs_core.workflows import review
from ecs_core.workspace import Workspace
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer

_FOLDER = Path(__file__).parents[1] / "editor"
_TYPES = {".js": "text/javascript", ".css": "text/css"}
_SOURCES = {
    path.relative_to(_FOLDER).as_posix(): path.read_bytes()
    for path in sorted(_FOLDER.rglob("*"))
    if path.suffix in _TYPES
}
BASE = f"/ecs/editor/{hashlib.sha256(repr(_SOURCES).encode()).hexdigest()[:12]}"
"""It changes with the sources, so a browser may keep them for good."""

# Asking for all modules at once saves a round trip for each level of imports.
_MODULES = json.dumps([f"{BASE}/{name}" for name in _SOURCES if name.endswith(".js")])
_LOAD = f"Promise.all({_MODULES}.map((path) => import(location.origin + path)))"
_MOUNT = f"""
await {_LOAD};
export default (await import(location.origin + "{BASE}/main.js")).mount;
"""


def editor(workspace: Workspace, person: Person, viewer: Viewer, coder: str) -> None:
    """Mount the editor. From here on it talks to its own routes, and Streamlit does not rerun."""
    time_ms = st.query_params.pop("t", "")
    if time_ms.isdecimal() and len(time_ms) < 16:
        review.keep_place(workspace, person.id, viewer, int(time_ms))
    data = {
        "check": bool(st.query_params.pop("check", "")),
        "workspace": review.workspace_key(workspace),
        "video": person.video_id,
        "person": person.id,
        "coder": coder,
        "blind": review.prefers_blind(workspace, viewer),
    }
    st.components.v2.component("ecs_editor", js=_MOUNT)(key="editor", data=data)


def preload() -> None:
    """Have the browser fetch the editor ahead of time."""
    st.html(f"<script>{_LOAD}.catch(() => {{}})</script>", unsafe_allow_javascript=True)


async def _source(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _SOURCES:
        return Response(status_code=404)
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return Response(_SOURCES[name], headers=headers, media_type=_TYPES[Path(name).suffix])


ROUTE = Route(f"{BASE}/{{name:path}}", _source)
