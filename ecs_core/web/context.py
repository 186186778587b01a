"""The workspace that this server shows, and who is looking."""

import json
import os
from dataclasses import asdict
from functools import cache

import streamlit as st
from starlette.requests import HTTPConnection

from ecs_core.workspace import Workspace, team
from ecs_core.workspace.team import Viewer

DEFAULT_WORKSPACE = "~/ecs-workspace"
VIEWER_HEADER = "x-ecs-viewer"
"""How the guard tells a page who is looking. It overwrites what a client sent under this name."""


def workspace() -> Workspace:
    """The one named by `ECS_WORKSPACE`."""
    return _open(os.environ.get("ECS_WORKSPACE") or DEFAULT_WORKSPACE)


def viewer() -> Viewer:
    """Who sees the page that is being drawn. With no server, as in `AppTest`, it is the owner."""
    header = st.context.headers.get(VIEWER_HEADER)
    known = Viewer(**json.loads(header)) if header else None
    return known if known and not known.owner else team.owner(workspace())


def sender(request: HTTPConnection) -> Viewer:
    """Who sent a request that the guard let through."""
    return request.state.viewer


def encode(viewer: Viewer) -> str:
    """The value of `VIEWER_HEADER`."""
    return json.dumps(asdict(viewer))


@cache
def _open(root: str) -> Workspace:
    return Workspace(root, back_up=False)  # the server makes them, after the first page
