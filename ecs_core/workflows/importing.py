"""Bringing annotation files into a workspace, as codings or runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from dataclasses import replace as changed

import numpy as np

from ecs_core.errors import EcsError, StorageError
from ecs_core.formats import Labelled, ReadOptions, TierMap, own
from ecs_core.formats.reader import PathLike
from ecs_core.labels import FrameTable, Labels, diff
from ecs_core.progress import Progress, portion, silent
from ecs_core.tracks import Floats
from ecs_core.workflows import sources
from ecs_core.workflows.imports.changes import digest
from ecs_core.workflows.imports.files import read_files
from ecs_core.workflows.imports.memory import keep_mapping, keep_persons
from ecs_core.workflows.imports.plan import (
    DEFAULT_FPS,
    Choices,
    Entry,
    Plan,
    Step,
    make_plan,
)
from ecs_core.workspace import Workspace, codings, imports, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.imports import RUN_ORIGIN, Origin


@dataclass(frozen=True)
class Imported:
    entries: tuple[Entry, ...]
    notes: tuple[str, ...]
    """Doubts about the files, how each was settled, and the option that changes that."""
    failures: tuple[EcsError, ...]


def import_annotations(
    paths: Iterable[PathLike] | PathLike,
    workspace: WorkspaceLike,
    *,
    coder: str | None = None,
    run: str | None = None,
    mapping: TierMap = TierMap(),
    options: ReadOptions = ReadOptions(),
    video: str | None = None,
    without_videos: bool = False,
    replace: bool = False,
    crop: bool = False,
    offset_ms: int | None = None,
    fps: float | None = None,
    progress: Progress = silent,
) -> Imported:
    """Import files and folders. Each file is matched to a video by its media link or its name.

    `mapping` is kept for the next import. `video` names the video where the match is unclear.
    `without_videos` makes a recording without a file where none matches, as happens anyway in a
    workspace that has no video files. `replace` lets a file take the place of other labels by
    the same coder, as one edit that can be undone. `crop` leaves out what lies beyond the video.
    `offset_ms` is added to the file's times in place of its media offset. `fps` is the rate of a
    per-frame table or of a recording without a file.
    """
    files = read_files(paths, options, portion(progress, 0, 0.5))
    if not files.read:
        return Imported((), (), files.failures)
    opened = Workspace.of(workspace, create=True)
    choices = Choices(coder, run, mapping, video, without_videos, replace, crop, offset_ms, fps)
    return carry_out(opened, make_plan(opened, files, choices), portion(progress, 0.5, 1))


def carry_out(workspace: Workspace, plan: Plan, progress: Progress = silent) -> Imported:
    """Each file is stored whole or not at all."""
    done, failures = [], list(plan.failures)
    made: dict[int, int] = {}
    for index, step in enumerate(plan.steps):
        progress(index / len(plan.steps), f"Importing {step.document.path.name}")
        try:
            with workspace.write():
                video_id = _video(workspace, step, made.get(step.video.id, step.video.id), plan)
                _store(workspace, step, video_id)
                if whose := plan.choices.mapping.persons:
                    keep_persons(workspace, video_id, step.file.identity, whose)
        except EcsError as error:
            remedy = error.remedy if isinstance(error, StorageError) else "Import it again."
            failures.append(EcsError(step.document.path, error.cause, remedy))
        else:
            made[step.video.id] = video_id
            done.append(step)
    if plan.choices.mapping.rules and done:
        keep_mapping(workspace, plan.choices.mapping, [step.document for step in done])
    entries = tuple(entry for step in done for entry in step.entries)
    return Imported(entries, plan.notes, tuple(failures))


def _video(workspace: Workspace, step: Step, video_id: int, plan: Plan) -> int:
    """A recording without a file lasts as long as its longest annotation file."""
    if video_id > 0 and videos.get(workspace, video_id).duration_ms >= step.video.duration_ms:
        return video_id
    fps = plan.choices.fps or DEFAULT_FPS
    if video_id > 0:
        fps = 1000 / videos.frame_table(workspace, video_id).step_ms
    edges_us = FrameTable.regular(fps, step.video.duration_ms).edges_us
    frames = FrameTable(np.append(edges_us[:-1], step.video.duration_ms * 1000))
    if video_id < 0:
        return videos.add_without_file(workspace, step.video.name, frames).id
    videos.set_frame_table(workspace, video_id, frames)
    return video_id


def _store(workspace: Workspace, step: Step, video_id: int) -> None:
    file = step.file
    theirs = [tier for tier in step.document.tiers if not own.source_of(tier.name)]
    if theirs and not step.document.predicted:
        imports.put(workspace, video_id, file.identity, step.origin_ms, theirs, file.eaf)
    ids = {p.name: p.id for p in persons.of_video(workspace, video_id, with_ignored=True)}
    for entry in step.entries:
        if entry.person not in ids:
            ids[entry.person] = persons.add(workspace, video_id, entry.person).id
            if not entry.labelled.person:
                imports.mark_unnamed(workspace, ids[entry.person])
        if entry.outcome == "unchanged":
            continue
        if entry.kind == "coder":
            _store_coding(workspace, ids[entry.person], entry, step)
        else:
            confidence = _confidence(workspace, video_id, entry.labelled)
            # The paper's convention turns a foreign file's intervals into frames its own way.
            about = {RUN_ORIGIN: file.identity, "intervals": not entry.labelled.kind}
            runs.add(
                workspace, ids[entry.person], entry.name, entry.labelled.labels, confidence, about
            )


def _store_coding(workspace: Workspace, person_id: int, entry: Entry, step: Step) -> None:
    labels, name = entry.labelled.labels, step.document.path.name
    coding = codings.find(workspace, person_id, entry.name)
    if coding is None or entry.revision is None:
        coding = codings.start(workspace, person_id, entry.name, labels, origin=f"file {name}")
    else:
        before = codings.labels(workspace, coding.id)
        everywhere = [row.span for row in labels.intervals]
        # The targets stay, with their ids and outlines.
        after = sources.borrow(Labels((), before.targets), labels, everywhere)
        codings.edit(
            workspace,
            coding.id,
            diff(before, changed(after, reviewed=labels.reviewed)),
            base_revision=entry.revision,
            author=entry.name,
            action=f"import {name}",
        )
    imports.set_origin(workspace, coding.id, Origin(step.file.identity, digest(labels)))


def _confidence(workspace: Workspace, video_id: int, labelled: Labelled) -> Floats | None:
    """Each frame takes that of the last row before its midpoint."""
    rows = np.array(labelled.tiers[0].confidence)
    if not len(rows):
        return None
    midpoints_ms = videos.frame_table(workspace, video_id).midpoints_ms
    latest = np.searchsorted(rows[:, 0], midpoints_ms, "right") - 1
    return rows[np.maximum(latest, 0), 1].astype(np.float32)
