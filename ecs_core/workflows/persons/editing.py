"""Renaming, merging, splitting and ignoring persons. Their codings and runs follow."""

from collections.abc import Iterable
from dataclasses import replace

from ecs_core.workflows.discover import METHODS, label_video
from ecs_core.workflows.persons import regrouping
from ecs_core.workspace import Workspace, persons, runs
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person


def rename_person(workspace: WorkspaceLike, person_id: int, name: str) -> Person:
    """Targets that are named after the person take the new name too."""
    workspace = Workspace.of(workspace)
    with workspace.write():
        (renamed,) = regrouping.rename(workspace, {persons.get(workspace, person_id): name})
    return renamed


def swap_names(workspace: Workspace, person_id: int, other_id: int) -> None:
    """Each keeps their face and their labels."""
    with workspace.write():
        one, other = persons.get(workspace, person_id), persons.get(workspace, other_id)
        regrouping.rename(workspace, {one: other.name, other: one.name})


def ignore_person(workspace: WorkspaceLike, person_id: int, ignored: bool = True) -> None:
    """Leave a person out, or bring them back, which labels them."""
    workspace = Workspace.of(workspace)
    person = persons.get(workspace, person_id)
    persons.update(workspace, replace(person, ignored=ignored))
    label_again(workspace, person.video_id)


def merge_persons(workspace: WorkspaceLike, person_id: int, other_id: int) -> Person:
    """Make two persons of one video the first one.

    Where a coder has coded both, the two are joined and the spare one goes to the bin.
    """
    workspace = Workspace.of(workspace)
    with workspace.write():
        kept, other = persons.get(workspace, person_id), persons.get(workspace, other_id)
        merged = regrouping.merge(workspace, kept, other)
    label_again(workspace, merged.video_id)
    return merged


def split_person(workspace: WorkspaceLike, person_id: int, tracklets: Iterable[int]) -> Person:
    """Make a new person of the tracklets with these numbers, who takes their labels along."""
    workspace = Workspace.of(workspace)
    with workspace.write():
        new = regrouping.split(workspace, persons.get(workspace, person_id), set(tracklets))
    label_again(workspace, new.video_id)
    return new


def label_again(workspace: Workspace, video_id: int) -> None:
    """Targets depend on all of a person's frames and on who else is in view."""
    people = persons.of_video(workspace, video_id, with_ignored=True)
    names = {run.name for person in people for run in runs.of_person(workspace, person.id)}
    for method in [method for method in METHODS if method in names] or [runs.DEFAULT]:
        label_video(workspace, video_id, method)
