"""Putting one step of an import's plan into the workspace."""

from dataclasses import replace

import numpy as np

from ecs_core.formats import Labelled, own
from ecs_core.formats.meaning.patterns import wildcard
from ecs_core.formats.words import fold
from ecs_core.labels import FrameTable, Labels, diff
from ecs_core.tracks import Floats
from ecs_core.workflows import sources
from ecs_core.workflows.imports.changes import digest
from ecs_core.workflows.imports.plan import Entry, Step
from ecs_core.workspace import Workspace, codings, imports, persons, runs, videos
from ecs_core.workspace.imports import RUN_ORIGIN, Home, Origin
from ecs_core.workspace.videos import Video

_DEFAULT_FPS = 25.0


def store_video(workspace: Workspace, video: Video, fps: float | None) -> int:
    """Make or lengthen a recording without a file, and return the id of any video."""
    if video.id > 0 and videos.get(workspace, video.id).duration_ms >= video.duration_ms:
        return video.id
    if video.id > 0:
        fps = 1000 / videos.frame_table(workspace, video.id).step_ms
    edges_us = FrameTable.regular(fps or _DEFAULT_FPS, video.duration_ms).edges_us
    frames = FrameTable(np.append(edges_us[:-1], video.duration_ms * 1000))
    if video.id < 0:
        return videos.add_without_file(workspace, video.name, frames).id
    videos.set_frame_table(workspace, video.id, frames)
    return video.id


def store_labels(workspace: Workspace, step: Step, video_id: int) -> None:
    file, document, _, origin_ms, _ = step.where
    theirs = [tier for tier in document.tiers if not own.source_of(tier.name)]
    if theirs and not document.predicted:
        imports.put(workspace, video_id, file.identity, origin_ms, theirs, file.eaf)
    ids = {p.name: p.id for p in persons.of_video(workspace, video_id, with_ignored=True)}
    for entry in step.entries:
        if entry.person not in ids:
            ids[entry.person] = persons.add(workspace, video_id, entry.person).id
            if not entry.labelled.person:
                imports.mark_unnamed(workspace, ids[entry.person])
        if entry.kind == "coder":
            coding_id = _store_coding(workspace, ids[entry.person], entry, step)
            if file.eaf and not entry.labelled.kind:
                imports.set_home(workspace, coding_id, _home(step, entry.labelled))
        elif entry.outcome != "unchanged":
            confidence = _confidence(workspace, video_id, entry.labelled)
            # The paper's convention turns a foreign file's intervals into frames its own way.
            about = {RUN_ORIGIN: file.identity, "intervals": not entry.labelled.kind}
            runs.add(
                workspace, ids[entry.person], entry.name, entry.labelled.labels, confidence, about
            )


def _store_coding(workspace: Workspace, person_id: int, entry: Entry, step: Step) -> int:
    labels, name = entry.labelled.labels, step.where.document.path.name
    coding = codings.find(workspace, person_id, entry.name)
    if coding and entry.outcome == "unchanged":
        return coding.id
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
            diff(before, replace(after, reviewed=labels.reviewed)),
            base_revision=entry.revision,
            author=entry.name,
            action=f"import {name}",
        )
    imports.set_origin(workspace, coding.id, Origin(step.where.file.identity, digest(labels)))
    return coding.id


def _home(step: Step, labelled: Labelled) -> Home:
    tiers = [tier.name for tier in labelled.tiers]
    names = [fold(name.partition("=")[0]) for name in tiers]
    rules = {
        pattern: meaning
        for pattern, meaning in step.mapping.rules
        if any(map(wildcard(pattern.partition("=")[0]).fullmatch, names))
    }
    return Home(step.where.file.identity, tiers, rules)


def _confidence(workspace: Workspace, video_id: int, labelled: Labelled) -> Floats | None:
    """Each frame takes that of the last row before its midpoint."""
    rows = np.array(labelled.tiers[0].confidence)
    if not len(rows):
        return None
    midpoints_ms = videos.frame_table(workspace, video_id).midpoints_ms
    latest = np.searchsorted(rows[:, 0], midpoints_ms, "right") - 1
    return rows[np.maximum(latest, 0), 1].astype(np.float32)
