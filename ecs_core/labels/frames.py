"""The frame table: the one place where frames and times meet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_core.labels.intervals import NOT_VISIBLE, UNCERTAIN, Interval, Labels
from ecs_core.labels.spans import Span


class State(IntEnum):
    """What a frame's label means for contact."""

    AWAY = 0
    CONTACT = 1
    UNCERTAIN = 2
    NOT_VISIBLE = 3


def segments(values: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first index, and the one past the last, of each run of equal values."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    edges = np.concatenate([[0], changes, [len(values)]]) if len(values) else changes
    return edges[:-1], edges[1:]


@dataclass(frozen=True, eq=False)
class FrameTable:
    """When each of a video's n frames is on screen, counted from the first frame shown.

    A frame belongs to an interval when its midpoint is inside.
    """

    edges_us: NDArray[np.int64]
    """(n + 1,) rising from 0: each frame's start, then the last one's end."""

    @classmethod
    def regular(cls, fps: float, duration_ms: int) -> "FrameTable":
        """Even frames, for labels that come without a video: all whose midpoint is in time."""
        count = max(int(np.ceil(duration_ms * fps / 1000 - 0.5)), 0)
        return cls(np.rint(np.arange(count + 1) * 1e6 / fps).astype(np.int64))

    def __len__(self) -> int:
        return len(self.edges_us) - 1

    @cached_property
    def edges_ms(self) -> NDArray[np.int64]:
        """(n + 1,) the boundaries that labels take."""
        return (self.edges_us + 500) // 1000

    @cached_property
    def midpoints_ms(self) -> NDArray[np.float64]:
        """(n,)"""
        return (self.edges_us[:-1] + self.edges_us[1:]) / 2000

    @property
    def duration_ms(self) -> int:
        return int(self.edges_ms[-1])

    @cached_property
    def step_ms(self) -> float:
        """How long the typical frame lasts: for sizing filters, never for placing a frame."""
        return float(np.median(np.diff(self.edges_us))) / 1000

    def frame_at(self, time_ms: ArrayLike) -> NDArray[np.intp]:
        """The frame on screen at each time; the first or last for times outside the video."""
        return np.clip(np.searchsorted(self.edges_ms, time_ms, "right") - 1, 0, len(self) - 1)

    def frames_in(self, start_ms: int, end_ms: int) -> slice:
        """The frames of an interval."""
        return slice(*np.searchsorted(self.midpoints_ms, [start_ms, end_ms]).tolist())

    def rows(self, spans: Sequence[Interval] | Sequence[Span]) -> NDArray[np.intp]:
        """(n,) which of the sorted, separate spans each frame is in; -1 for none."""
        return self._fill(spans, np.arange(len(spans)), -1)

    def mask(self, spans: Sequence[Interval] | Sequence[Span]) -> NDArray[np.bool_]:
        """(n,) whether each frame is in one of the sorted, separate spans."""
        return self._fill(spans, np.ones(len(spans), bool), False)

    def values(self, labels: Labels) -> NDArray[np.str_]:
        """(n,) each frame's value; empty for looking away."""
        values = np.array([interval.value for interval in labels.intervals], str)
        return self._fill(labels.intervals, values, "")

    def states(self, labels: Labels) -> NDArray[np.int8]:
        """(n,) each frame's `State`. A target that does not count as contact is `AWAY`."""
        away, meaning = State.AWAY.value, dict.fromkeys(labels.contact_values, State.CONTACT.value)
        meaning |= {UNCERTAIN: State.UNCERTAIN.value, NOT_VISIBLE: State.NOT_VISIBLE.value}
        states = [meaning.get(interval.value, away) for interval in labels.intervals]
        return self._fill(labels.intervals, np.array(states, np.int8), away)

    def intervals(self, values: NDArray[np.str_] | Iterable[str]) -> tuple[Interval, ...]:
        """The inverse of `values`."""
        array = np.asarray(values)
        starts, ends = segments(array)
        rows = zip(
            self.edges_ms[starts].tolist(),
            self.edges_ms[ends].tolist(),
            array[starts].tolist(),
            strict=True,
        )
        return tuple(Interval(*row) for row in rows if row[2] and row[0] < row[1])

    def spans(self, mask: NDArray[np.bool_]) -> tuple[Span, ...]:
        """The inverse of `mask`."""
        return tuple(interval.span for interval in self.intervals(np.where(mask, "x", "")))

    def _fill(
        self, spans: Sequence[Interval] | Sequence[Span], values: NDArray[Any], gap: object
    ) -> NDArray[Any]:
        """(n,) each span's value in its frames, and `gap` in all others."""
        edges = [-np.inf, *[edge for span in spans for edge in span[:2]], np.inf]
        cuts = self.midpoints_ms.searchsorted(edges)
        parts = np.full(len(cuts) - 1, gap, values.dtype)
        parts[1::2] = values
        return parts.repeat(cuts[1:] - cuts[:-1])
