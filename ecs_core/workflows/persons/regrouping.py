"""How codings and runs follow when persons are renamed, merged or split.

A coding changes by an edit in its history, or goes to the bin whole, so nothing in it is lost.
Call these within `workspace.write()`, and label the video again after it, since that takes long.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Span, spans
from ecs_core.workflows.discover import METHODS
from ecs_core.workflows.persons.labels import Side, combined, retargeted, taken_over, without
from ecs_core.workspace import Workspace, bin, codings, imports, persons, runs, team, videos
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.persons import Person, Tracklet

UNNAMED = "unnamed"
"""Whom an imported file was about without saying who. They take the name of their face."""
MAX_NAME_LENGTH = 100
_TOGETHER_MS = 1000
"""Two faces that are in view together for longer are two individuals."""


def tidy_name(name: str) -> str:
    """With single spaces. Raise `EcsError` for one that nobody can have."""
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= MAX_NAME_LENGTH:
        remedy = f"Give one of 1 to {MAX_NAME_LENGTH} characters."
        raise EcsError("the person's name", "it is empty or too long", remedy)
    return tidy


def rename(workspace: Workspace, names: Mapping[Person, str]) -> list[Person]:
    """Name persons of one video all at once, so that they may swap names."""
    changes = {old: replace(old, name=tidy_name(name)) for old, name in names.items()}
    everyone = persons.of_video(workspace, next(iter(changes)).video_id, with_ignored=True)
    taken = [changes.get(person, person).name.casefold() for person in everyone]
    for new in changes.values():
        if taken.count(new.name.casefold()) > 1:
            remedy = "Choose another name, or merge the two."
            raise EcsError(new.name, "someone in this video has that name", remedy)
    for old, new in changes.items():
        if new.name.casefold() != old.name.casefold() and old.name.casefold() in taken:
            _check_name_may_pass_on(workspace, old)
    persons.update(workspace, *changes.values())
    action = ", ".join(f"{old.name} is now {new.name}" for old, new in changes.items())
    _retarget(workspace, changes, action)
    return list(changes.values())


def merge(workspace: Workspace, kept: Person, other: Person) -> Person:
    both = f"{kept.name} and {other.name}"
    if kept.video_id != other.video_id or kept == other:
        raise EcsError(both, "they are not two persons of one video", "Choose two who are.")
    frames = videos.frame_table(workspace, kept.video_id)
    faces = {p.id: _spans(persons.tracklets(workspace, p.id), frames) for p in (kept, other)}
    if _together(workspace, kept, other, frames):
        remedy = "Split off the face that does not belong first."
        raise EcsError(both, "they are on screen at the same time", remedy)
    _merge_codings(workspace, faces)
    _merge_runs(workspace, faces, frames)
    persons.retire(workspace, other.id, heir_id=kept.id)
    name = other.name if kept.name == UNNAMED else kept.name
    merged = replace(kept, name=name, ignored=kept.ignored and other.ignored)
    persons.update(workspace, merged)
    _retarget(workspace, {kept: merged, other: merged}, f"{other.name} is now {name}")
    for first, second in persons.questions(workspace, kept.video_id):
        if _together(workspace, first, second, frames):
            persons.dismiss(workspace, first.id, second.id)
    return merged


def split(workspace: Workspace, old: Person, numbers: Set[int]) -> Person:
    theirs = persons.tracklets(workspace, old.id)
    if not numbers or not numbers < {tracklet.number for tracklet in theirs}:
        remedy = "Choose some of their faces, and leave at least one."
        raise EcsError(old.name, "they cannot be split like that", remedy)
    frames = videos.frame_table(workspace, old.video_id)
    moved = _spans([t for t in theirs if t.number in numbers], frames)
    gone = spans.subtract(moved, _spans([t for t in theirs if t.number not in numbers], frames))
    rest = spans.subtract([Span(0, frames.duration_ms)], moved)
    name = persons.free_name(workspace, old.video_id, 2)
    new = persons.add(workspace, old.video_id, name, ignored=old.ignored)
    persons.give_tracklets(workspace, new, numbers)
    _split_labels(workspace, old, new, gone, rest)
    return new


def _check_name_may_pass_on(workspace: Workspace, person: Person) -> None:
    """Labels that a file gave to "child" would stay with this face and pass for the other's."""
    for coding in codings.of_person(workspace, person.id):
        if imports.names_person(workspace, coding.id, person.name):
            raise EcsError(
                person.name,
                f"{coding.coder}'s labels were imported for “{person.name}”, and would stay with"
                " the face that loses this name",
                "Put them in the bin under Workspace → History, swap, and import them again.",
            )


