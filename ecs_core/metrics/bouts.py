"""What researchers report of a behaviour: its share of time and its bouts."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from ecs_core.labels import FrameTable, Span
from ecs_core.labels.frames import segments
from ecs_core.tracks import Bools


class Stretches(NamedTuple):
    """When something holds, in a form that is quick to cut into thousands of windows."""

    starts_ms: list[int]
    ends_ms: list[int]

    @classmethod
    def of(cls, mask: Bools, frames: FrameTable) -> "Stretches":
        starts, ends = segments(mask)
        held = mask[starts]
        return cls(frames.edges_ms[starts[held]].tolist(), frames.edges_ms[ends[held]].tolist())

    def within(self, window: Span) -> "Stretches":
        start_ms, end_ms = window
        rows = slice(bisect_right(self.ends_ms, start_ms), bisect_left(self.starts_ms, end_ms))
        starts_ms, ends_ms = self.starts_ms[rows], self.ends_ms[rows]
        if not starts_ms or start_ms == end_ms:
            return Stretches([], [])
        starts_ms[0], ends_ms[-1] = max(starts_ms[0], start_ms), min(ends_ms[-1], end_ms)
        return Stretches(starts_ms, ends_ms)

    def total_ms(self, windows: Sequence[Span]) -> int:
        return sum(sum(ends) - sum(starts) for starts, ends in map(self.within, windows))


class Bouts(NamedTuple):
    """`None` is undefined: nothing was visible, or there was no bout."""

    visible_s: float
    looking_s: float
    share_pct: float | None
    """Of the visible time; so is the rate."""
    bouts: int
    rate_per_min: float | None
    mean_s: float | None
    median_s: float | None
    latency_s: float | None
    """From a window's start to its first bout, averaged over the windows that have one."""


def bouts(looking: Stretches, visible_ms: int, windows: Sequence[Span]) -> Bouts:
    """Over windows in which `visible_ms` could be judged. A bout ends with its window."""
    lengths_ms: list[int] = []
    latencies_ms: list[int] = []
    for window in windows:
        starts_ms, ends_ms = looking.within(window)
        lengths_ms += [end - start for start, end in zip(starts_ms, ends_ms, strict=True)]
        latencies_ms += [start - window.start_ms for start in starts_ms[:1]]
    return Bouts(
        visible_s=visible_ms / 1000,
        looking_s=sum(lengths_ms) / 1000,
        share_pct=100 * sum(lengths_ms) / visible_ms if visible_ms else None,
        bouts=len(lengths_ms),
        rate_per_min=60_000 * len(lengths_ms) / visible_ms if visible_ms else None,
        mean_s=fmean(lengths_ms) / 1000 if lengths_ms else None,
        median_s=median(lengths_ms) / 1000 if lengths_ms else None,
        latency_s=fmean(latencies_ms) / 1000 if latencies_ms else None,
    )
