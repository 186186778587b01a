"""What `app.py` hands to Streamlit: routes, middleware, error replies and start-up."""

import gc
import logging
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from ecs_core.errors import ConflictError, EcsError, ForbiddenError, StorageError, explain
from ecs_core.web import context
from ecs_core.web.report import routes as report_routes
from ecs_core.web.review import routes as editor_routes
from ecs_core.web.serving import access, media_routes
from ecs_core.web.serving.guard import Guard
from ecs_core.web.videos import upload_routes
from ecs_core.workflows import jobs
from ecs_core.workspace import backups

MAX_REQUEST_BYTES = 16 * 2**20
_UPLOADS = ("/ecs/upload", "/_stcore/upload_file/")
_STATUS = {ConflictError: 409, ForbiddenError: 403, StorageError: 503, OSError: 503}


def _limit_requests(app: ASGIApp) -> ASGIApp:
    """The upload routes have limits of their own."""
    limited = RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES)

    async def choose(scope: Scope, receive: Receive, send: Send) -> None:
        await (app if scope.get("path", "").startswith(_UPLOADS) else limited)(scope, receive, send)

    return choose


def _reply(request: Request, error: EcsError | OSError) -> JSONResponse:
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400)
    return JSONResponse({"error": str(explain(error))}, status)


ROUTES = [*editor_routes.ROUTES, *media_routes.ROUTES, *report_routes.ROUTES, *upload_routes.ROUTES]
MIDDLEWARE = [Middleware(Guard), Middleware(_limit_requests)]
EXCEPTION_HANDLERS = {EcsError: _reply, OSError: _reply}


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Announce the link, take up unfinished jobs, and keep backups while the app runs."""
    workspace, stopped = context.workspace(), threading.Event()
    port = st.get_option("server.port")
    link = access.link(port, access.owner_token(workspace))
    print(f"ECS Studio keeps its work in {workspace.root}\nOpen {link}", flush=True)
    if not os.environ.get("ECS_NO_BROWSER"):
        # The socket listens already, so a browser that is quicker than the server just waits.
        threading.Thread(target=webbrowser.open, args=[access.link(port, access.ticket())]).start()
    _keep_saves_quick()
    jobs.wake(workspace)
    threading.Thread(target=_keep_backups, args=[stopped], daemon=True).start()
    yield
    stopped.set()


def _keep_saves_quick() -> None:
    """A save shares the interpreter with pages and with the ranking of the review queue.

    It makes dozens of database calls, and after each waits a whole switch interval for its turn.
    Its thousands of short-lived rows would also set off full garbage collections. And after a
    product of matrices, NumPy's threads would spin on every core for a tenth of a second.
    """
    sys.setswitchinterval(0.0005)
    gc.set_threshold(100_000)
    threadpool_limits(1, "blas")


def _keep_backups(stopped: threading.Event) -> None:
    pause_s = 5
    while not stopped.wait(pause_s):
        pause_s = 60
        try:
            backups.make_if_due(context.workspace().database)
        except (EcsError, OSError) as error:
            logging.getLogger(__name__).error("No backup was made. %s", explain(error))
