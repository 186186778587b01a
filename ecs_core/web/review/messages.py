"""What the editor may send."""

from typing import Annotated
from urllib.parse import unquote

from pydantic import (
    BaseModel,
    Field,
    FiniteFloat,
    StrictBool,
    StrictInt,
    StringConstraints,
)
from starlette.requests import Request

from ecs_core.labels import Labels, Patch
from ecs_core.web import context
from ecs_core.workflows.review import Step, acting_for
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer

Whole = Annotated[StrictInt, Field(ge=0, lt=2**53)]
Word = Annotated[str, StringConstraints(min_length=1, max_length=100)]
Text = Annotated[str, StringConstraints(max_length=100_000)]
TargetId = Annotated[str, StringConstraints(pattern=r"^t[1-9][0-9]{0,5}$")]
Outline = list[tuple[FiniteFloat, FiniteFloat]]


class Rows(BaseModel):
    """`Labels` as JSON."""

    intervals: list[tuple[Whole, Whole, Word, Text]]
    targets: list[tuple[TargetId, Text, StrictBool, Outline, Whole | None]]
    reviewed: list[tuple[Whole, Whole]]

    def labels(self) -> Labels:
        return Labels.from_json(vars(self))


class Change(BaseModel):
    """`Patch` as JSON."""

    removed: Rows
    added: Rows


class Keyed(BaseModel):
    key: Word
    action: Word
    patch: Change

    def step(self) -> Step:
        patch = Patch(self.patch.removed.labels(), self.patch.added.labels())
        return Step(self.key, self.action, patch)


class Parcel(BaseModel):
    """Consecutive edits from one tab."""

    coder: Text
    coding_id: Whole | None
    run_id: Whole | None
    blind: StrictBool
    base_revision: Whole
    edits: list[Keyed] = Field(min_length=1, max_length=100)


class Place(BaseModel):
    time_ms: Whole


class Stretches(BaseModel):
    """`None` is the whole video."""

    where: list[tuple[Whole, Whole]] | None


class Flags(BaseModel):
    contact: dict[Text, StrictBool]
    """By the target's name."""


def coder_of(request: Request, person: Person) -> Viewer:
    """Whose coding the tab has open: the sender's, unless it names another."""
    viewer = context.sender(request)
    name = unquote(request.headers.get("ecs-coder", "")) or viewer.name
    return acting_for(context.workspace(), person.id, viewer, name)
