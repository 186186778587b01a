"""The editor's own routes. They reach only a coding that the sender may edit."""

from collections.abc import Callable
from typing import Any

import numpy as np
import safetensors.numpy
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ecs_core.errors import EcsError, explain
from ecs_core.labels import colours
from ecs_core.web import context
from ecs_core.web.review import aids, component
from ecs_core.web.review.messages import Flags, Parcel, Place, coder_of
from ecs_core.web.serving.route_input import parse, person_of, video_of
from ecs_core.workflows import review
from ecs_core.workflows.gaze import camera
from ecs_core.workspace import codings, videos

_UNCACHED = {"Cache-Control": "no-store"}


def coding(request: Request) -> Response:
    """The labels and their history, and the lanes to show beside them."""
    workspace, sender, person = context.workspace(), context.sender(request), person_of(request)
    viewer = coder_of(request, person)
    desk = review.open_desk(workspace, person.id, viewer)
    stored = desk.coding
    answer = {
        "coder": viewer.name,
        "author": sender.name,
        "owner": sender.owner,
        "person": person.name,
        "coding_id": stored and stored.id,
        "revision": stored.revision if stored else 0,
        "origin": stored and stored.origin,
        "run_id": None if desk.blind else desk.run_id,
        "blind": desk.blind,
        "recorded_blind": stored.blind if stored else desk.blind,
        "camera_counts": camera.counts(workspace),
        "labels": desk.labels.to_json(),
        "history": [{"action": e.action, "patch": e.patch.to_json()} for e in desk.history],
        "lanes": [{**vars(lane), "labels": lane.labels.to_json()} for lane in desk.lanes],
        "place_ms": review.place(workspace, person.id, sender),
        "colours": {"targets": colours.TARGETS, "plain": colours.PLAIN},
    }
    return JSONResponse(answer, headers=_UNCACHED)


def version(request: Request) -> Response:
    """Enough to tell whether the coding has changed."""
    person = person_of(request)
    found = codings.find(context.workspace(), person.id, coder_of(request, person).name)
    answer = {"coding_id": found and found.id, "revision": found.revision if found else 0}
    return JSONResponse(answer, headers=_UNCACHED)


def frame_table(request: Request) -> Response:
    frames = videos.frame_table(context.workspace(), video_of(request).id)
    return _arrays({"edges_us": frames.edges_us.astype(np.float64)})


def playing(request: Request) -> Response:
    """How to play a video, or why it cannot be played."""
    from ecs_core.workflows.playback import playback

    video = video_of(request)
    try:
        _, offset_us = playback(context.workspace(), video)
    except (EcsError, OSError) as error:
        return JSONResponse({"problem": str(explain(error))}, headers=_UNCACHED)
    answer = {"offset_us": offset_us, "width": video.width, "height": video.height}
    return JSONResponse(answer, headers=_UNCACHED)


def measurements(request: Request) -> Response:
    from ecs_core.workflows.review import measurements as measured

    workspace, person = context.workspace(), person_of(request)
    viewer = coder_of(request, person)
    blind = review.is_blind(workspace, person.id, viewer)
    run_id = None if blind else review.guiding_run(workspace, person.id, viewer)
    arrays = measured.measurements(workspace, person, blind=blind)
    return _arrays(arrays | measured.confidence(workspace, run_id))


def edits(request: Request, body: bytes) -> Any:
    """Answers once the edits are on disk."""
    workspace, viewer, person = context.workspace(), context.sender(request), person_of(request)
    parcel = parse(Parcel, body)
    coding_id, revision = review.save(
        workspace,
        person.id,
        review.acting_for(workspace, person.id, viewer, parcel.coder),
        [edit.step() for edit in parcel.edits],
        author=viewer.name,
        coding_id=parcel.coding_id,
        base_revision=parcel.base_revision,
        run_id=parcel.run_id,
        blind=parcel.blind,
    )
    return {"coding_id": coding_id, "revision": revision}


def flags(request: Request, body: bytes) -> Any:
    contact, coder = parse(Flags, body).contact, coder_of(request, person_of(request)).name
    author = context.sender(request).name
    return {"changed": review.flag_everywhere(context.workspace(), coder, contact, author=author)}


def place(request: Request, body: bytes) -> Any:
    time_ms = parse(Place, body).time_ms
    review.keep_place(context.workspace(), person_of(request).id, context.sender(request), time_ms)
    return {}


def _arrays(arrays: dict[str, Any]) -> Response:
    data = safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})
    # Naming an encoding keeps Streamlit from spending longer on gzip than it saves.
    headers = {**_UNCACHED, "Content-Encoding": "identity"}
    return Response(data, headers=headers, media_type="application/octet-stream")


def _post(name: str, handler: Callable[[Request, bytes], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        return JSONResponse(await run_in_threadpool(handler, request, await request.body()))

    return Route(f"/ecs/persons/{{person:int}}/{name}", endpoint, methods=["POST"])


ROUTES = [
    component.ROUTE,
    Route("/ecs/videos/{video:int}/frames", frame_table),
    Route("/ecs/videos/{video:int}/playing", playing),
    Route("/ecs/persons/{person:int}/coding", coding),
    Route("/ecs/persons/{person:int}/version", version),
    Route("/ecs/persons/{person:int}/measurements", measurements),
    _post("edits", edits),
    _post("flags", flags),
    _post("place", place),
    _post("queue", aids.queue),
    _post("refit", aids.refit),
    _post("scatter-check", aids.scatter_check),
    _post("reannotate", aids.reannotate),
]
