"""A decoded frame's Y, U and V samples, read where the decoder left them."""

import re
from typing import NamedTuple

import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange
from cv2.typing import MatLike
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

_PLANAR = re.compile(r"yuvj?4(?:20|22|44)p(?:(10|12)le)?")
_BLACK = (16, 128, 128)


class Plane(NamedTuple):
    """Gives 8-bit levels of limited range, converting only the pixels asked for."""

    samples: MatLike
    step: tuple[int, int]
    """How many of the frame's pixels a sample covers, across and down."""
    gain: float
    black: float
    """The sample that stands for `black_level`."""
    black_level: float

    def resized(self, size_px: tuple[int, int], *, smooth: bool = False) -> Pixels:
        samples = self.samples
        while smooth and samples.shape[1] > 2.5 * size_px[0]:
            samples = cv2.resize(samples, (samples.shape[1] // 2, samples.shape[0] // 2))
        return self._levels(cv2.resize(samples, size_px))

    def warped(self, matrix: list[list[float]], size: int) -> Pixels:
        """(size, size) black outside. `matrix` (2, 3) leads from its pixels to the frame's."""
        (a, b, x), (c, d, y) = matrix
        across, down = self.step
        a, b, x, c, d, y = a / across, b / across, x / across, c / down, d / down, y / down
        # OpenCV has a pixel's centre at its index.
        by_index = np.array([[a, b, x + (a + b - 1) / 2], [c, d, y + (c + d - 1) / 2]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return self._levels(
            cv2.warpAffine(
                self.samples, by_index, (size, size), flags=flags, borderValue=(self.black,)
            )
        )

    def _levels(self, samples: MatLike) -> Pixels:
        if self.gain != 1:
            offset = self.black_level - self.gain * self.black
            samples = cv2.convertScaleAbs(samples, alpha=self.gain, beta=offset)
        return samples.view(np.uint8)


def planes_of(frame: VideoFrame, size_px: tuple[int, int]) -> list[Plane]:
    """Y, U and V. Only a frame of an unusual format, or not of this size, is converted whole."""
    planar = _PLANAR.fullmatch(frame.format.name)
    if not planar or (frame.width, frame.height) != size_px:
        frame = frame.reformat(*size_px, "yuv420p", dst_color_range=ColorRange.MPEG, threads=1)
        planar = None
    unit = 2 ** (int(planar[1]) - 8) if planar and planar[1] else 1
    if frame.color_range == ColorRange.JPEG or frame.format.name.startswith("yuvj"):
        top = 256 * unit - 1
        gains, blacks = (219 / top, 224 / top, 224 / top), (0, 128 * unit, 128 * unit)
    else:
        gains, blacks = (1 / unit,) * 3, (16 * unit, 128 * unit, 128 * unit)
    return [
        Plane(
            _view(plane, np.uint8 if unit == 1 else np.uint16),
            (1 + (plane.width < size_px[0]), 1 + (plane.height < size_px[1])),
            *levels,
        )
        for plane, *levels in zip(frame.planes, gains, blacks, _BLACK, strict=True)
    ]


def _view(plane: VideoPlane, dtype: type[np.unsignedinteger]) -> MatLike:
    rows = np.frombuffer(memoryview(plane), dtype).reshape(plane.height, -1)
    return rows[:: 1 if plane.line_size > 0 else -1, : plane.width]
