"""Aligned faces out of the face videos and image files.

An example's features say where its faces are: for each frame, its index in the face video, then
x and y of the left and of the right eye as fractions of that video's side. Image files come
aligned already, and have no such place.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ecs_core.errors import EcsError
from ecs_core.models.learning.examples import Example
from ecs_core.tracks import Floats, Ints, Track

Images = NDArray[np.uint8]
"""(n, height, width, 3) RGB."""
STILL = np.full((1, 5), np.nan, np.float32)
"""The features of an image file."""
_DECODE_AT_ONCE = 64


class View(NamedTuple):
    """An aligned image, and where the eyes lie in it."""

    width: int
    height: int
    eye_gap: float
    eye_y: float
    decoded: int
    """The side at which a face video has about this view's scale."""


VIEWS = {"face": View(112, 112, 35.2, 51.6, 128), "eyes": View(112, 40, 64, 20, 224)}
"""`face` is ArcFace's alignment."""


def places(track: Track, first_frame: Ints) -> Floats:
    """(n, 5) features for a track. `first_frame` is where each row's face video starts."""
    x, y, side, roll_deg = track.crop_px.T
    corners = track.landmarks_px[:, :4, 0] + 1j * track.landmarks_px[:, :4, 1]
    eyes = corners.reshape(-1, 2, 2).mean(axis=2) - (x + 1j * y)[:, None]
    left, right = (eyes * (np.exp(-1j * np.radians(roll_deg)) / side)[:, None] + 0.5 + 0.5j).T
    columns = [track.frame - first_frame, left.real, left.imag, right.real, right.imag]
    return np.column_stack(columns).astype(np.float32)


class Reader:
    """Reads any frames of any examples, from any thread."""

    def __init__(self, examples: Sequence[Example], view: str) -> None:
        self._examples, self._view = examples, VIEWS[view]

    def read(self, picks: Ints) -> Images:
        """The faces of (n, 2) pairs of an example's index and a row."""
        images = np.empty((len(picks), self._view.height, self._view.width, 3), np.uint8)
        wanted = defaultdict(list)
        for slot, (index, row) in enumerate(picks.tolist()):
            wanted[self._examples[index].path].append((slot, self._examples[index].features[row]))
        for path, found in wanted.items():
            slots, where = map(np.array, zip(*found, strict=True))
            if np.isnan(where[0, 0]):
                images[slots] = self._still(path)
            else:
                in_time = np.argsort(where[:, 0])
                images[slots[in_time]] = self._moving(path, where[in_time])
        return images

    def _still(self, path: str) -> Images:
        try:
            with Image.open(path) as image:
                upright = ImageOps.exif_transpose(image).convert("RGB")
        except (OSError, Image.DecompressionBombError):
            raise EcsError(
                path, "it can't be read as an image", "Mend or remove its row."
            ) from None
        return np.asarray(upright.resize(self._view[:2], Image.Resampling.BILINEAR))

    def _moving(self, path: str, where: Floats) -> Images:
        import decord

        side = self._view.decoded
        aligned: list[Images] = []
        try:
            # Opened for each read: an open reader keeps a core busy even while nobody uses it.
            video = decord.VideoReader(path, width=side, height=side, num_threads=1)
            for part in np.split(where, range(_DECODE_AT_ONCE, len(where), _DECODE_AT_ONCE)):
                frames = video.get_batch(part[:, 0].astype(int).tolist()).asnumpy()
                aligned += map(self._align, frames, part[:, 1:])
        except (RuntimeError, IndexError, decord.DECORDError):
            raise EcsError(
                path, "this face video is missing or damaged", "Analyse its video again."
            ) from None
        return np.stack(aligned)

    def _align(self, frame: Images, eyes: Floats) -> Any:
        left, right = (eyes[::2] + 1j * eyes[1::2]) * len(frame) - (0.5 + 0.5j)
        turn = (right - left) / self._view.eye_gap
        shift = (left + right) / 2 - turn * ((self._view.width - 1) / 2 + 1j * self._view.eye_y)
        back = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            frame, back, self._view[:2], flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
