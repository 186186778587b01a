"""The places where gaze dwells, and how likely each fixation is to rest on each."""

from dataclasses import dataclass

import numpy as np

from ecs_core.targets.default import markov
from ecs_core.targets.default.fixations import Fixations
from ecs_core.targets.default.samples import PROFILE_FROM_DEG, Samples, local_sums, nearest
from ecs_core.targets.geometry import density
from ecs_core.tracks import Floats

_SPREAD_DEG = np.array([1.8, 2.4])
"""How fixations scatter over a face, with the slow part of the estimate's error."""
_WIDENING = np.array([0.0, 0.8])
"""A place that is looked at all the time is seen in more postures, which scatter its pitch."""
_CLAIM_IN_ERRORS = 2.5
_CLAIM_DEG = np.array([8.0, 10.0])
"""No second place lies this close to one that is found."""
_LOOK_AWAY_DEG = 10.0
_ANYWHERE_DEG = 30.0
_LEAST_SHARE = 0.025
_MOST_PLACES = 7
_MOST_ROUNDS = 8
_SETTLED_DEG = 0.25
_HEAD_LAG_MS = 300
_DRIFT_REACH_MS = 8000
_DRIFT_INERTIA = 5.0
"""In fixations: with this many in reach, half of their mean error counts as drift."""
_POSE_INERTIA = 400.0
"""The same for the error that follows the head, in squared degrees of its turning."""
_FLEETING_MS, _FLEETING_DEG = 250, np.array([2.5, 3.3])
"""A fixation much briefer than this may be a spike of the estimate, and has this further error."""
_SHORTEST_MEETING_MS = 250
_SQUINT_DEG = np.array([4.0, 14.0])
"""The further error when the lids are wholly off their usual opening."""


@dataclass(frozen=True, eq=False)
class Model:
    """k places over m fixations.

    Its 2k + 1 states are the places, a wide one around each, and one for anywhere.
    """

    centres_deg: Floats
    """(k, 2)"""
    paths_deg: Floats
    """(m, k, 2) as in `Seed`."""
    variances: Floats
    """(k, 2) of the fixations on each place."""
    transitions: Floats
    """(states, states) where saccades lead."""
    gaze_deg: Floats
    """The samples' gaze, less its slow error."""


@dataclass(frozen=True, eq=False)
class Dwelling:
    """A fitted model, and what it makes of the fixations."""

    model: Model
    probability: Floats
    """(m, k) what is missing to 1 is the chance of resting on no place."""


@dataclass(frozen=True, eq=False)
class Seed:
    """A first guess at a place."""

    centre_deg: Floats
    path_deg: Floats
    """(m, 2) how far it has moved from there at each fixation, with the person it follows."""


def seeds(samples: Samples, fixations: Fixations) -> list[Seed]:
    """The peaks of dwell time, highest first: fixed ones, and ones that move with a person."""
    level = fixations.levels(samples.gaze_deg)[0]
    width, claim = np.hypot(_SPREAD_DEG, fixations.error_deg / 2), _claim_deg(fixations)
    paths = [np.zeros_like(level)]
    paths += [fixations.mean(p - p.mean(axis=0)) for p in samples.others_deg.values()]
    dwell, found = fixations.lengths / len(samples), list[Seed]()
    while len(found) < _MOST_PLACES:
        maps = [density.blur(density.count(level - path, dwell), width) for path in paths]
        # Following someone must explain clearly more than standing still does.
        best = np.argmax([cells.max() / (1.2 if i else 1) for i, cells in enumerate(maps)])
        centre = density.summit(maps[best])
        distance = np.linalg.norm((level - paths[best] - centre) / claim, axis=1)
        if dwell[distance < 0.7].sum() < _LEAST_SHARE:
            break
        if all(np.linalg.norm((seed.centre_deg - centre) / claim) > 1 for seed in found):
            found.append(Seed(centre, paths[best]))
        dwell = dwell * (distance >= 1)
    for path, person_id in zip(paths[1:], samples.others_deg, strict=True):
        # Someone in view needs no peak: a moment's look at them is enough.
        meets = samples.miss(person_id) < 1
        if meets.sum() * samples.step_ms >= _SHORTEST_MEETING_MS:
            centre = np.median((samples.gaze_deg - fixations.spread_over(path))[meets], axis=0)
            if all(np.linalg.norm((seed.centre_deg - centre) / claim) > 1 for seed in found):
                found.append(Seed(centre, path))
    return found


