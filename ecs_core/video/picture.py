"""One decoded frame. Crops come straight from its planes, so only the pixels used are converted."""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from ecs_core.tracks import Floats
from ecs_core.video.orientation import Orientation

Pixels = NDArray[np.uint8]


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
        half = size_px[0] // 2, size_px[1] // 2
        luma, *chroma = self._planes
        while luma.shape[1] > 2.5 * self._orientation.lying(size_px)[0]:
            luma = cv2.resize(luma, (luma.shape[1] // 2, luma.shape[0] // 2)).view(np.uint8)
        return _pack(self._resized(luma, size_px), *(self._resized(c, half) for c in chroma))

    def crop_yuv(self, matrix: Floats, size: int) -> Pixels:
        """(1.5 × size, size) I420 of the square that a `Square.matrix` describes."""
        to_stored = self._orientation.to_stored
        stored = to_stored[:, :2] @ matrix
        stored[:, 2] += to_stored[:, 2]
        (a, b, x), (c, d, y) = stored.tolist()
        luma, *chroma = self._planes
        if a * a + c * c > 3:  # four samples a pixel keep fine detail from turning into noise
            large = _warp(luma, _by_index(a / 2, b / 2, x, c / 2, d / 2, y), size * 2, 16)
            luma = cv2.resize(large, (size, size)).view(np.uint8)
        else:
            luma = _warp(luma, _by_index(a, b, x, c, d, y), size, 16)
        halved = _by_index(a, b, x / 2, c, d, y / 2)
        return _pack(luma, *(_warp(plane, halved, size // 2, 128) for plane in chroma))

    def crop(self, matrix: Floats, size: int) -> Pixels:
        """(size, size, 3) RGB of the square that a `Square.matrix` describes; black outside."""
        return cv2.cvtColor(self.crop_yuv(matrix, size), cv2.COLOR_YUV2RGB_I420).view(np.uint8)

    def _resized(self, plane: Pixels, size_px: tuple[int, int]) -> Pixels:
        small = cv2.resize(plane, self._orientation.lying(size_px)).view(np.uint8)
        return np.ascontiguousarray(self._orientation.upright(small))

    @cached_property
    def _planes(self) -> list[Pixels]:
        frame, (width, height) = self._frame, self._orientation.stored_px
        if frame.color_range == ColorRange.JPEG:
            frame = frame.reformat(
                width, height, "yuv420p", dst_color_range=ColorRange.MPEG, threads=1
            )
        elif (frame.format.name, frame.width, frame.height) != ("yuv420p", width, height):
            frame = frame.reformat(width, height, "yuv420p", threads=1)
        return [_view(plane) for plane in frame.planes]


def fitted(size_px: tuple[int, int], longest_px: int) -> tuple[int, int]:
    """An even size of the same shape whose longer side is at most this."""
    scale = min(longest_px / max(size_px), 1)
    return max(round(size_px[0] * scale / 2), 1) * 2, max(round(size_px[1] * scale / 2), 1) * 2


def _view(plane: VideoPlane) -> Pixels:
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
    return rows[:: 1 if plane.line_size > 0 else -1, : plane.width]


def _by_index(a: float, b: float, x: float, c: float, d: float, y: float) -> Floats:
    """The same map as OpenCV wants it, with a pixel's centre at its index."""
    return np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])


def _warp(plane: Pixels, matrix: Floats, size: int, outside: int) -> Pixels:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpAffine(plane, matrix, (size, size), flags=flags, borderValue=(outside,))
    return warped.view(np.uint8)


def _pack(luma: Pixels, *chroma: Pixels) -> Pixels:
    return np.concatenate([luma, *chroma], axis=None).reshape(-1, luma.shape[1])
