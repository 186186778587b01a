"""Simulated conversations with known labels: the source of every figure called simulated.

When the person is in contact is real: it comes from Wu and Sugano's annotated interviews. Where
they look, how they blink and what the measurement gets wrong are drawn from the seed.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from ecs_core.formats.tracklet_list import read_tracklet_list
from ecs_core.labels import FrameTable, Labels, Target
from ecs_core.labels.frames import segments
from ecs_core.tracks import Bools, Floats, Ints, Track

FPS = 25
SIZE_PX = (1280, 720)
_FOCAL_PX = SIZE_PX[0] / 2
_FACE_MM = np.array([0.0, -165, -40])
"""The face centre in the body's axes: x right, y down, the chest toward −z."""
_SHOULDERS_MM = np.array([[-185.0, -15, 0], [185, 0, 0]])
_LANDMARKS_MM = np.array(
    [[-45.0, -17, 8], [-16, -17, 2], [16, -17, 2], [45, -17, 8], [-17, 17, -5], [17, 17, -5]]
)


@dataclass(frozen=True, eq=False)
class Conversation:
    """One person over n frames."""

    track: Track
    frames: FrameTable
    truth: Labels
    true_deg: Floats
    """(n, 2) where they really look: yaw (right) and pitch (down) from the body's front."""
    blink: Bools
    """(n,)"""