def fit(samples: Samples, fixations: Fixations, seeded: list[Seed]) -> Dwelling:
    """Refine the places, their spreads, the habits of moving and the estimate's slow error.

    A place that comes to lie on a larger one is given up.
    """
    k = len(seeded)
    model = Model(
        centres_deg=np.array([seed.centre_deg for seed in seeded]),
        paths_deg=np.stack([seed.path_deg for seed in seeded], axis=1),
        variances=_variances(np.eye(k)[0] * 0.7),
        transitions=_transitions(np.zeros((2 * k + 1, 2 * k + 1))),
        gaze_deg=samples.gaze_deg,
    )
    for round_ in range(_MOST_ROUNDS):
        before = model.gaze_deg
        model = _refined(samples, fixations, model, *_decode(samples, fixations, model))
        if round_ >= 2 and np.quantile(np.abs(model.gaze_deg - before), 0.98) < _SETTLED_DEG:
            break
    return Dwelling(model, _decode(samples, fixations, model)[0][:, : len(model.centres_deg)])


def _decode(samples: Samples, fixations: Fixations, model: Model) -> tuple[Floats, Floats]:
    """Each fixation's (m, states) probabilities, and the expected count of each kind of saccade."""
    at = model.centres_deg + model.paths_deg
    wide = np.array([*[_LOOK_AWAY_DEG] * at.shape[1], _ANYWHERE_DEG])[:, None] ** 2 * np.ones(2)
    evidence = markov.weigh(
        model.gaze_deg,
        samples,
        fixations,
        np.concatenate([at, at, at[:, :1]], axis=1),
        np.vstack([model.variances, wide]) + _doubt(samples, fixations)[:, None],
    )
    factors = _head_evidence(samples, fixations, model)
    evidence = markov.Evidence(evidence.moved * factors[:, None], evidence.stayed * factors)
    return markov.posterior(evidence, model.transitions)


def _head_evidence(samples: Samples, fixations: Fixations, model: Model) -> Floats:
    """(m, states) how well the head, which follows the gaze some of the way, agrees with each.

    It decides little unless the eyes are measured badly.
    """
    level, variance = fixations.levels(model.gaze_deg)
    later = nearest(samples.time_ms, samples.time_ms + _HEAD_LAG_MS)
    head, lengths = fixations.mean(samples.head_deg[later]), fixations.lengths
    head = head - np.average(head, axis=0, weights=lengths)
    usual = np.average(level, axis=0, weights=lengths)
    true_variance = np.maximum(lengths @ ((level - usual) ** 2 - variance), lengths.sum())
    share = np.clip(lengths @ (head * (level - usual)) / true_variance, 0, 0.7)
    at = model.centres_deg + model.paths_deg
    k = at.shape[1]
    elsewhere = head - share * (level - usual)
    unsure = share**2 * variance
    own = np.maximum(np.average(elsewhere**2 - unsure, axis=0, weights=lengths), 9)
    on_place = markov.log_normal(head[:, None] - share * (at - usual), own)
    odds = on_place - markov.log_normal(elsewhere, own + unsure)[:, None]
    weight = np.minimum(lengths * samples.step_ms / 1000, 1)[:, None]
    return np.column_stack([np.exp(weight * np.clip(odds, -4, 4)), np.ones((len(at), k + 1))])


def _doubt(samples: Samples, fixations: Fixations) -> Floats:
    """(m, 2) the further variance of squinting, fleeting and half-profile fixations."""
    squint = np.maximum(np.abs(fixations.mean(samples.openness) - 1) - 0.15, 0)
    fleeting = np.exp(-fixations.lengths * samples.step_ms / _FLEETING_MS)
    turned = np.abs(fixations.mean(samples.head_deg - samples.camera_deg)[:, 0])
    profile = 0.7 * np.maximum(turned - PROFILE_FROM_DEG, 0)
    return (
        (squint[:, None] * _SQUINT_DEG) ** 2
        + (fleeting[:, None] * _FLEETING_DEG) ** 2
        + profile[:, None] ** 2
    )


