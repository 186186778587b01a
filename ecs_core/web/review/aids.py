"""The model's help, as the editor asks for it. Blind coders get none of it."""

from typing import Any

from starlette.requests import Request

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.labels import diff, spans
from ecs_core.web import context
from ecs_core.web.review.messages import Rows, Stretches, coder_of
from ecs_core.web.serving.route_input import parse, person_of
from ecs_core.workflows import review
from ecs_core.workspace import codings

_MOST_DOUBTS = 1000
"""The editor asks again after a few edits, and saves wait while a long answer is compressed."""


def queue(request: Request, body: bytes) -> Any:
    from ecs_core.workflows import assist

    labels = parse(Rows, body).labels().check()
    ranked = assist.review_queue(context.workspace(), _sighted_person(request), labels)
    return ranked[:_MOST_DOUBTS]


def refit(request: Request, body: bytes) -> Any:
    from ecs_core.workflows import assist

    labels = parse(Rows, body).labels().check()
    proposal = assist.refit(context.workspace(), _sighted_person(request), labels)
    return {"patch": diff(labels, proposal.labels).to_json(), "changed": proposal.changed}


def scatter_check(request: Request, body: bytes) -> Any:
    from ecs_core.workflows import assist

    labels = parse(Rows, body).labels().check()
    found = assist.scatter_check(context.workspace(), _sighted_person(request), labels)
    return found and {**vars(found), "too_scattered": found.too_scattered}


def reannotate(request: Request, body: bytes) -> Any:
    from ecs_core.workflows import assist

    workspace, author = context.workspace(), context.sender(request).name
    where, coder = parse(Stretches, body).where, coder_of(request, person_of(request)).name
    found = codings.find(workspace, _sighted_person(request), coder)
    if found is None:
        raise EcsError(coder, "they have no coding of this person yet", "Make an edit first.")
    stretches = None if where is None else spans.union(where)
    return {"revision": assist.reannotate(workspace, found.id, stretches, author=author)}


def _sighted_person(request: Request) -> int:
    """The person's id, for a sender who may hear the model's opinion of them."""
    person = person_of(request)
    viewer = coder_of(request, person)
    if review.is_blind(context.workspace(), person.id, viewer):
        raise ForbiddenError(viewer.name, "they are coding blind", "Go by the video alone.")
    return person.id
