"""The labelled copy of a video, which may be too large to pass through a page."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.web import context
from ecs_core.web.serving.route_input import video_of


def labelled(request: Request) -> Response:
    from ecs_core.workflows.reports.video import kept_copy

    if context.sender(request).blind:
        raise ForbiddenError("labelled video", "you code blind", "Ask the owner.")
    video, asked = video_of(request), request.query_params
    path = kept_copy(context.workspace(), video.id, asked.get("run"), asked.get("coder"))
    if not path.is_file():
        raise EcsError(video.name, "it has no copy with these labels", "Draw one on Report.")
    name = f"{Path(video.name).stem}-labelled.mp4"
    return FileResponse(path, headers={"Cache-Control": "private, no-cache"}, filename=name)


ROUTES = [Route("/ecs/videos/{video:int}/labelled", labelled)]
