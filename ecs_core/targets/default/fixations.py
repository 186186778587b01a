"""Cutting gaze into fixations at its saccades, and measuring its noise."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_core.targets.default.samples import Samples
from ecs_core.tracks import Bools, Floats, Ints

_SMALLEST_SACCADE_DEG = 1.5
_SUDDEN = 5
_SMALLEST_SLIDE_DEG = 3.0
_LEAST_NOISE_DEG = 0.3
_LONGEST_MEMORY_MS = 400
_SLOW_LAG_MS = 160


@dataclass(frozen=True, eq=False)
class Noise:
    """The error within a fixation, as a first-order autoregression in yaw and in pitch."""

    deviation_deg: Floats
    """(2,)"""
    memory: Floats
    """(2,) the correlation of one frame's error with the next one's."""


@dataclass(frozen=True, eq=False)
class Fixations:
    """m runs of samples that together hold all of them."""

    starts: Ints
    lengths: Ints
    noise: Noise

    @cached_property
    def lasts(self) -> Ints:
        return self.starts + self.lengths - 1

    @property
    def error_deg(self) -> Floats:
        """(2,) how far off the level of the typical sample's fixation is."""
        return np.sqrt(np.average(self._variances, axis=0, weights=self.lengths))

    @cached_property
    def _weights(self) -> Floats:
        return (1 - self.noise.memory) * self.lengths[:, None] + 2 * self.noise.memory

    @property
    def _variances(self) -> Floats:
        return self.noise.deviation_deg**2 * (1 + self.noise.memory) / self._weights

    def mean(self, values: Floats) -> Floats:
        """(m, ...) from the samples' (n, ...)."""
        return (np.add.reduceat(values, self.starts).T / self.lengths).T

    def spread_over(self, values: NDArray[Any]) -> NDArray[Any]:
        """(n, ...) from the fixations' (m, ...)."""
        return np.repeat(values, self.lengths, axis=0)

    def levels(self, gaze_deg: Floats) -> tuple[Floats, Floats]:
        """(m, 2) where each fixation rests, by generalised least squares, and the variance."""
        memory = self.noise.memory
        ends = gaze_deg[self.starts] + gaze_deg[self.lasts]
        sums = (1 - memory) * np.add.reduceat(gaze_deg, self.starts) + memory * ends
        return sums / self._weights, self._variances


def find(samples: Samples) -> Fixations:
    """Cut at every gap, sudden step and slide.

    Too many cuts do no harm, since the labelling joins fixations; a missed one costs a glance.
    """
    gaze_deg, follows = samples.gaze_deg, samples.gaps == 1
    steps = np.diff(gaze_deg, axis=0, prepend=gaze_deg[:1])
    surprise = ((steps / _deviation(steps[follows])) ** 2).sum(axis=1)
    cut = ~follows | (surprise > _SUDDEN) & (np.linalg.norm(steps, axis=1) > _SMALLEST_SACCADE_DEG)
    noise = _noise(gaze_deg, follows & ~(cut & (surprise > 12)), samples.step_ms)
    while len(slides := _slides(gaze_deg, np.flatnonzero(cut), noise)):
        cut[slides] = True
    starts = np.flatnonzero(cut)
    return Fixations(starts, np.diff(starts, append=len(cut)), noise)


def _deviation(changes: Floats) -> Floats:
    """(2,) the deviation of the small ones among (n, 2) changes; the large ones are saccades."""
    if not len(changes):
        return np.full(2, _LEAST_NOISE_DEG)
    deviation = np.quantile(np.abs(changes), 0.5, axis=0) / 0.6745 + 1e-3
    small = ((changes / deviation) ** 2).sum(axis=1) < 9
    return np.median(np.abs(changes[small] if small.any() else changes), axis=0) / 0.665 + 1e-3


def _noise(gaze_deg: Floats, follows: Bools, step_ms: float) -> Noise:
    """Fit the growth of the change from one frame to a few."""
    lag = max(round(_SLOW_LAG_MS / step_ms), 2)
    run = follows.cumsum()
    quick = _deviation(np.diff(gaze_deg, axis=0)[follows[1:]])
    slow = _deviation((gaze_deg[lag:] - gaze_deg[:-lag])[run[lag:] - run[:-lag] == lag])
    memories = np.linspace(0, np.exp(-step_ms / _LONGEST_MEMORY_MS), 100)
    memory = np.interp((slow / quick) ** 2, (1 - memories**lag) / (1 - memories), memories)
    deviation = np.maximum(quick / np.sqrt(2 * (1 - memory)), slow / np.sqrt(2 * (1 - memory**lag)))
    return Noise(np.maximum(deviation, _LEAST_NOISE_DEG), memory)


def _slides(gaze_deg: Floats, starts: Ints, noise: Noise) -> Ints:
    """The best place to cut each run whose level moves without a sudden step."""
    lengths = np.diff(starts, append=len(gaze_deg))
    first, length = np.repeat(starts, lengths), np.repeat(lengths, lengths)[:, None]
    sums = np.vstack([np.zeros(2), gaze_deg.cumsum(axis=0)])
    left = np.arange(len(gaze_deg))[:, None] - first[:, None]
    before = (sums[:-1] - sums[first]) / np.maximum(left, 1)
    change = (sums[first + length[:, 0]] - sums[:-1]) / (length - left) - before
    span = (1 + noise.memory) / (1 - noise.memory)
    variance = noise.deviation_deg**2 * span * (1 / (left + span) + 1 / (length - left + span))
    real = (left[:, 0] > 0) & (np.linalg.norm(change, axis=1) > _SMALLEST_SLIDE_DEG)
    real &= (change**2 / variance).sum(axis=1) > 8
    gain = real * (change**2).sum(axis=1) * (left * (length - left))[:, 0]
    return np.flatnonzero(real & (gain == np.repeat(np.maximum.reduceat(gain, starts), lengths)))
