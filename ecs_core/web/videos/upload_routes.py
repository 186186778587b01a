"""Uploading videos. They stream to disk, so their size is no matter of memory."""

import os

import anyio
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.web import context
from ecs_core.workflows.library import background, upload

_FLUSH_BYTES = 2**22


async def receive(request: Request) -> Response:
    """The body is the file; `?name=` names it."""
    _only_the_owner(request)
    workspace, name = (
        context.workspace(),
        upload.file_name(request.query_params.get("name", "")),
    )
    size = request.headers.get("content-length", "")
    if not size.isdecimal():  # With a length, the HTTP server takes no byte more.
        raise EcsError(name, "the upload does not state its length", "Send a Content-Length.")
    with upload.staging(workspace, name, int(size)) as staged:
        async with await anyio.open_file(staged, "wb", buffering=_FLUSH_BYTES) as file:
            try:
                async for chunk in request.stream():
                    await file.write(chunk)
            except ClientDisconnect:
                return Response(status_code=400)
            await file.flush()
            await run_in_threadpool(os.fsync, file.wrapped.fileno())
        video = await run_in_threadpool(upload.keep, workspace, staged, name)
    return JSONResponse({"video": video.id, "name": video.name})


def analyse(request: Request) -> Response:
    """Start on the uploaded videos, given as `?video=`, even if the page has been left."""
    _only_the_owner(request)
    ids = request.query_params.getlist("video")
    if not ids or not all(id_.isdecimal() and len(id_) < 19 for id_ in ids):
        raise EcsError("request", "it names no videos", "Reload the page.")
    return JSONResponse(
        {"job": background.start_analysis(context.workspace(), list(map(int, ids)))}
    )


def _only_the_owner(request: Request) -> None:
    if not context.sender(request).owner:
        raise ForbiddenError("upload", "only the workspace's owner adds videos", "Ask them.")


ROUTES = [
    Route("/ecs/upload", receive, methods=["PUT"]),
    Route("/ecs/analyses", analyse, methods=["POST"]),
]