def _split_labels(
    workspace: Workspace, old: Person, new: Person, gone: tuple[Span, ...], rest: tuple[Span, ...]
) -> None:
    """`old` loses the labels in `gone`, and `new` gets all but those in `rest`."""
    run_ids = {}
    for run in reversed(runs.of_person(workspace, old.id)):
        labels, sure = runs.labels(workspace, run.id), runs.confidence(workspace, run.id)
        runs.add(workspace, old.id, run.name, without(labels, gone), sure, run.settings)
        copy = runs.add(workspace, new.id, run.name, without(labels, rest), sure, run.settings)
        run_ids[run.name] = copy.id
    for coding in codings.of_person(workspace, old.id):
        began = coding.run_id and runs.get(workspace, coding.run_id).name
        codings.start(
            workspace,
            new.id,
            coding.coder,
            without(codings.labels(workspace, coding.id), rest),
            origin=f"split from {old.name}",
            run_id=run_ids.get(began or ""),
            blind=coding.blind,
        )
        _change(workspace, coding, partial(without, where=gone), f"split off {new.name}")


def _merge_codings(workspace: Workspace, faces: dict[int, tuple[Span, ...]]) -> None:
    every = [coding for person_id in faces for coding in codings.of_person(workspace, person_id)]
    for coder in dict.fromkeys(coding.coder for coding in every):
        # What a blind coding is joined with must not pass for blind.
        base, *spare = sorted((c for c in every if c.coder == coder), key=lambda c: c.blind)
        (other_id,) = faces.keys() - {base.person_id}
        extra = Labels()
        if spare:
            extra = codings.labels(workspace, spare[0].id)
            bin.discard(workspace, "coding", spare[0].id)
        elif base.run_id is not None and not base.blind:
            made = (run for run in runs.of_person(workspace, other_id) if run.name in METHODS)
            extra = next((runs.labels(workspace, run.id) for run in made), extra)
        join = partial(_join, faces[base.person_id], Side(extra, faces[other_id]))
        _change(workspace, base, join, "merge persons")


def _join(faces: tuple[Span, ...], extra: Side, labels: Labels) -> Labels:
    return combined(Side(labels, faces), extra)


def _merge_runs(
    workspace: Workspace, faces: dict[int, tuple[Span, ...]], frames: FrameTable
) -> None:
    kept_id, other_id = faces
    own = {run.name: run for run in runs.of_person(workspace, kept_id)}
    for run in reversed(runs.of_person(workspace, other_id)):
        labels, sure = runs.labels(workspace, run.id), runs.confidence(workspace, run.id)
        if base_run := own.get(run.name):
            base = Side(runs.labels(workspace, base_run.id), faces[kept_id])
            extra = Side(labels, faces[other_id])
            labels, base_sure = combined(base, extra), runs.confidence(workspace, base_run.id)
            if sure is not None and base_sure is not None:
                base_sure = np.where(frames.mask(taken_over(base, extra)), sure, base_sure)
            sure = base_sure
        runs.add(workspace, kept_id, run.name, labels, sure, (base_run or run).settings)


def _retarget(workspace: Workspace, changes: Mapping[Person, Person], action: str) -> None:
    follow = partial(retargeted, changes=changes)
    for person in persons.of_video(workspace, next(iter(changes)).video_id, with_ignored=True):
        for coding in codings.of_person(workspace, person.id):
            _change(workspace, coding, follow, action)
        for run in reversed(runs.of_person(workspace, person.id)):
            labels = runs.labels(workspace, run.id)
            if follow(labels) != labels:
                sure = runs.confidence(workspace, run.id)
                runs.add(workspace, person.id, run.name, follow(labels), sure, run.settings)


def _change(
    workspace: Workspace, coding: Coding, how: Callable[[Labels], Labels], action: str
) -> None:
    """This is nobody's coding work, so it must not change which coding opens or is exported."""
    author = f"{team.owner(workspace).name} (persons)"
    codings.change(workspace, coding.id, how, author=author, action=action)
    persons.keep_edit_time(workspace, coding)


def _together(workspace: Workspace, first: Person, second: Person, frames: FrameTable) -> bool:
    faces = (_spans(persons.tracklets(workspace, p.id), frames) for p in (first, second))
    return spans.total_ms(spans.intersect(*faces)) > _TOGETHER_MS


def _spans(tracklets: Sequence[Tracklet], frames: FrameTable) -> tuple[Span, ...]:
    edges = frames.edges_ms
    return spans.union((int(edges[t.start_frame]), int(edges[t.end_frame])) for t in tracklets)
