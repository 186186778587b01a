"""What the temporal models read: numbers that mean the same for any person, camera and rate."""

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from ecs_core.labels import FrameTable
from ecs_core.models.settings import FPS
from ecs_core.targets import blinks
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Bools, Floats, Ints, Track

COLUMNS = 13
_REACH_DEG = 90
_BLURS_DEG = (1.5, 3.0, 6.0)
_SIDEWAYS_COLUMNS = [0, 2]


def landmark_features(track: Track, frames: FrameTable) -> Floats:
    """(n, `COLUMNS`) gaze, head and lids, each measured against this person's own habits.

    No column says where the camera or the partner is, or what the face looks like. Rows where the
    eyes can't be judged are zero.
    """
    gaze = np.clip(cylinder.to_degrees(cylinder.gaze_points(track)), -_REACH_DEG, _REACH_DEG)
    blink = blinks.blinks(track, frames)
    usual = track.visible & ~blink
    if not usual.any():
        usual = np.ones(len(track), bool)
    dwell, home = _dwell(gaze, usual)
    offset = gaze - home
    head = track.head_deg[:, :2] - np.median(track.head_deg[usual, :2], axis=0)
    columns = [
        np.arcsinh(offset / 5),
        np.arcsinh(head / 20),
        np.arcsinh(np.linalg.norm(offset, axis=1) / 5) - 1,
        2 * np.sqrt(dwell) - 1,
        np.arcsinh(_speed(gaze, track, frames) / 50),
        np.arcsinh(np.maximum(gaze[:, 1] - 20, 0) / 10),
        2 * (np.minimum(blinks.openness(track), 1.2) - 1),
        blink,
        np.ones(len(track)),
    ]
    return np.where(track.visible[:, None], np.column_stack(columns), 0).astype(np.float32)


def mirrored(features: Floats) -> Floats:
    """The landmark features of the same behaviour seen in a mirror."""
    flipped = np.array(features)
    flipped[:, _SIDEWAYS_COLUMNS] *= -1
    return flipped


def even_times(times_ms: Floats, fps: float) -> Floats:
    """Times at `fps` from a stretch's first frame to its last."""
    return (
        times_ms[0] + np.arange(round((times_ms[-1] - times_ms[0]) * fps / 1000) + 1) * 1000 / fps
    )


def nearest(times_ms: Floats, wanted_ms: Floats) -> Ints | slice:
    """The row closest to each wanted time. A slice, which copies nothing, where the rates agree."""
    rows = np.searchsorted((times_ms[1:] + times_ms[:-1]) / 2, wanted_ms)
    return slice(None) if np.array_equal(rows, np.arange(len(times_ms))) else rows


def _dwell(gaze_deg: Floats, usual: Bools) -> tuple[Floats, Floats]:
    """(n, 3) how much gaze dwells at each point, against the most; and where that most is."""
    edges = np.arange(-_REACH_DEG - 0.5, _REACH_DEG + 1)
    counts = np.histogram2d(gaze_deg[usual, 0], gaze_deg[usual, 1], bins=edges)[0]
    maps = [gaussian_filter(counts, blur) for blur in _BLURS_DEG]
    at = (gaze_deg + _REACH_DEG).T
    dwell = [map_coordinates(one, at, order=1, mode="nearest") / one.max() for one in maps]
    home = np.array(np.unravel_index(maps[1].argmax(), counts.shape)) - _REACH_DEG
    return np.column_stack(dwell), home


def _speed(gaze_deg: Floats, track: Track, frames: FrameTable) -> Floats:
    """(n,) degrees a second, over a fixed time so that noise weighs the same at any rate."""
    speed, half_ms = np.zeros(len(track)), 1000 / FPS
    for rows in track.stretches():
        times = frames.midpoints_ms[track.frame[rows]]
        moves = [
            np.interp(times + half_ms, times, axis) - np.interp(times - half_ms, times, axis)
            for axis in gaze_deg[rows].T
        ]
        speed[rows] = np.hypot(*moves) * 1000 / (2 * half_ms)
    return speed