def _refined(
    samples: Samples, fixations: Fixations, model: Model, states: Floats, saccades: Floats
) -> Model:
    k = len(model.centres_deg)
    weights = states[:, :k] * np.minimum(fixations.lengths * samples.step_ms / 400, 2)[:, None]
    total = weights.sum(axis=0)[:, None]

    def centred(gaze_deg: Floats) -> tuple[Floats, Floats]:
        """The places' centres in this gaze, and each fixation's offset from each."""
        offsets = fixations.levels(gaze_deg)[0][:, None] - model.centres_deg - model.paths_deg
        shift = np.einsum("mk,mkd->kd", weights, offsets) / (total + 0.01)
        return model.centres_deg + shift, offsets - shift

    gaze = samples.gaze_deg - _slow_error(samples, fixations, weights, centred(samples.gaze_deg)[1])
    centres = centred(gaze)[0]
    kept: list[int] = []
    for place in np.argsort(-total[:, 0]).tolist():
        apart = np.linalg.norm((centres[kept] - centres[place]) / _claim_deg(fixations), axis=1)
        if (apart > 0.8).all():
            kept.append(place)
    live = [*kept, *(k + place for place in kept), 2 * k]
    return Model(
        centres_deg=centres[kept],
        paths_deg=model.paths_deg[:, kept],
        variances=_variances(fixations.lengths @ states[:, kept] / len(samples)),
        transitions=_transitions(saccades[np.ix_(live, live)]),
        gaze_deg=gaze,
    )


def _variances(shares: Floats) -> Floats:
    """(k, 2) of the fixations on places with these shares of the time."""
    return (_SPREAD_DEG * (1 + shares[:, None] * _WIDENING)) ** 2


def _claim_deg(fixations: Fixations) -> Floats:
    """(2,) no second place lies this close to one that is found."""
    return np.maximum(_CLAIM_DEG, _CLAIM_IN_ERRORS * fixations.error_deg)


def _transitions(saccades: Floats) -> Floats:
    """From the counted saccades, and a prior that most stay on or around one place."""
    k = len(saccades) // 2
    local = np.eye(k, 2 * k + 1) + np.eye(k, 2 * k + 1, k)
    counts = saccades + 2 * (np.vstack([local, local, np.zeros(2 * k + 1)]) + 1 / (2 * k + 1))
    return counts / counts.sum(axis=1, keepdims=True)


def _slow_error(samples: Samples, fixations: Fixations, weights: Floats, errors: Floats) -> Floats:
    """(n, 2) the error that follows the head's pose, plus the one that drifts.

    `errors` (m, k, 2) are each fixation's distance from each place, and `weights` (m, k) how much
    to believe them.
    """
    head = fixations.mean(samples.head_deg)
    usual = weights.T @ head / (weights.sum(axis=0)[:, None] + 1e-9)
    turned = head[:, None] - usual
    slope = np.einsum("mk,mkd,mkd->d", weights, turned, errors) / (
        np.einsum("mk,mkd->d", weights, turned**2) + _POSE_INERTIA
    )
    slope = np.clip(slope, -0.4, 0.4)
    left = np.einsum("mk,mkd->md", weights, errors - slope * turned)
    nearby = np.column_stack([left, weights.sum(axis=1)])
    time_ms, shot = fixations.mean(samples.time_ms), samples.shot[fixations.starts]
    sums = local_sums(nearby, time_ms, shot, _DRIFT_REACH_MS)
    sums += local_sums(nearby, time_ms, shot, _DRIFT_REACH_MS / 3)
    drift = sums[:, :2] / (sums[:, 2:] + 2 * _DRIFT_INERTIA)
    smooth = np.column_stack([np.interp(samples.time_ms, time_ms, axis) for axis in drift.T])
    return smooth + slope * (samples.head_deg - samples.head_deg.mean(axis=0))
