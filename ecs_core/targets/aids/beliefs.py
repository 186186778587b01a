"""How likely each frame is contact, given the gaze and the stretches that a coder has reviewed.

The default method has already decoded, in time, which place each fixation rests on. Reviewed
fixations teach two things on top of that: which of the places are contact, and where around them
this coder draws the line. Only what they change is added to the belief that the labels began
with, so that with nothing reviewed every label stands.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecs_core.labels import FrameTable, Labels, State
from ecs_core.labels.frames import segments
from ecs_core.targets.default import fixations, places, samples
from ecs_core.targets.default.fixations import Fixations
from ecs_core.targets.default.samples import Samples
from ecs_core.targets.discovery import Discovery, Other
from ecs_core.tracks import Bools, Floats, Ints, Track

_SLIP = 0.03
"""The chance that a fixation's label has nothing to do with its place."""
_UNRATED = 0.85
"""The trust in a label that no run has given a confidence for."""
_WHOLE_LOOK_MS = 300
"""A reviewed fixation counts in full from this length on."""
_REACH_DEG = np.array([4.0, 5.0])
"""How far from a corrected fixation the correction is felt, without noise."""
_REACH_LIDS = 0.3
_BEND = 1.0
"""The deviation, in log odds, expected between a coder's line and the method's."""
_WAVES = 96
_LEAST_SHARE = 0.03
_HANDY_MS = 800
_SETTLED = 0.02
"""Under `_SLIP`, so that one look at every large place is shown, however sure the run is."""


@dataclass(frozen=True, eq=False)
class Looks:
    """A person's m fixations and k places. It depends on no labels."""

    samples: Samples
    fixations: Fixations
    on_place: Floats
    """(m, k) how likely each fixation is to rest on each place."""
    sample_frame: Ints
    """(samples,)"""
    frame: Ints
    """The frames with open or blinking eyes..."""
    fixation: Ints
    """...and the fixation that speaks for each."""

    @property
    def lengths_ms(self) -> Floats:
        """(m,)"""
        return self.fixations.lengths * self.samples.step_ms

    def per_fixation(self, of_frames: Floats | Bools) -> Floats:
        """(m,) the mean of a value that is given for each frame of the video."""
        return self.fixations.mean(of_frames[self.sample_frame].astype(np.float64))


@dataclass(frozen=True, eq=False)
class Beliefs:
    """For each frame of the video."""

    wrong: Floats
    """The chance that contact should be looking away, or the reverse; 0 for other labels."""
    taught: Floats
    """How much of that chance the reviewed stretches added."""
    at_edge: Bools
    """Whether it is unclear which place the gaze rests on."""
    telling: Bools
    """One clear look at each place of which it is not yet known whether it is contact."""


def study(track: Track, frames: FrameTable, others: Sequence[Other] = ()) -> Looks | None:
    """`None` where the eyes are never seen open."""
    seen = samples.collect(track, frames, others)
    if seen is None:
        return None
    fixed = fixations.find(seen)
    on_place: Floats = np.zeros((len(fixed.starts), 0))
    if seeds := places.seeds(seen, fixed):
        on_place = places.fit(seen, fixed, seeds).probability
    awake = track.visible & ~seen.shut
    fixation = np.repeat(np.arange(len(on_place)), fixed.lengths)[seen.source[awake]]
    return Looks(seen, fixed, on_place, track.frame[seen.rows], track.frame[awake], fixation)


def believe(
    looks: Looks | None, frames: FrameTable, labels: Labels, run: Discovery | None = None
) -> Beliefs:
    """The run's confidence is used for the frames that still have its label."""
    states = frames.states(labels)
    contact, judged = states == State.CONTACT, states <= State.CONTACT
    rated = np.full(len(frames), np.nan)
    if run:
        rated = np.where(frames.states(run.labels) == states, run.confidence, rated)
    right, shift = np.nan_to_num(rated, nan=1), np.zeros(len(frames))
    at_edge, telling = np.zeros((2, len(frames)), bool)
    if looks:
        reviewed = frames.mask(labels.reviewed)
        trust = np.nan_to_num(rated, nan=_UNRATED)
        prior = _prior(looks, np.where(contact, trust, 1 - trust), reviewed)
        counts, after = _learn(looks, prior, contact, reviewed & judged)
        before = _contact_odds(looks.on_place, prior)
        side = np.where(contact[looks.frame], 1, -1)
        by_gaze, by_run = _chance(side * before[looks.fixation]), rated[looks.frame]
        right[looks.frame] = np.where(np.isnan(by_run), by_gaze, (by_gaze + by_run) / 2).clip(0.55)
        shift[looks.frame] = side * (after - before)[looks.fixation]
        at_edge[looks.frame] = (np.abs(looks.on_place - 0.5) < 0.4).any(axis=1)[looks.fixation]
        telling[looks.frame] = _telling(looks, counts, reviewed)[looks.fixation]
    wrong = judged * _chance(-_log_odds(right) - shift)
    return Beliefs(wrong, np.maximum(wrong - judged * (1 - right), 0), at_edge, telling)


