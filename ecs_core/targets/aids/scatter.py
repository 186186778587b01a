"""Wu and Sugano's quality check: frames labelled contact should have gaze points close together."""

from dataclasses import dataclass

import numpy as np

from ecs_core.labels import FrameTable, Labels, Span, State
from ecs_core.labels.frames import segments
from ecs_core.targets.default import fixations, samples
from ecs_core.targets.geometry import density
from ecs_core.tracks import Bools, Floats, Track

LIMIT = 0.1
"""The score above which re-annotating is offered."""
_LEAST_CONTACT_MS = 1000
_TARGET_DEG = np.array([6.0, 8.0])
"""A target's radius in yaw and pitch, before the person's own noise is allowed for."""
_LEAST_SHARE, _LONG_SHARE, _LEAST_VISITS = 0.04, 0.2, 3
_SHORTEST_STRETCH_MS = 200


@dataclass(frozen=True)
class Scatter:
    """How well the labels of contact agree with the gaze."""

    score: float
    """The share of contact time whose gaze lies off its target."""
    spread_deg: float
    """The root mean square distance of the contact frames' gaze from their targets."""
    stretches: tuple[Span, ...]
    """Where it lies off the target, the longest and farthest first."""

    @property
    def too_scattered(self) -> bool:
        return self.score > LIMIT


def check(track: Track, frames: FrameTable, labels: Labels) -> Scatter | None:
    """`None` with under a second of contact in which the eyes are seen open.

    Targets are found from the labelled points themselves, so imported labels need none.
    """
    seen = samples.collect(track, frames)
    if seen is None:
        return None
    frame, states = track.frame[seen.rows], frames.states(labels)
    in_contact, away = states == State.CONTACT, states[frame] == State.AWAY
    if in_contact[frame].sum() * frames.step_ms < _LEAST_CONTACT_MS:
        return None
    fixed = fixations.find(seen)
    gaze_deg = fixed.spread_over(fixed.mean(seen.gaze_deg))
    radius_deg = np.hypot(_TARGET_DEG, 1.8 * fixed.noise.deviation_deg)

    values = frames.values(labels)[frame]
    offsets_deg = np.zeros_like(gaze_deg)
    for value in labels.contact_values:
        if (own := values == value).any():
            offsets_deg[own] = _off_target(gaze_deg, own, away, radius_deg)
    distance = np.linalg.norm(offsets_deg / radius_deg, axis=1)

    far = np.zeros(len(frames))
    far[track.frame] = (distance * (distance > 1))[seen.source] * track.visible
    return Scatter(
        score=float((distance[in_contact[frame]] > 1).mean()),
        spread_deg=float(np.sqrt((offsets_deg**2).sum() / in_contact[frame].sum())),
        stretches=_worst_first(frames, far * in_contact),
    )


def _off_target(gaze_deg: Floats, own: Bools, away: Bools, radius_deg: Floats) -> Floats:
    """The offsets of one value's points from the nearest spot that they gather on.

    One value may cover several partners. A further spot counts if the gaze returns to it or stays
    long, and is seldom labelled as looking away there, as it would be if labels were misplaced.
    """
    offsets, left = list[Floats](), own.copy()
    while (rest := gaze_deg[left]).size:
        centre = density.summit(density.blur(density.count(rest), radius_deg / 2))
        for _ in range(3):
            within = np.linalg.norm((rest - centre) / radius_deg, axis=1) < 1
            centre = rest[within].mean(axis=0) if within.any() else centre
        distance = np.linalg.norm((gaze_deg - centre) / radius_deg, axis=1)
        looks = left & (distance < 0.7)
        share, visits = looks.sum() / own.sum(), (looks[1:] & ~looks[:-1]).sum()
        if offsets and share < _LEAST_SHARE:
            break
        agreed = (away & (distance < 0.7)).sum() < looks.sum() / 3
        if not offsets or (agreed and (visits >= _LEAST_VISITS or share >= _LONG_SHARE)):
            offsets.append(gaze_deg[own] - centre)
        left &= distance >= 1
    closest = np.linalg.norm(np.array(offsets) / radius_deg, axis=2).argmin(axis=0)
    return np.array(offsets)[closest, np.arange(len(closest))]


def _worst_first(frames: FrameTable, far: Floats) -> tuple[Span, ...]:
    starts, ends = segments(far > 0)
    totals = np.add.reduceat(far, starts)
    found = (
        Span(int(frames.edges_ms[starts[run]]), int(frames.edges_ms[ends[run]]))
        for run in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    )
    return tuple(span for span in found if span.end_ms - span.start_ms >= _SHORTEST_STRETCH_MS)
