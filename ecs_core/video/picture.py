"""One decoded frame. Crops come straight from its planes, so only the pixels used are converted."""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from av import VideoFrame

from ecs_core.tracks import Floats
from ecs_core.video.orientation import Orientation
from ecs_core.video.planes import Pixels as Pixels
from ecs_core.video.planes import Plane, planes_of


class Square(NamedTuple):
    """A region of the frame as shown. A pixel's centre is at its index plus a half."""

    x: float
    y: float
    side: float
    roll_deg: float = 0.0

    def matrix(self, size: int, *, mirrored: bool = False) -> Floats:
        """(2, 3) from the pixels of a crop of this size to those of the frame."""
        roll, scale, half = math.radians(self.roll_deg), self.side / size, size / 2
        cos, sin, sign = math.cos(roll) * scale, math.sin(roll) * scale, -1 if mirrored else 1
        return np.array(
            [
                [sign * cos, -sin, self.x - half * (sign * cos - sin)],
                [sign * sin, cos, self.y - half * (sign * sin + cos)],
            ]
        )


class Picture:
    """A frame, addressed in the pixels of the video as shown."""

    def __init__(self, frame: VideoFrame, orientation: Orientation) -> None:
        self._frame, self._orientation = frame, orientation
        self.size_px = orientation.size_px

    def rgb(self, size_px: tuple[int, int] | None = None) -> Pixels:
        """(height, width, 3) the whole frame, at its own size or another."""
        width, height = self._orientation.lying(size_px or self.size_px)
        stored = self._frame.to_ndarray(width=width, height=height, format="rgb24", threads=1)
        return np.ascontiguousarray(self._orientation.upright(stored.astype(np.uint8, copy=False)))

    def grey(self, size_px: tuple[int, int]) -> Pixels:
        """(height, width) the whole frame's brightness, sampled without smoothing."""
        return self._resized(self._planes[0], size_px)

    def yuv(self, size_px: tuple[int, int]) -> Pixels:
        """(1.5 × height, width) the whole frame as I420, for an encoder. Sizes must be even."""
        half, (luma, *chroma) = (size_px[0] // 2, size_px[1] // 2), self._planes
        return _pack(
            self._resized(luma, size_px, smooth=True), *(self._resized(c, half) for c in chroma)
        )

    def crop_yuv(self, matrix: Floats, size: int) -> Pixels:
        """(1.5 × size, size) I420 of the square that a `Square.matrix` describes."""
        to_stored = self._orientation.to_stored
        stored = to_stored[:, :2] @ matrix
        stored[:, 2] += to_stored[:, 2]
        (a, b, x), (c, d, y) = stored.tolist()
        luma, *chroma = self._planes
        if a * a + c * c > 3:  # four samples a pixel keep fine detail from turning into noise
            large = luma.warped([[a / 2, b / 2, x], [c / 2, d / 2, y]], size * 2)
            brightness = cv2.resize(large, (size, size)).view(np.uint8)
        else:
            brightness = luma.warped([[a, b, x], [c, d, y]], size)
        halved = [[2 * a, 2 * b, x], [2 * c, 2 * d, y]]
        return _pack(brightness, *(plane.warped(halved, size // 2) for plane in chroma))

    def crop(self, matrix: Floats, size: int) -> Pixels:
        """(size, size, 3) RGB of the square that a `Square.matrix` describes; black outside."""
        return cv2.cvtColor(self.crop_yuv(matrix, size), cv2.COLOR_YUV2RGB_I420).view(np.uint8)

    def _resized(self, plane: Plane, size_px: tuple[int, int], *, smooth: bool = False) -> Pixels:
        small = plane.resized(self._orientation.lying(size_px), smooth=smooth)
        return np.ascontiguousarray(self._orientation.upright(small))

    @cached_property
    def _planes(self) -> list[Plane]:
        return planes_of(self._frame, self._orientation.stored_px)


def fitted(size_px: tuple[int, int], longest_px: int) -> tuple[int, int]:
    """An even size of the same shape whose longer side is at most this."""
    scale = min(longest_px / max(size_px), 1)
    return max(round(size_px[0] * scale / 2), 1) * 2, max(round(size_px[1] * scale / 2), 1) * 2


def _pack(luma: Pixels, *chroma: Pixels) -> Pixels:
    return np.concatenate([luma, *chroma], axis=None).reshape(-1, luma.shape[1])
