"""The per-frame numbers that perception measures and everything after it reads."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_core.files import atomic

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Track:
    """One face over n frames: a tracklet, or all of a person's tracklets in time order.

    Pixels are those of the frame as shown: upright, square, `size_px` large. Camera axes are x
    right, y down, z into the scene, with a focal length of half the frame's width. Pairs are
    ordered as in the image, left first. Frames with no face have no row.
    """

    size_px: tuple[int, int]
    """Width and height of the frame."""
    frame: Ints
    """(n,) rising indices into the video's frame table."""
    tracklet: Ints
    """(n,) the tracklet's number in its analysis."""
    shot: Ints
    """(n,) counts the cuts before this frame."""
    box_px: Floats
    """(n, 4) left, top, right, bottom of the face."""
    crop_px: Floats
    """(n, 4) centre x, centre y, side and roll in degrees of the face video's square."""
    landmarks_px: Floats
    """(n, 6, 2) the four eye corners from left to right, then the two nose wings."""
    head_deg: Floats
    """(n, 3) yaw (to the image's right), pitch (down) and roll, against the line to the camera."""
    origin_mm: Floats
    """(n, 3) the face centre in camera axes."""
    gaze: Floats
    """(n, 3) unit gaze direction in camera axes; at the camera it is opposite to `origin_mm`."""
    iris_mm: Floats
    """(n, 2, 2) each iris centre from the midpoint of its eye's corners, with the eyes level."""
    lid_mm: Floats
    """(n, 2) each eye's opening."""
    shoulders_px: Floats
    """(n, 2, 2) the shoulders; NaN where they were not measured or are out of view."""
    quality: Floats
    """(n,) from 0 to 1: how well the eyes can be judged. See `visible`."""

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def visible(self) -> Bools:
        """(n,) whether the eyes can be judged at all. Closed eyes can."""
        return self.quality >= 0.5

    @property
    def eye_weights(self) -> Floats:
        """(n, 2) how much each eye counts: as the head turns, the nose hides the far one."""
        left = np.interp(self.head_deg[:, 0], [-50, -25, 25, 50], [0, 0.5, 0.5, 1])
        return np.column_stack([left, 1 - left])

    def take(self, rows: slice | Ints | Bools) -> "Track":
        """The chosen rows."""
        return replace(self, **{name: getattr(self, name)[rows] for name in _COLUMNS})

    def stretches(self) -> list[slice]:
        """The rows of each unbroken run of frames within one tracklet."""
        breaks = np.flatnonzero((np.diff(self.frame) != 1) | (np.diff(self.tracklet) != 0)) + 1
        return [slice(a, b) for a, b in pairwise([0, *breaks.tolist(), len(self)]) if b > a]

    def save(self, path: Path) -> None:
        """Write an `.npz` file."""
        with atomic(path) as partial:
            np.savez(partial, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Track":
        """Read what `save` wrote."""
        with np.load(path) as file:
            width, height = file["size_px"].tolist()
            return cls(size_px=(width, height), **{name: file[name] for name in _COLUMNS})


_COLUMNS = [field.name for field in fields(Track) if field.name != "size_px"]


def camera_matrix(size_px: tuple[int, int]) -> Floats:
    """An unknown camera's: its focal length is taken as half the frame's width."""
    width, height = size_px
    return np.array([[width / 2, 0, width / 2], [0, width / 2, height / 2], [0, 0, 1]])


def join(tracks: Sequence[Track]) -> Track:
    """Tracks of one video in time order. Where they overlap, the earlier in the list wins."""
    if len(tracks) == 1:
        return tracks[0]
    columns = {name: np.concatenate([getattr(t, name) for t in tracks]) for name in _COLUMNS}
    joined = Track(size_px=tracks[0].size_px, **columns)
    if (np.diff(joined.frame) > 0).all():
        return joined
    return joined.take(np.unique(joined.frame, return_index=True)[1])
