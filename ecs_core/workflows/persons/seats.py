"""Who sits where. In a lab's recordings the seat is the role, so it can name everyone at once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Ints
from ecs_core.workflows.persons import regrouping
from ecs_core.workspace import Workspace, persons, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_NEAR_FRAMES = 4
"""Faces that were found within so many frames of each other are in view together."""
_LEAST_TOGETHER = 0.25
"""Of the time of whoever is shorter on screen."""
_LEAST_ON_ONE_SIDE = 0.9
_BY_HAND = "Name them under More → Persons."


@dataclass(frozen=True)
class Named:
    persons: list[Person]
    failures: list[EcsError]
    """A line for each video that shows more or fewer persons, or whose seats are not clear."""


def name_by_seat(
    workspace: WorkspaceLike,
    names: Sequence[str],
    *,
    again: bool = False,
    progress: Progress = silent,
) -> Named:
    """Name the persons from left to right, in every analysed video.

    A video in which a face has been named is left as it is, unless `again`. Labels that were
    imported under one of the names before the analysis go to the face in that seat.
    """
    workspace, names = Workspace.of(workspace), [regrouping.tidy_name(name) for name in names]
    if len({name.casefold() for name in names}) < max(len(names), 1):
        raise EcsError("names", "there are none, or two are the same", "Give one for each seat.")
    titles, named = videos.display_names(workspace), Named([], [])
    chosen = [
        (video_id, present)
        for video_id, present in persons.with_faces(workspace).items()
        if again or is_numbered(present)
    ]
    for done, (video_id, present) in enumerate(chosen):
        progress(done / len(chosen), "Naming")
        try:
            named.persons.extend(_name(workspace, present, names))
        except EcsError as error:
            named.failures.append(EcsError(titles[video_id], error.cause, _BY_HAND))
    return named


def titles(count: int) -> list[str]:
    """What to call so many seats."""
    named = {1: ["Name"], 2: ["Left", "Right"], 3: ["Left", "Middle", "Right"]}
    return named.get(count) or [f"Seat {n} from the left" for n in range(1, count + 1)]


def is_numbered(people: Iterable[Person]) -> bool:
    """Whether all still have the names that the analysis gave them."""
    return all(re.fullmatch(r"person\d+", person.name) for person in people)


def seated(workspace: Workspace, people: Sequence[Person]) -> list[Person] | None:
    """From left to right; `None` unless they are in view together and keep their sides."""
    order = left_to_right([persons.boxes(workspace, person.id) for person in people])
    return None if order is None else [people[index] for index in order]


def left_to_right(boxes: Sequence[Ints]) -> list[int] | None:
    """The indices of faces in seat order. Each is (k, 5): frame, left, top, right, bottom."""
    to_the_left = np.zeros(len(boxes), int)
    for (i, first), (j, second) in combinations(enumerate(boxes), 2):
        _, mine, theirs = np.intersect1d(
            first[:, 0] // _NEAR_FRAMES, second[:, 0] // _NEAR_FRAMES, return_indices=True
        )
        if len(mine) <= _LEAST_TOGETHER * min(len(first), len(second)):
            return None
        share = np.mean(first[mine, 1::2].sum(axis=1) < second[theirs, 1::2].sum(axis=1))
        if max(share, 1 - share) < _LEAST_ON_ONE_SIDE:
            return None
        to_the_left[j if share > 0.5 else i] += 1
    return to_the_left.argsort(kind="stable").tolist()


def _name(workspace: Workspace, present: Sequence[Person], names: Sequence[str]) -> list[Person]:
    video_id = present[0].video_id
    if len(present) != len(names):
        raise EcsError(
            video_id, f"the number of its persons is {len(present)}, not {len(names)}", _BY_HAND
        )
    with workspace.write():
        faces = seated(workspace, present)
        if faces is None:
            raise EcsError(video_id, "its persons do not stay side by side", _BY_HAND)
        wanted = {}
        for face, name in zip(faces, names, strict=True):
            imported = persons.faceless(workspace, video_id, name)
            wanted[regrouping.merge(workspace, imported[0], face) if imported else face] = name
        return regrouping.rename(workspace, wanted)
