"""The frames in which gaze can be read, with everything that the default method asks of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecs_core.labels import FrameTable
from ecs_core.labels.frames import segments
from ecs_core.targets import blinks
from ecs_core.targets.discovery import Other
from ecs_core.targets.geometry.body import angles_deg, steady
from ecs_core.tracks import Bools, Floats, Ints, Track

PROFILE_FROM_DEG = 35
"""The head's yaw from which the eyes are measured badly."""
_LEAST_TOGETHER_MS = 1000
_STEADY_MS = 300


@dataclass(frozen=True, eq=False)
class Samples:
    """n rows of a track with open eyes. Angles are (n, 2) yaw and pitch in the body frame."""

    rows: Ints
    source: Ints
    """For each of the track's rows the closest sample, so that a blink takes its neighbours'."""
    shut: Bools
    """For each of the track's rows, whether the eyes stay closed."""
    time_ms: Floats
    step_ms: float
    shot: Ints
    gaps: Floats
    """Frames since the sample before; infinite at the start of a tracklet."""
    gaze_deg: Floats
    head_deg: Floats
    camera_deg: Floats
    openness: Floats
    others_deg: dict[int, Floats]
    """Where each other person's face is, by their id. While they are out of view they stay put."""

    def __len__(self) -> int:
        return len(self.rows)

    def miss(self, person_id: int) -> Floats:
        """(n,) how far the gaze passes another person's face; under 1 it meets it.

        Far from the camera the estimate falls short of the true angle by up to a half, and in
        profile it may even fall short of the head's.
        """
        aside, looked, turned = (
            (angles - self.camera_deg)[:, 0]
            for angles in (self.others_deg[person_id], self.gaze_deg, self.head_deg)
        )
        short = (np.abs(turned) > PROFILE_FROM_DEG) & (looked * turned > turned**2 / 2)
        looked = np.where(short, turned, looked)
        across = np.maximum(np.abs(looked - 0.8 * aside) - 0.3 * np.abs(aside), 0)
        below = (self.gaze_deg - self.others_deg[person_id])[:, 1]
        return np.hypot(across / 7, below / (10 + 0.2 * np.abs(aside)))


def collect(track: Track, frames: FrameTable, others: Sequence[Other] = ()) -> Samples | None:
    """`None` where the eyes are never seen open."""
    shut = blinks.closed(track, frames)
    rows = np.flatnonzero(track.visible & ~shut & ~blinks.blinks(track, frames))
    if not len(rows):
        return None
    body = steady(track)
    time_ms = frames.midpoints_ms[track.frame]
    gaps = np.diff(track.frame[rows], prepend=-np.inf)
    gaps[segments(track.tracklet[rows])[0]] = np.inf
    camera_deg = angles_deg(body.directions(-track.origin_mm))[rows]
    others_deg = {}
    for other in others:
        _, mine, theirs = np.intersect1d(track.frame, other.track.frame, True, return_indices=True)
        if len(mine) * frames.step_ms >= _LEAST_TOGETHER_MS:
            toward = np.zeros((len(track), 3))
            toward[mine] = other.track.origin_mm[theirs] - track.origin_mm[mine]
            in_body = body.directions(toward)[mine]
            sums = local_sums(in_body, time_ms[mine], track.shot[mine], _STEADY_MS)
            others_deg[other.person_id] = angles_deg(sums)[nearest(time_ms[mine], time_ms[rows])]
    return Samples(
        rows=rows,
        source=nearest(track.frame[rows], track.frame),
        shut=shut,
        time_ms=time_ms[rows],
        step_ms=frames.step_ms,
        shot=track.shot[rows],
        gaps=gaps,
        gaze_deg=angles_deg(body.directions(track.gaze))[rows],
        head_deg=track.head_deg[rows, :2] + camera_deg,
        camera_deg=camera_deg,
        openness=blinks.openness(track)[rows],
        others_deg=others_deg,
    )


def nearest(known: Floats | Ints, wanted: Floats | Ints) -> Ints:
    """For each wanted value, the index of the closest among the rising known ones."""
    return np.searchsorted((known[1:] + known[:-1]) / 2, wanted)


def local_sums(values: Floats, time_ms: Floats, shot: Ints, reach_ms: float) -> Floats:
    """For each of (n, k) values, the sum of those within reach of it in its shot."""
    clock = time_ms + shot * 2.0 * reach_ms
    sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    first, last = np.searchsorted(clock, [clock - reach_ms, clock + reach_ms])
    return sums[last] - sums[first]
