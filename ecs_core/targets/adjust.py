"""A user's changes to the targets of a run, and the labels that follow from them."""

from dataclasses import replace

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Target
from ecs_core.labels.intervals import PLAIN_VALUES
from ecs_core.targets.default import fixations, samples
from ecs_core.targets.default.labelling import to_rows
from ecs_core.targets.geometry import cylinder, regions
from ecs_core.targets.geometry.regions import Outline
from ecs_core.tracks import Bools, Track


def rename(labels: Labels, target_id: str, name: str) -> Labels:
    """Raise `EcsError` for a name that is empty or taken."""
    name = " ".join(name.split())
    taken = {target.name for target in labels.targets if target.id != target_id}
    if not name or name in taken or name in PLAIN_VALUES:
        raise EcsError(f"target name '{name}'", "it is empty or already in use", "Choose another.")
    return _with(labels, _find(labels, target_id)._replace(name=name))


def set_contact(labels: Labels, target_id: str, contact: bool) -> Labels:
    return _with(labels, _find(labels, target_id)._replace(contact=contact))


def merge(labels: Labels, frames: FrameTable, target_id: str, into_id: str) -> Labels:
    """Give one target's time to another, whose outline grows to hold both."""
    into = _find(labels, into_id)
    both = regions.hull(_find(labels, target_id).outline_mm + into.outline_mm)
    values = frames.values(labels)
    merged = np.where(values == target_id, into_id, values)
    kept = _with(labels, into._replace(outline_mm=both)).targets
    return Labels(frames.intervals(merged), tuple(t for t in kept if t.id != target_id))


def redraw(
    labels: Labels, track: Track, frames: FrameTable, target_id: str, outline_mm: Outline
) -> Labels:
    """Give a target the looks within an outline, and only those. An unknown id makes a new one."""
    known = {target.id: target for target in labels.targets}
    target = known.get(target_id, Target(target_id, f"target {target_id[1:]}"))
    values = frames.values(labels)
    within = np.zeros(len(frames), bool)
    within[track.frame] = _looks_within(track, frames, outline_mm) & track.visible
    if not within.any():
        raise EcsError("lasso", "no look rests inside it", "Draw it around a cloud of points.")
    values = np.where(within, target_id, np.where(values == target_id, "", values))
    drawn = _with(labels, target._replace(outline_mm=outline_mm))
    return replace(drawn, intervals=frames.intervals(values))


def _looks_within(track: Track, frames: FrameTable, outline_mm: Outline) -> Bools:
    """(rows,) whole fixations, so that noise at the outline's edge does not cut them up."""
    seen = samples.collect(track, frames)
    if seen is None:
        return np.zeros(len(track), bool)
    fixed = fixations.find(seen)
    inside = regions.inside(cylinder.to_mm(seen.gaze_deg), outline_mm).astype(np.float64)
    return to_rows(fixed.spread_over(np.where(fixed.mean(inside) >= 0.5, 0, -1)), seen, track) == 0


def _find(labels: Labels, target_id: str) -> Target:
    return next(target for target in labels.targets if target.id == target_id)


def _with(labels: Labels, target: Target) -> Labels:
    """The labels with this target added, or in place of the one with its id."""
    targets = {known.id: known for known in labels.targets} | {target.id: target}
    return replace(labels, targets=tuple(targets.values()))