def simulate(
    seed: int,
    *,
    noise_deg: float = 3.0,
    seconds: float = 120.0,
    pans: bool = False,
    cuts: bool = False,
    sequences: Sequence[Bools] | None = None,
) -> Conversation:
    """A conversation. One seed gives the same behaviour at any noise and with any camera work.

    `noise_deg` is the horizontal deviation of the fast noise. `sequences` say which frames are
    contact, and are by default the annotated ones under `ECS_TEST_DATA`.
    """
    timing, behaviour, measurement, filming = np.random.default_rng(seed).spawn(4)
    if sequences is None:
        sequences = annotated_sequences(Path(os.environ["ECS_TEST_DATA"]) / "voxceleb_ecs")
    n = round(seconds * FPS)
    target, true_deg = _looks(behaviour, _contact(timing, sequences, n))
    head_deg = 0.5 * _follow(true_deg, 0.4) + 3 * _wander(behaviour, n, 1.0)
    closure = _closure(behaviour, n)

    error = _wander(measurement, n, 0.3) + 0.3 * _wander(measurement, n, 30.0)
    error += measurement.uniform(-0.04, 0.04, 2) * head_deg
    seen_deg = true_deg + noise_deg * error * [1, 1.5]
    lid_mm = 9 * (1 - closure) * np.clip(1 - 0.012 * seen_deg[:, 1], 0.2, 1.2)
    seen_deg[:, 1] += 20 * closure

    frames = FrameTable.regular(FPS, n * 1000 // FPS)
    ids = [f"t{number + 1}" for number in range(target.max() + 1)]
    truth = Labels(
        frames.intervals(np.array([*ids, ""])[target]),
        tuple(Target(id_, f"partner {id_[1:]}") for id_ in ids),
    )
    track = _film(filming, seen_deg, head_deg, lid_mm, pans=pans, cuts=cuts)
    return Conversation(track, frames, truth, true_deg, closure > 0)


@cache
def annotated_sequences(folder: Path) -> list[Bools]:
    """For each annotated video, contact in its tracklets end to end, without uncertain frames."""
    paths = {path.stem.casefold(): path for path in folder.glob("*/*.txt")}
    tracklets = defaultdict(list)
    for row in read_tracklet_list(folder / "tracklets" / "test_tracklet_list.csv"):
        tracklets[paths[row.video]].append(np.arange(row.start_frame, row.end_frame))
    sequences = []
    for path, ranges in tracklets.items():
        time_s = (np.concatenate(ranges) + 0.5) / FPS
        contact, uncertain = np.zeros((2, len(time_s)), bool)
        for line in path.read_text().splitlines():
            tier, start_s, end_s = line.split()
            marked = uncertain if tier == "uncertain" else contact
            marked |= (float(start_s) <= time_s) & (time_s < float(end_s))
        sequences.append(contact[~uncertain])
    return [sequence for sequence in sequences if len(sequence)]


def invented_sequences(seed: int) -> list[Bools]:
    """A stand-in for tests, with the annotated medians: bouts of 1 s, look-aways of 0.68 s."""
    seconds = np.random.default_rng(seed).lognormal(np.log([1.0, 0.68]), 1.0, (2000, 2))
    return [np.repeat(np.tile([True, False], 2000), np.ceil(seconds * FPS).astype(int).ravel())]


def _contact(rng: Generator, sequences: Sequence[Bools], n: int) -> Bools:
    """n frames of one sequence, followed by others where it is too short."""
    parts: list[Bools] = []
    while n:
        sequence = sequences[int(rng.integers(len(sequences)))]
        start = rng.integers(max(len(sequence) - n, 0) + 1)
        parts.append(sequence[start : start + n])
        n -= len(parts[-1])
    return np.concatenate(parts)


def _looks(rng: Generator, contact: Bools) -> tuple[Ints, Floats]:
    """Each frame's target (−1 for none) and true gaze angles."""
    centres = _place_targets(rng)
    radii = rng.uniform(3, 8, len(centres)) / 2
    shares = np.sort(rng.dirichlet(np.full(len(centres), 3)))[::-1]
    has_notes = rng.random() < 0.5
    habit = _beside(rng, centres, 0, (45, 135) if has_notes else (0, 360))
    target, angles = np.full(len(contact), -1), np.empty((len(contact), 2))
    current = 0
    for start, end in zip(*segments(contact), strict=True):
        if contact[start]:
            if rng.random() < 0.5:
                current = rng.choice(len(centres), p=shares)
            target[start:end] = current
        habitual = rng.random() < 1 / 3
        while start < end:
            if contact[start]:
                spot = centres[current] + _offset(rng, radii[current] * np.sqrt(rng.random()))
            elif habitual:
                spot = habit + _offset(rng, rng.random())
            else:
                spot = _beside(rng, centres, current)
            stop = min(start + 4 + int(rng.gamma(2, 0.25 * FPS)), end)
            angles[start:stop], start = spot, stop
    return target, angles


def _place_targets(rng: Generator) -> Floats:
    """(1 to 3, 2) near eye level, each 15° to 50° from every other."""
    count = rng.integers(1, 4)
    while True:
        centres = rng.uniform([-30, -4], [30, 4], (count, 2))
        if all(15 <= np.linalg.norm(a - b) <= 50 for a, b in combinations(centres, 2)):
            return centres


def _beside(
    rng: Generator, centres: Floats, target: int, bearings_deg: tuple[int, int] = (0, 360)
) -> Floats:
    """A spot 5° to 25° from one target and at least 5° from the others."""
    while True:
        spot = centres[target] + _offset(rng, rng.uniform(5, 25), bearings_deg)
        if np.linalg.norm(centres - spot, axis=1).min() >= 5:
            return spot


def _offset(rng: Generator, length: float, bearings_deg: tuple[int, int] = (0, 360)) -> Floats:
    bearing = np.radians(rng.uniform(*bearings_deg))
    return length * np.array([np.cos(bearing), np.sin(bearing)])


def _closure(rng: Generator, n: int) -> Floats:
    """(n,) how far blinks have closed the lids, from 0 to 1."""
    closure = np.zeros(n + 7)
    count = round(rng.uniform(15, 25) * n / FPS / 60)
    waits = rng.gamma(2, size=count + 1).cumsum()
    for start in (n * waits[:-1] / waits[-1]).astype(int):
        length = rng.integers(3, 8)
        shape = np.sin(np.pi * np.arange(1, length + 1) / (length + 1))
        closure[start : start + length] = rng.uniform(0.7, 0.95) * shape
    return closure[:n]


def _wander(rng: Generator, n: int, tau_s: float, columns: int = 2) -> Floats:
    """(n, columns) noise of deviation 1 whose correlation falls to 1/e in `tau_s`."""
    keep = np.exp(-1 / (tau_s * FPS))
    steps = rng.normal(size=(n, columns))
    steps[1:] *= np.sqrt(1 - keep**2)
    return lfilter([1], [1, -keep], steps, axis=0)


def _follow(values: Floats, tau_s: float) -> Floats:
    """The values with a lag."""
    keep = np.exp(-1 / (tau_s * FPS))
    return values[0] + lfilter([1 - keep], [1, -keep], values - values[0], axis=0)


def _turn(angles_deg: Floats) -> Rotation:
    """The rotations that take −z to the given yaw (right) and pitch (down)."""
    return Rotation.from_euler("YX", angles_deg * [-1, 1], degrees=True)


def _project(points_mm: Floats) -> Floats:
    return _FOCAL_PX * points_mm[..., :2] / points_mm[..., 2:] + np.divide(SIZE_PX, 2)


def _shots(rng: Generator, n: int) -> Ints:
    """(n,) shots of at least 4 s, and 13 s on average like the annotated tracklets."""
    lengths = (FPS * (4 + rng.exponential(9, n // (4 * FPS) + 1))).astype(int)
    return np.repeat(np.arange(len(lengths)), lengths)[:n]


def _film(
    rng: Generator, gaze_deg: Floats, head_deg: Floats, lid_mm: Floats, *, pans: bool, cuts: bool
) -> Track:
    """What perception would measure. Cuts go between three cameras up to 25° from the front."""
    n, forward = len(gaze_deg), np.array([0.0, 0, -1])
    shot = _shots(rng, n) * cuts
    camera = rng.integers(1, 3, n).cumsum()[shot] % 3
    facing_deg = rng.uniform([-25, -3], [25, 3], (3, 2))[camera]
    place_mm = rng.uniform([-200, 100, 800], [200, 200, 1400], (3, 3))[camera]
    sway_mm = 10 * _follow(_wander(rng, n, 5.0, 3), 1.0)
    pan_deg = pans * _follow(_wander(rng, n, 8.0), 2.0) * [8, 2]

    pan = _turn(-pan_deg)
    body = pan * _turn(facing_deg)
    neck_mm = pan.apply(place_mm + sway_mm)
    origin_mm = neck_mm + body.apply(_FACE_MM)
    head = body * _turn(head_deg)
    gaze = (body * _turn(gaze_deg)).apply(forward)

    x, y, z = origin_mm.T
    to_camera = _turn(-np.degrees(np.c_[np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]))
    head_seen = to_camera.inv() * head
    iris_mm = (
        12 * to_camera.inv().apply(gaze)[:, :2] - np.array([6, 2]) * head_seen.apply(forward)[:, :2]
    )
    head_seen_deg = head_seen.as_euler("YXZ", degrees=True) * [-1, 1, 1]
    landmarks_px = _project(np.stack([origin_mm + head.apply(p) for p in _LANDMARKS_MM], axis=1))
    shoulders_px = _project(np.stack([neck_mm + body.apply(p) for p in _SHOULDERS_MM], axis=1))
    centre_px, half_px = _project(origin_mm), (85 * _FOCAL_PX / z)[:, None]
    return Track(
        size_px=SIZE_PX,
        frame=np.arange(n),
        tracklet=shot,
        shot=shot,
        box_px=np.c_[centre_px - half_px, centre_px + half_px],
        crop_px=np.c_[centre_px, 3 * half_px, head_seen_deg[:, 2]],
        landmarks_px=landmarks_px + rng.normal(0, 0.3, (n, 6, 2)),
        head_deg=head_seen_deg + rng.normal(0, 0.5, (n, 3)),
        origin_mm=origin_mm,
        gaze=gaze,
        iris_mm=np.stack([iris_mm, iris_mm], axis=1),
        lid_mm=np.abs(lid_mm[:, None] + rng.normal(0, 0.25, (n, 2))),
        shoulders_px=shoulders_px + 2 * _wander(rng, n, 0.3, 4).reshape(n, 2, 2),
        quality=np.clip(1 - (head_seen_deg[:, 0] / 90) ** 2, 0.5, 1),
    )