def _prior(looks: Looks, guess: Floats, reviewed: Bools) -> Floats:
    """(k,) the chance that each place is contact, by the unreviewed labels of clear looks at it."""
    time = looks.fixations.lengths * (1.001 - looks.per_fixation(reviewed))
    weights = looks.on_place**4 * time[:, None] + 1e-12
    return (looks.per_fixation(guess) @ weights / weights.sum(axis=0)).clip(_SLIP, 1 - _SLIP)


def _learn(looks: Looks, prior: Floats, contact: Bools, reviewed: Bools) -> tuple[Floats, Floats]:
    """(k,) the chance that each place is contact, and (m,) each fixation's log odds of contact."""
    share = looks.per_fixation(reviewed)
    known = np.flatnonzero(share)
    answer = looks.per_fixation(reviewed & contact)[known] / share[known]
    weight = np.minimum(share * looks.lengths_ms / _WHOLE_LOOK_MS, 1)[known]
    counts = _which_count(looks.on_place[known], prior, answer, weight)
    by_place, waves = _contact_odds(looks.on_place, counts), _waves(looks)
    return counts, by_place + waves @ _bend(waves[known], by_place[known], answer, weight)


def _telling(looks: Looks, counts: Floats, reviewed: Bools) -> Bools:
    """(m,) the fixations of one clear, unreviewed visit to each large place that is in doubt."""
    lengths_ms, unreviewed = looks.lengths_ms, looks.per_fixation(reviewed) == 0
    large = lengths_ms @ looks.on_place >= _LEAST_SHARE * lengths_ms.sum()
    telling = np.zeros(len(lengths_ms), bool)
    for on_place in looks.on_place.T[large & (np.minimum(counts, 1 - counts) > _SETTLED)]:
        starts, ends = segments((on_place > 0.5) & unreviewed)
        visit_ms = np.add.reduceat(lengths_ms, starts)
        clarity = np.add.reduceat(lengths_ms * on_place * unreviewed, starts) / visit_ms
        awkward = np.abs(np.log(visit_ms / _HANDY_MS))
        best = np.argmax((clarity > 0.7) * 10 + clarity - 0.1 * awkward)
        if clarity[best] > 0.7:
            time_ms = lengths_ms[starts[best] : ends[best]].cumsum()
            telling[starts[best] : ends[best]][: np.searchsorted(time_ms, 3 * _HANDY_MS) + 1] = True
    return telling


def _contact_odds(on_place: Floats, counts: Floats) -> Floats:
    """Log odds of contact, from the chance that each place counts as contact."""
    return _log_odds(_SLIP / 2 + (1 - _SLIP) * on_place @ counts)


def _which_count(on_place: Floats, prior: Floats, answer: Floats, weight: Floats) -> Floats:
    """(k,) the chance that each place is contact, judged in turn while the others are held."""
    counts = prior.copy()
    for place in np.tile(np.arange(len(prior)), 3):
        fits = []
        for counts[place] in (1, 0):
            odds = _contact_odds(on_place, counts)
            fits.append(weight @ (answer * odds - np.logaddexp(0, odds)))
        counts[place] = _chance(_log_odds(prior[place]) + fits[0] - fits[1])
    return counts


def _waves(looks: Looks) -> Floats:
    """(m, features) fixed random waves: their sums are smooth functions of gaze and lids."""
    fixed = looks.fixations
    reach_deg = np.hypot(_REACH_DEG, fixed.noise.deviation_deg)
    where = np.column_stack(
        [
            fixed.mean(looks.samples.gaze_deg) / reach_deg,
            fixed.mean(looks.samples.openness) / _REACH_LIDS,
        ]
    )
    phases = (where @ np.random.default_rng(0).normal(size=(3, _WAVES))).astype(np.float32)
    return np.column_stack([np.cos(phases), np.sin(phases)]) * (_BEND / np.sqrt(_WAVES))


def _bend(waves: Floats, offset: Floats, answer: Floats, weight: Floats) -> Floats:
    """The waves' weights, by logistic regression with a unit normal prior."""
    weights = np.zeros(waves.shape[1])
    # With the curvature at its upper bound, no step can overshoot.
    inverse = np.linalg.inv((waves.T * weight / 4) @ waves + np.eye(len(weights)))
    for _ in range(30):
        error = answer - _chance(offset + waves @ weights)
        weights += inverse @ ((weight * error) @ waves - weights)
    return weights


def _log_odds(chance: Floats) -> Floats:
    chance = np.clip(chance, 0.005, 0.995)
    return np.log(chance / (1 - chance))


def _chance(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2
