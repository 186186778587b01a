"""Wu and Sugano's gaze target discovery, as published: every cluster of gaze points is contact."""

from itertools import pairwise
from typing import Literal

import numpy as np

from ecs_core.labels import FrameTable, Target
from ecs_core.targets.discovery import Discovery, assemble
from ecs_core.targets.geometry import cylinder, regions
from ecs_core.targets.optics import first_clustering
from ecs_core.targets.paper import six_point
from ecs_core.tracks import Floats, Track

MIN_TRACKLET_MS = 4000
MIN_IOU = 0.4

Plane = Literal["cylinder", "camera"]


def discover(track: Track, frames: FrameTable, plane: Plane = "cylinder") -> Discovery:
    """Cluster all of a person's gaze points, and label the frames of the paper's tracklets.

    The other frames become `not_visible`. The rule gives no confidence, so it is one half.
    """
    track = track.take(track.visible)
    points = plane_points(track, plane)
    hit = np.isfinite(points).all(axis=1)
    cluster = np.full(len(track), -1)
    cluster[hit] = first_clustering(points[hit]).labels

    shown_mm = cylinder.gaze_points(track)
    targets = [
        Target(f"t{n + 1}", f"cluster {n + 1}", outline_mm=regions.outline(shown_mm[cluster == n]))
        for n in range(cluster.max(initial=-1) + 1)
    ]
    kept = np.zeros(len(track), bool)
    for rows in tracklets(track, frames):
        kept[rows] = True
    return assemble(track.take(kept), frames, targets, cluster[kept], np.full(kept.sum(), 0.5))


def plane_points(track: Track, plane: Plane) -> Floats:
    """(n, 2) in mm: what the paper clusters, or its camera-plane baseline. NaN for a miss."""
    if plane == "camera":
        return cylinder.camera_plane_points(track)
    return cylinder.gaze_points(track, six_point.fit(track))


def tracklets(track: Track, frames: FrameTable) -> list[slice]:
    """The rows of each run of frames that lasts 4 s and whose neighbouring face boxes overlap."""
    jumps = np.flatnonzero(regions.box_iou(track.box_px[:-1], track.box_px[1:]) <= MIN_IOU) + 1
    starts = sorted({*jumps.tolist(), *(rows.start for rows in track.stretches())})
    return [
        slice(start, end)
        for start, end in pairwise([*starts, len(track)])
        if frames.edges_ms[track.frame[end - 1] + 1] - frames.edges_ms[track.frame[start]]
        >= MIN_TRACKLET_MS
    ]
