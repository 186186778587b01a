"""Which tracklets show the same individual. When in doubt they stay apart: merging is one click."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ecs_core.labels import FrameTable
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.video.picture import Pixels, Square
from ecs_core.video.seek import own_pictures

_VIEWS = 6
_EXAMPLES = 12
"""A group is compared by this many of its longest tracklets."""
_MOST_GROUPS = 100
"""Only those with the longest tracklets are looked for again, which bounds the work in a crowd."""
_LEAD = 0.03
_SCRAP_MS = 4000
"""A group this short may be too blurred or turned away to be recognised for sure."""
_RETURN_MS, _RETURN_FACES = 5000, 5
"""How soon, and within how many face widths, a face must reappear to count as returning."""


class View(NamedTuple):
    """A picture of a face."""

    rgb: Pixels
    points_px: Floats
    """(3, 2) the eyes and the nose."""


@dataclass(frozen=True)
class Recogniser:
    """Turns a view into a vector, and knows what a `likeness` of such vectors means."""

    describe: Callable[[View], Floats]
    same: float
    """From here on, two faces are one individual's."""
    plausible: float
    """Enough for a scrap of a few frames that appears near where a face was just lost."""


def clearest_rows(track: Track, count: int) -> list[int]:
    """The sharpest and most frontal row, eyes open, in each of `count` parts of a tracklet."""
    turned = np.hypot(track.head_deg[:, 0], track.head_deg[:, 1])
    merit = track.quality - turned / 60 + (track.lid_mm.min(axis=1) / 50).clip(0, 0.2)
    parts = np.array_split(np.arange(len(track)), min(count, len(track)))
    return [int(part[np.nan_to_num(merit[part], nan=-9).argmax()]) for part in parts]


def look(face_video: Path, track: Track, recogniser: Recogniser) -> Floats:
    """(k, d) a few views of a tracklet, described."""
    rows = []
    for row in clearest_rows(track, _VIEWS):
        rgb = own_pictures(face_video, row, 1)[0].rgb()
        to_crop = cv2.invertAffineTransform(Square(*track.crop_px[row]).matrix(len(rgb)))
        points = track.landmarks_px[row].reshape(3, 2, 2).mean(axis=1)
        view = View(rgb, points @ to_crop[:, :2].T + to_crop[:, 2])
        rows.append(recogniser.describe(view))
    return np.array(rows, np.float32)


