"""A hidden Markov model over fixations, whose states are the places that they rest on.

The gaze estimate's error changes slowly, so the size of a saccade is measured better than where
it lands. Each fixation is therefore judged given the place of the one before.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np

from ecs_core.targets.default.fixations import Fixations
from ecs_core.targets.default.samples import Samples
from ecs_core.tracks import Floats

_SACCADE_EVERY_MS = 400


class Evidence(NamedTuple):
    """The likelihood of each of m fixations, up to a factor of its own."""

    moved: Floats
    """(m, places, places) if a saccade led from one place to another, or within one."""
    stayed: Floats
    """(m, places) if the cut before it was only noise."""


def weigh(
    gaze_deg: Floats, samples: Samples, fixations: Fixations, centres: Floats, variances: Floats
) -> Evidence:
    """`centres` and `variances` (m, places, 2) say where fixations on each place rest."""
    gaps = samples.gaps[fixations.starts]
    level, level_variance = fixations.levels(gaze_deg)
    trust = variances / (variances + level_variance[:, None])
    rested = np.roll(centres + trust * (level[:, None] - centres), 1, axis=0)
    rested_variance = np.roll(trust * level_variance[:, None], 1, axis=0)

    # The first sample, less the error carried over, and the later ones each measure the level.
    noise, memory = fixations.noise.deviation_deg**2, fixations.noise.memory
    carried = (memory ** gaps[:, None])[:, None]
    first = gaze_deg[fixations.starts][:, None]
    landing = first - carried * (np.roll(gaze_deg[fixations.lasts], 1, axis=0)[:, None] - rested)
    fresh = noise * (1 - carried**2)
    precision = np.maximum(1 / level_variance - 1 / noise, 1e-6)[:, None]
    later = ((level / level_variance)[:, None] - first / noise) / precision

    def log_likelihood(seen: Floats, error: Floats, centre: Floats, variance: Floats) -> Floats:
        """Of the two measurements, when the level is drawn around the centre."""
        agreed = 1 / (1 / error + precision)
        mean = agreed * (seen / error + later * precision)
        agreement = log_normal(seen - later, error + 1 / precision)
        return agreement[:, :, None] + log_normal(
            mean[:, :, None] - centre, agreed[:, :, None] + variance
        )

    moved = log_likelihood(
        landing, fresh + carried**2 * rested_variance, centres[:, None], variances[:, None]
    )
    kept = np.maximum(1 - carried, 1e-6)
    stayed = log_likelihood(
        (landing - carried * rested) / kept,
        fresh / kept**2,
        rested[:, :, None],
        rested_variance[:, :, None],
    )[:, :, 0] - np.log(kept).sum(axis=-1)
    log_still = -gaps * samples.step_ms / _SACCADE_EVERY_MS
    moved += np.log(-np.expm1(log_still))[:, None, None]
    stayed += log_still[:, None]
    top = np.maximum(moved.max(axis=(1, 2)), stayed.max(axis=1))[:, None]
    return Evidence(np.exp(np.maximum(moved - top[:, None], -30)), np.exp(stayed - top))


def posterior(evidence: Evidence, transitions: Floats) -> tuple[Floats, Floats]:
    """Forward and backward: (m, places) probabilities, and the expected count of each saccade."""
    saccades = evidence.moved * transitions
    steps = saccades + evidence.stayed[:, None] * np.eye(len(transitions))
    before = _chain(steps)
    after = _chain(steps[::-1].transpose(0, 2, 1))[::-1]
    joint = np.einsum("mi,mij->mj", before, steps) * after
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, np.einsum("mi,mij,mj->ij", before / total, saccades, after)


def _chain(steps: Floats) -> Floats:
    """(m, places) the chances before each of (m, places, places) steps, from an even start.

    The steps are cut into √m blocks that advance together, so Python loops 3√m times, not m.
    """
    count, places, _ = steps.shape
    length = isqrt(count) + 1
    blocks = np.resize(steps, (-(-count // length), length, places, places))
    whole: Floats = np.eye(places)
    for step in range(length):
        whole = _scaled(whole @ blocks[:, step])
    chances = np.ones((len(blocks), length, 1, places))
    for block in range(1, len(blocks)):
        chances[block, 0] = _scaled(chances[block - 1, 0] @ whole[block - 1])
    for step in range(1, length):
        chances[:, step] = _scaled(chances[:, step - 1] @ blocks[:, step - 1])
    return chances.reshape(-1, places)[:count]


def _scaled(matrices: Floats) -> Floats:
    return matrices / matrices.sum(axis=(-2, -1), keepdims=True)


def log_normal(offset: Floats, variance: Floats) -> Floats:
    """Summed over yaw and pitch, without the constant."""
    terms = offset**2 / variance + np.log(variance)
    return -0.5 * (terms[..., 0] + terms[..., 1])
