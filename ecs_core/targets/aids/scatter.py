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
_WELL_INSIDE = 0.5
"""In radii: a look-away this close to a target's centre is listed as missed contact."""
_SHORTEST_SHIFT_MS, _LONGEST_SHIFT_MS = 300, 5000
_LEAST_MENDED, _LEAST_MENDED_MS = 0.35, 1000
"""A shift in time is named if it removes this share of the disagreement, and this much of it."""
_LEAST_AWAY_MS = 2000
"""With less coded looking away than this, some shift may fit by luck."""


@dataclass(frozen=True)
class Scatter:
    """How well the labels of contact agree with the gaze."""

    score: float
    """The share of contact time whose gaze lies off its target."""
    spread_deg: float
    """The root mean square distance of the contact frames' gaze from their targets."""
    stretches: tuple[Span, ...]
    """Contact whose gaze lies off the target, and reviewed look-aways whose gaze rests on it.
    The longest and farthest come first."""
    late_ms: int
    """How much earlier all the labels would fit the gaze clearly better, or 0. Negative: later."""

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
    offsets_deg, to_any = np.zeros_like(gaze_deg), np.full(len(gaze_deg), np.inf)
    for value in labels.contact_values:
        if (own := values == value).any():
            off_deg = _off_target(gaze_deg, own, away, radius_deg)
            offsets_deg[own] = off_deg[own]
            to_any = np.minimum(to_any, np.linalg.norm(off_deg / radius_deg, axis=1))
    distance = np.linalg.norm(offsets_deg / radius_deg, axis=1)

    def by_frame(of_samples: Floats) -> Floats:
        spread = np.zeros(len(frames))
        spread[track.frame] = of_samples[seen.source] * track.visible
        return spread

    coded_away = (states == State.AWAY) & frames.mask(labels.reviewed)
    stray = by_frame(distance * (distance > 1)) * in_contact
    missed = by_frame(1.0 * (to_any < _WELL_INSIDE)) * coded_away
    missed[track.frame[seen.shut]] = 0
    on_target = by_frame(np.where(to_any < 1, 1.0, -1.0))
    return Scatter(
        score=float((distance[in_contact[frame]] > 1).mean()),
        spread_deg=float(np.sqrt((offsets_deg**2).sum() / in_contact[frame].sum())),
        stretches=_worst_first(frames, stray + missed),
        late_ms=_late_ms(1.0 * in_contact - coded_away, on_target, frames.step_ms),
    )


def _off_target(gaze_deg: Floats, own: Bools, away: Bools, radius_deg: Floats) -> Floats:
    """(n, 2) all points' offsets from the nearest spot that one value's points gather on.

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
            offsets.append(gaze_deg - centre)
        left &= distance >= 1
    closest = np.linalg.norm(np.array(offsets) / radius_deg, axis=2).argmin(axis=0)
    return np.array(offsets)[closest, np.arange(len(closest))]


def _late_ms(coded: Floats, measured: Floats, step_ms: float) -> int:
    """Both have 1 for each frame on a target, −1 for one off it, and 0 where that is unknown.

    Time before the first contact and after the last is left out, as a shift itself empties it.
    """
    first, last = np.flatnonzero(coded > 0)[[0, -1]]
    reach = min(round(_LONGEST_SHIFT_MS / step_ms), len(coded) // 4)
    coded = np.pad(coded[first : last + 1], (reach + first, reach + len(coded) - last - 1))
    if (coded < 0).sum() * step_ms < _LEAST_AWAY_MS:
        return 0
    both = np.maximum(np.correlate(np.abs(coded), np.abs(measured)), 1)
    wrong = (1 - np.correlate(coded, measured) / both) / 2
    late_ms, mended = round((int(wrong.argmin()) - reach) * step_ms), wrong[reach] - wrong.min()
    clear = mended >= max(_LEAST_MENDED * wrong[reach], _LEAST_MENDED_MS / step_ms / both[reach])
    return late_ms if clear and abs(late_ms) >= _SHORTEST_SHIFT_MS else 0


def _worst_first(frames: FrameTable, far: Floats) -> tuple[Span, ...]:
    starts, ends = segments(far > 0)
    totals = np.add.reduceat(far, starts)
    found = (
        Span(int(frames.edges_ms[starts[run]]), int(frames.edges_ms[ends[run]]))
        for run in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    )
    return tuple(span for span in found if span.end_ms - span.start_ms >= _SHORTEST_STRETCH_MS)
