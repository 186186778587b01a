"""Pictures and video for the browser. Every file is found by its id in the workspace."""

from pathlib import Path

from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from ecs_core.web import context
from ecs_core.web.serving.route_input import Count, parse, person_of, video_of
from ecs_core.workspace import derived

_FRESH = {"Cache-Control": "private, no-cache"}
_TYPES = {".mp4": "video/mp4", ".webm": "video/webm", ".mkv": "video/webm", ".jpg": "image/jpeg"}


class _Tiles(BaseModel):
    frames: list[Count] = Field(min_length=1, max_length=64)


class _Media(FileResponse):
    chunk_size = 2**20
    """Each chunk takes the interpreter from a save twice, and a seek asks for megabytes."""


def play(request: Request) -> Response:
    from ecs_core.workflows.playback import played_file

    return _file(played_file(context.workspace(), video_of(request)))


def thumbnail(request: Request) -> Response:
    return _file(derived.thumbnail(context.workspace(), video_of(request)))


def eyes(request: Request) -> Response:
    from ecs_core.workflows.review.eyes import eye_tiles

    asked = parse(_Tiles, {"frames": request.query_params.get("frames", "").split(",")})
    tiles = eye_tiles(context.workspace(), person_of(request), asked.frames)
    return Response(tiles, headers=_FRESH, media_type="image/jpeg")


def _file(path: Path) -> Response:
    """Always typed as media, so that a browser never takes a user's file for a page."""
    if not path.is_file():
        return JSONResponse({"error": f"{path.name}: it is not there. Analyse the video."}, 404)
    return _Media(path, headers=_FRESH, media_type=_TYPES.get(path.suffix, "video/mp4"))


ROUTES = [
    Route("/ecs/videos/{video:int}/play", play),
    Route("/ecs/videos/{video:int}/thumbnail", thumbnail),
    Route("/ecs/persons/{person:int}/eyes", eyes),
]