def likeness(first: Floats, second: Floats) -> float:
    """1 − half the squared distance, the cosine of unit vectors, over the best quarter of pairs."""
    lengths = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1)
    pairs = np.sort(1 - lengths / 2 + first @ second.T, axis=None)
    return float(pairs[-max(len(pairs) // 4, 1) :].mean())


def group(
    tracks: Sequence[Track], looks: Sequence[Floats], frames: FrameTable, recogniser: Recogniser
) -> list[list[int]]:
    """The indices of each individual's tracklets. Faces in view together are never one's.

    Long tracklets found the groups, and each shorter one joins the group that it is most like.
    A face that returns within a shot to where one was just lost needs less likeness.
    """
    groups = _Groups(tracks, looks, frames)
    for index in np.argsort(-groups.lengths_ms, kind="stable").tolist():
        groups.found(index)
        groups.join_best(index, groups.largest(), recogniser.same)
    for number in reversed(list(groups.members)):
        groups.join_best(number, groups.largest(), recogniser.same)
    near = [groups.returning(index) for index in range(len(tracks))]
    count = 0
    while count != len(groups.members):
        count = len(groups.members)
        for number, members in reversed(list(groups.members.items())):
            scrap = groups.lengths_ms[members].sum() < _SCRAP_MS
            needed = recogniser.plausible if scrap else (recogniser.plausible + recogniser.same) / 2
            groups.join_best(number, (groups.of[i] for m in members for i in near[m]), needed)
    return list(groups.members.values())


class _Groups:
    """Tracklets on their way into groups, each numbered after its founder."""

    def __init__(self, tracks: Sequence[Track], looks: Sequence[Floats], frames: FrameTable):
        self._tracks, self._looks = tracks, looks
        self._starts_ms = frames.edges_ms[[track.frame[0] for track in tracks]]
        self._ends_ms = frames.edges_ms[[track.frame[-1] for track in tracks]]
        self.lengths_ms = self._ends_ms - self._starts_ms
        self.members: dict[int, list[int]] = {}
        self.of = np.full(len(tracks), -1)
        self._beside: dict[int, Ints] = {}

    def found(self, index: int) -> None:
        self.members[index], self.of[index] = [index], index
        together = (self._starts_ms < self._ends_ms[index]) & (
            self._ends_ms > self._starts_ms[index]
        )
        self._beside[index] = np.flatnonzero(together)

    def largest(self) -> list[int]:
        return list(islice(self.members, _MOST_GROUPS))

    def join_best(self, number: int, candidates: Iterable[int], needed: float) -> None:
        """Join the likest candidate, unless someone who is known to be another fits as well."""
        allowed = set(candidates) - self._rivals(number) - {number}
        alike = {other: self._likeness(number, other) for other in allowed}
        best = max(alike, key=alike.__getitem__, default=None)
        if best is None or alike[best] < needed:
            return
        for one, other in ((number, best), (best, number)):
            contenders = self._rivals(one) - self._rivals(other) - {one, other, -1}
            if any(self._likeness(rival, other) > alike[best] - _LEAD for rival in contenders):
                return
        kept, gone = sorted((number, best), key=lambda founder: -self.lengths_ms[founder])
        self.of[self.members[gone]] = kept
        self.members[kept] += self.members.pop(gone)
        self._beside[kept] = np.union1d(self._beside[kept], self._beside.pop(gone))

    def returning(self, index: int) -> list[int]:
        """The tracklets of one shot that end nearby just before this one starts, or vice versa."""
        own, found = self._tracks[index], []
        before, after = (
            self._starts_ms[index] - self._ends_ms,
            self._starts_ms - self._ends_ms[index],
        )
        for gaps_ms, a, b in ((before, 0, -1), (after, -1, 0)):
            reach_px = _RETURN_FACES * (own.box_px[a, 2] - own.box_px[a, 0])
            for other in np.flatnonzero((gaps_ms >= 0) & (gaps_ms < _RETURN_MS)).tolist():
                track = self._tracks[other]
                apart_px = math.dist(own.crop_px[a, :2], track.crop_px[b, :2])
                if own.shot[a] == track.shot[b] and apart_px < reach_px:
                    found.append(other)
        return found

    def _rivals(self, number: int) -> set[int]:
        """The groups that are on screen together with this one."""
        return set(self.of[self._beside[number]].tolist())

    def _likeness(self, first: int, second: int) -> float:
        pairs = product(self.members[first][:_EXAMPLES], self.members[second][:_EXAMPLES])
        return max(likeness(self._looks[a], self._looks[b]) for a, b in pairs)


def _appearance(view: View) -> Floats:
    """Which way the edges of a face video's face run, cell by cell, and then its hues."""
    small = cv2.resize(view.rgb, (48, 48), interpolation=cv2.INTER_AREA).astype(np.float32)
    y, x = np.mgrid[:48, :48]
    face = np.exp(-((((x - 23.5) / 14) ** 2 + ((y - 23) / 16) ** 2) ** 2))[..., None]
    in_frame = cv2.erode((small.max(axis=-1) > 3).astype(np.uint8), np.ones((5, 5)))
    light = cv2.GaussianBlur(np.log(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY) + 12), (0, 0), 0.6)
    slope = np.stack(np.gradient(light), axis=-1) * in_frame[..., None]
    steepness = np.linalg.norm(slope, axis=-1, keepdims=True)
    slope /= steepness + np.median(steepness[face > 0.5]) + 1e-6
    angles = np.arange(8) * np.pi / 4
    along = (slope @ [np.cos(angles), np.sin(angles)]).clip(0)
    edges = np.sqrt(cv2.GaussianBlur(along**3, (0, 0), 1.2))
    shape = ((edges - edges.mean(axis=-1, keepdims=True)) * face)[1::3, 1::3].ravel()
    hues = np.diff(np.log(small + 30), axis=-1) * face
    coarse = cv2.resize(hues, (6, 6), interpolation=cv2.INTER_AREA).ravel()
    return np.concatenate([shape / (np.linalg.norm(shape) + 1e-9), 2 * coarse])


APPEARANCE = Recogniser(_appearance, same=0.83, plausible=0.62)
"""Needs no weights. The likest two of the 15 people in the test clips reach about 0.75."""
