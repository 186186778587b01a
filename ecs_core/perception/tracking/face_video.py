"""The video of one face: level, steady, and the same size however far away the face is."""

import math
from pathlib import Path

from ecs_core.perception.measuring.landmarks import Mesh
from ecs_core.tracks import Floats
from ecs_core.video.encode import Encoder
from ecs_core.video.picture import Picture, Square

FACE_PX = 288
"""The side of a face video."""
_FACE_MM = 220
_EYES_ABOVE_CENTRE_MM = 12


class FaceVideo:
    """Its square ignores jitter, but keeps up with real movement."""

    def __init__(self, path: Path, colorspace: int) -> None:
        self.path = path
        self._encoder = Encoder(path, (FACE_PX, FACE_PX), quantiser=25, colorspace=colorspace)
        self._last: tuple[Square, float] | None = None

    def add(self, picture: Picture, time_ms: float, mesh: Mesh, shift_px: Floats) -> Square:
        """Append the face, `shift_px` (2,) from where the mesh has it, and give the square used."""
        crop = _square_around(mesh, shift_px)
        if self._last:
            old, old_ms = self._last
            slow = 1 - math.exp((old_ms - time_ms) / 250)
            quick = min(slow + math.dist(old[:2], crop[:2]) / (5 * mesh.px_per_mm), 1)
            weights = (quick, quick, slow, slow)
            crop = Square(*(a + w * (b - a) for a, b, w in zip(old, crop, weights, strict=True)))
        self._encoder.add(picture.crop_yuv(crop.matrix(FACE_PX), FACE_PX))
        self._last = crop, time_ms
        return crop

    def close(self) -> None:
        self._encoder.close()


def _square_around(mesh: Mesh, shift_px: Floats) -> Square:
    scale, roll_deg = mesh.px_per_mm, float(mesh.head_deg[2])
    x, y = (mesh.landmarks_px[:4].sum(axis=0) / 4 + shift_px).tolist()
    below, roll = _EYES_ABOVE_CENTRE_MM * scale, math.radians(roll_deg)
    return Square(
        x - below * math.sin(roll), y + below * math.cos(roll), _FACE_MM * scale, roll_deg
    )
