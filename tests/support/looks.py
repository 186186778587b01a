"""Tracks of a person who follows a script of looks."""

from typing import NamedTuple

import numpy as np

from ecs_core.labels import FrameTable
from ecs_core.tracks import Track


class Look(NamedTuple):
    """Angles are from the line to the camera. The head makes `head_share` of them."""

    seconds: float
    yaw: float = 0
    pitch: float = 0
    lid_mm: float = 9
    head_share: float = 0.4


BLINK = Look(0.2, pitch=20, lid_mm=1, head_share=0)


def direction(yaw_deg, pitch_deg):
    yaw, pitch = np.radians(yaw_deg), np.radians(pitch_deg)
    return np.stack([np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)], -1)


def perform(looks, *, fps=25, noise_deg=0.6, origin_mm=(0, 0, 1000)):
    """The track and the frame table of someone on the camera's axis."""
    ends = np.rint(np.cumsum([look.seconds for look in looks]) * fps).astype(int)
    rows = np.repeat(np.array(looks, float), np.diff(ends, prepend=0), axis=0)
    n, rng = len(rows), np.random.default_rng(0)
    track = Track(
        size_px=(1280, 720),
        frame=np.arange(n),
        tracklet=np.zeros(n, int),
        shot=np.zeros(n, int),
        box_px=np.tile([580.0, 300, 700, 420], (n, 1)),
        crop_px=np.tile([640.0, 360, 160, 0], (n, 1)),
        landmarks_px=np.zeros((n, 6, 2)),
        head_deg=np.c_[rows[:, 1:3] * rows[:, 4:], np.zeros(n)],
        origin_mm=np.broadcast_to(np.array(origin_mm, float), (n, 3)).copy(),
        gaze=direction(*(rows[:, 1:3] + rng.normal(0, noise_deg, (n, 2))).T),
        iris_mm=np.zeros((n, 2, 2)),
        lid_mm=np.c_[rows[:, 3], rows[:, 3]],
        shoulders_px=np.full((n, 2, 2), np.nan),
        quality=np.ones(n),
    )
    return track, FrameTable(np.rint(np.arange(n + 1) * 1e6 / fps).astype(np.int64))


def named(labels):
    """The intervals as (start s, end s, name)."""
    return [(a / 1000, b / 1000, labels.name_of(value)) for a, b, value, _ in labels.intervals]
