"""Checking what a request to one of our routes names."""

from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    Field,
    ValidationError,
)
from starlette.requests import Request

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.web import context
from ecs_core.workflows.review import workspace_key
from ecs_core.workspace import persons, videos
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video

Count = Annotated[int, Field(ge=0, lt=2**53)]
Model = TypeVar("Model", bound=BaseModel)


class _Ids(BaseModel):
    person: Count = 0
    video: Count = 0


def parse(model: type[Model], data: bytes | dict[str, Any]) -> Model:
    """Raise `EcsError` for the first thing that is wrong."""
    try:
        if isinstance(data, bytes):
            return model.model_validate_json(data)
        return model.model_validate(data)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        field = ".".join(["request", *map(str, error["loc"])])
        raise EcsError(field, error["msg"], "Reload the page.") from None


def person_of(request: Request) -> Person:
    """Refuses a tab that is left over from another workspace, where the id is someone else's."""
    workspace, meant = context.workspace(), request.headers.get("ecs-workspace")
    if meant and meant != workspace_key(workspace):
        cause = "its workspace is not the one that the app serves now"
        raise ForbiddenError("this tab", cause, "Start the app on that workspace again.")
    return persons.get(workspace, parse(_Ids, request.path_params).person)


def video_of(request: Request) -> Video:
    return videos.get(context.workspace(), parse(_Ids, request.path_params).video)
