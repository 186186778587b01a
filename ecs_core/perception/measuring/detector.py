"""Finding faces: in the whole frame, and tile by tile for the small ones."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from ecs_core.perception import insight, weights
from ecs_core.perception.measuring.litert import infer
from ecs_core.tracks import Floats
from ecs_core.video.picture import Picture, Pixels, Square

MIN_SCORE = 0.5
SMALLEST_FACE_PX = 45
"""Below this an eye is under ten pixels wide, and gaze cannot be read."""
_FACE_IN_INPUT_PX = 9
"""The smallest face that the detectors find in their own input."""
_ANCHORS_PX = (np.mgrid[:48, :48][::-1].reshape(2, -1).T + 0.5) * 4


def blazeface(rgb: Pixels) -> tuple[Floats, Floats, Floats]:
    """Boxes (n, 4), eyes (n, 2, 2) and scores (n,) in a 192-pixel square."""
    offsets, logits = infer(weights.DETECTOR, rgb, signed=True)
    found = np.flatnonzero(logits > 0)
    points = offsets.reshape(-1, 8, 2)[found]
    sizes, points = points[:, 1], points + _ANCHORS_PX[found, None]
    corners, scores = points[:, 0] - sizes / 2, 1 / (1 + np.exp(-logits[found]))
    kept = list(cv2.dnn.NMSBoxes(np.hstack([corners, sizes]).tolist(), scores.tolist(), 0, 0.3))
    return np.hstack([corners, corners + sizes])[kept], points[kept, 2:4], scores[kept]


@dataclass(frozen=True)
class Detector:
    """A network that finds faces in a square of `input_px`."""

    network: Callable[[Pixels], tuple[Floats, Floats, Floats]]
    input_px: int

    @classmethod
    def of(cls, pack: insight.Pack | None) -> "Detector":
        """SCRFD where the user has InsightFace's weights."""
        return cls(insight.Scrfd(pack), 640) if pack else cls(blazeface, 192)

    def find(self, picture: Picture, region: Square) -> list[Square]:
        """For each face in an upright region, the crop that the mesh model wants."""
        matrix = region.matrix(self.input_px)
        boxes, eyes, scores = self.network(picture.crop(matrix, self.input_px))
        faces = []
        for box, (left, right) in zip(
            boxes[scores >= MIN_SCORE], eyes[scores >= MIN_SCORE], strict=True
        ):
            x, y = (matrix @ [*(box[:2] + box[2:]) / 2, 1]).tolist()
            side = 1.5 * float((box[2:] - box[:2]).mean() * matrix[0, 0])
            faces.append(Square(x, y, side, math.degrees(math.atan2(*(right - left)[::-1]))))
        return faces

    def regions(self, size_px: tuple[int, int]) -> list[Square]:
        """The whole frame, then overlapping tiles, smaller until they show the smallest face."""
        width, height = size_px
        side = float(max(size_px))
        regions = [Square(width / 2, height / 2, side)]
        # Small videos are tiled too: the network misses faces that it could just resolve.
        while side > SMALLEST_FACE_PX / _FACE_IN_INPUT_PX * self.input_px or (
            len(regions) == 1 and side > 2 * self.input_px
        ):
            side *= 0.4
            xs, ys = _centres(width, side), _centres(height, side)
            regions += [Square(x, y, side) for y in ys for x in xs]
        return regions


def _centres(length: int, side: float) -> list[float]:
    count = math.ceil((length - side) / (0.85 * side)) + 1
    if count < 2:
        return [length / 2]
    return np.linspace(side / 2, length - side / 2, count).tolist()
