"""Renaming, merging, splitting and ignoring persons. Their codings and runs follow.

A coding changes by an edit in its history, or goes to the bin whole, so nothing in it is lost.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Span, spans
from ecs_core.workflows.discover import METHODS, label_video
from ecs_core.workflows.persons.labels import Side, combined, retargeted, taken_over, without
from ecs_core.workspace import Workspace, bin, codings, persons, runs, team, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person, Tracklet

MAX_NAME_LENGTH = 100
_TOGETHER_MS = 1000
"""Two faces that are in view together for longer are two individuals."""


def rename_person(workspace: WorkspaceLike, person_id: int, name: str) -> Person:
    """Targets that are named after the person take the new name too."""
    workspace = Workspace.of(workspace)
    with workspace.write():
        old = persons.get(workspace, person_id)
        new = replace(old, name=" ".join(name.split()))
        if not 0 < len(new.name) <= MAX_NAME_LENGTH:
            remedy = f"Give one of 1 to {MAX_NAME_LENGTH} characters."
            raise EcsError(old.name, "the new name is empty or too long", remedy)
        others = persons.of_video(workspace, old.video_id, with_ignored=True)
        if any(p.name.casefold() == new.name.casefold() and p.id != old.id for p in others):
            remedy = "Choose another name, or merge the two."
            raise EcsError(new.name, "someone in this video has that name", remedy)
        persons.update(workspace, new)
        _retarget(workspace, old, new)
    return new


def ignore_person(workspace: WorkspaceLike, person_id: int, ignored: bool = True) -> None:
    """Leave a person out, or bring them back, which labels them."""
    workspace = Workspace.of(workspace)
    person = persons.get(workspace, person_id)
    persons.update(workspace, replace(person, ignored=ignored))
    _label_again(workspace, person.video_id)


def merge_persons(workspace: WorkspaceLike, person_id: int, other_id: int) -> Person:
    """Make two persons of one video the first one.

    Where a coder has coded both, the two are joined and the spare one goes to the bin.
    """
    workspace = Workspace.of(workspace)
    with workspace.write():
        kept, other = persons.get(workspace, person_id), persons.get(workspace, other_id)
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
        kept = replace(kept, ignored=kept.ignored and other.ignored)
        persons.update(workspace, kept)
        _retarget(workspace, other, kept)
        for first, second in persons.questions(workspace, kept.video_id):
            if _together(workspace, first, second, frames):
                persons.dismiss(workspace, first.id, second.id)
    _label_again(workspace, kept.video_id)
    return kept


def split_person(workspace: WorkspaceLike, person_id: int, tracklets: Iterable[int]) -> Person:
    """Make a new person of the tracklets with these numbers, who takes their labels along."""
    workspace, numbers = Workspace.of(workspace), set(tracklets)
    with workspace.write():
        old = persons.get(workspace, person_id)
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
            _change(workspace, coding.id, partial(without, where=gone), f"split off {new.name}")
    _label_again(workspace, old.video_id)
    return new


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
        _change(workspace, base.id, join, "merge persons")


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


def _retarget(workspace: Workspace, old: Person, new: Person) -> None:
    follow = partial(retargeted, old=old, new=new)
    for person in persons.of_video(workspace, old.video_id, with_ignored=True):
        for coding in codings.of_person(workspace, person.id):
            _change(workspace, coding.id, follow, f"{old.name} is now {new.name}")
        for run in reversed(runs.of_person(workspace, person.id)):
            labels = runs.labels(workspace, run.id)
            if follow(labels) != labels:
                sure = runs.confidence(workspace, run.id)
                runs.add(workspace, person.id, run.name, follow(labels), sure, run.settings)


def _label_again(workspace: Workspace, video_id: int) -> None:
    """Targets depend on all of a person's frames and on who else is in view."""
    people = persons.of_video(workspace, video_id, with_ignored=True)
    names = {run.name for person in people for run in runs.of_person(workspace, person.id)}
    for method in [method for method in METHODS if method in names] or [runs.DEFAULT]:
        label_video(workspace, video_id, method)


def _change(
    workspace: Workspace, coding_id: int, how: Callable[[Labels], Labels], action: str
) -> None:
    codings.change(workspace, coding_id, how, author=team.owner(workspace).name, action=action)


def _together(workspace: Workspace, first: Person, second: Person, frames: FrameTable) -> bool:
    faces = (_spans(persons.tracklets(workspace, p.id), frames) for p in (first, second))
    return spans.total_ms(spans.intersect(*faces)) > _TOGETHER_MS


def _spans(tracklets: Sequence[Tracklet], frames: FrameTable) -> tuple[Span, ...]:
    edges = frames.edges_ms
    return spans.union((int(edges[t.start_frame]), int(edges[t.end_frame])) for t in tracklets)
