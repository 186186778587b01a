"""Where one shot ends and the next begins, judged on glimpses: (18, 32) greyscale frames."""

from collections import deque
from statistics import median

import cv2
import numpy as np

from ecs_core.video.picture import Picture, Pixels

_MIN_CHANGE = 9.0
_UNRELATED = 0.85
"""A change this large against the picture's own contrast leaves a correlation under 0.65."""
_DISSOLVE_MS = 1200


def is_cut(before: Pixels, after: Pixels, usual: float) -> bool:
    """Whether two consecutive frames differ far more than the `usual` change before them."""
    return _change(before, after) > _MIN_CHANGE + usual * (1.5 if _unrelated(before, after) else 3)


class Cuts:
    """Tells a cut from movement by how sudden it is, and a dissolve by its blending."""

    def __init__(self, step_ms: float) -> None:
        self._first: Pixels | None = None
        self._recent: deque[Pixels] = deque(maxlen=round(_DISSOLVE_MS / max(step_ms, 4)) + 1)
        self._changes: deque[float] = deque(maxlen=6)

    @property
    def ends(self) -> Pixels:
        """(2, 18, 32) the first and the last glimpse."""
        return np.array([self._first, self._recent[-1]])

    @property
    def usual(self) -> float:
        """The recent change between frames, leaving out frames that only repeat."""
        if not self._changes:
            return _MIN_CHANGE
        moving = [amount for amount in self._changes if amount > 0.3]
        return max(median(moving), moving[-1] / 2) if moving else 0.0

    def begins_shot(self, picture: Picture) -> bool:
        """Whether this frame, which follows the last one given, begins a new shot."""
        grey = picture.grey((64, 36))
        now = cv2.resize(grey, (32, 18), interpolation=cv2.INTER_AREA).view(np.uint8)
        cut = False
        if self._first is None:
            self._first = now
        elif cut := is_cut(self._recent[-1], now, self.usual) or self._has_dissolved(now):
            self._changes.clear()
            self._recent.clear()
        else:
            self._changes.append(_change(self._recent[-1], now))
        self._recent.append(now)
        return cut

    def _has_dissolved(self, now: Pixels) -> bool:
        """Movement also leads to an unrelated picture, but not through a blend of the two."""
        old = self._recent[0]
        if not _unrelated(old, now) or min(_contrast(old), _contrast(now)) < _MIN_CHANGE:
            return False
        blend = cv2.addWeighted(old, 0.5, now, 0.5, 0).view(np.uint8)
        return min(_change(blend, between) for between in self._recent) < 0.2 * _change(old, now)


def _contrast(glimpse: Pixels) -> float:
    return float(cv2.meanStdDev(glimpse)[1][0, 0])


def _change(before: Pixels, after: Pixels) -> float:
    """In grey levels, apart from a change of exposure."""
    return float(cv2.meanStdDev(cv2.subtract(after, before, dtype=cv2.CV_16S))[1][0, 0])


def _unrelated(one: Pixels, other: Pixels) -> bool:
    return _change(one, other) > _UNRELATED * (_contrast(one) + _contrast(other)) / 2
