"""How a video's stored pixels become the ones that are shown."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from av import VideoFrame
from numpy.typing import NDArray

from ecs_core.tracks import Floats


@dataclass(frozen=True)
class Orientation:
    """Stored pixels are stretched, mirrored, then turned anticlockwise."""

    stored_px: tuple[int, int]
    size_px: tuple[int, int]
    quarter_turns: int
    mirrored: bool

    def upright(self, stored: NDArray[np.uint8]) -> NDArray[np.uint8]:
        pixels = stored[:, ::-1] if self.mirrored else stored
        return np.rot90(pixels, self.quarter_turns) if self.quarter_turns else pixels

    def lying(self, size_px: tuple[int, int]) -> tuple[int, int]:
        """The width and height, before turning, of an upright picture."""
        return (size_px[1], size_px[0]) if self.quarter_turns % 2 else size_px

    @cached_property
    def to_stored(self) -> Floats:
        """(2, 3) from shown pixels to stored ones."""
        unit = np.eye(3)
        for _ in range(self.quarter_turns):
            unit = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]]) @ unit
        if self.mirrored:
            unit = np.array([[-1, 0, 1], [0, 1, 0], [0, 0, 1]]) @ unit
        return (np.diag([*self.stored_px, 1]) @ unit / [*self.size_px, 1])[:2]


def orientation_of(frame: VideoFrame, pixel_aspect: float) -> Orientation:
    """Read the rotation tag, and widen or heighten the pixels to squares as browsers do."""
    angle_deg, mirrored = 0.0, False
    if (tag := frame.side_data.get("DISPLAYMATRIX")) is not None:
        a, b, _, c, d = np.frombuffer(bytes(tag), np.int32)[:5].tolist()
        angle_deg, mirrored = math.degrees(math.atan2(c, d)), a * d < b * c
    turns = round(angle_deg / 90) % 4
    width = round(frame.width * max(pixel_aspect, 1))
    height = round(frame.height / min(pixel_aspect, 1))
    size_px = (height, width) if turns % 2 else (width, height)
    return Orientation((frame.width, frame.height), size_px, turns, mirrored)
