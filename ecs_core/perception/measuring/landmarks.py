"""What MediaPipe's models measure on one face in one frame: mesh, head pose, eyes, shoulders."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from ecs_core.perception import weights
from ecs_core.perception.measuring.litert import infer
from ecs_core.tracks import Floats
from ecs_core.video.picture import Picture, Pixels, Square

OUTER_CORNERS_MM = 90
_SIX_POINTS = [33, 133, 362, 263, 240, 460]
# Mirror pairs on the bony parts of the face, which speech and expressions leave in place.
_LEFT = [33, 133, 127, 234, 116, 103, 67, 143, 129]
_RIGHT = [263, 362, 356, 454, 345, 332, 297, 372, 358]
_UPPER, _LOWER = [10, 109, 338, 67, 297], [2, 98, 327, 205, 425]
_UPPER_LID, _LOWER_LID = slice(11, 14), slice(3, 6)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A face as the mesh model sees it. Arrays are shaped as one row of a `Track`."""

    presence: float
    """The logit that there is a face in the crop."""
    box_px: Floats
    landmarks_px: Floats
    head_deg: Floats
    px_per_mm: float
    next_crop: Square
    look: Floats
    """A coarse unit-length picture of the face: the dot product of two says how alike they are."""


class Eye(NamedTuple):
    """One eye as the iris model sees it, in mm with the eyes level."""

    iris_x: float
    iris_y: float
    lid: float
    detail: float
    """Local contrast as a share of brightness. It drops under blur or a hand."""
    astray: float
    """How far the eye is from where it was expected."""
    look: Floats
    """A coarse picture of the eye, its socket and brow, as `Mesh.look` is of the face."""


def measure_mesh(picture: Picture, crop: Square) -> Mesh:
    matrix = crop.matrix(192)
    rgb = picture.crop(matrix, 192)
    flat, presence = infer(weights.MESH, rgb)
    (a, b, x), (c, d, y) = matrix.tolist()
    local = flat.reshape(-1, 3)
    points = local @ np.array([[a, c, 0], [b, d, 0], [0, 0, crop.side / 192]]) + [x, y, 0]
    across = (points[_RIGHT] - points[_LEFT]).sum(0)
    down = (points[_LOWER] - points[_UPPER]).sum(0)
    (ax, ay, az), (dx, dy, dz) = across.tolist(), down.tolist()
    right, below, behind = dy * az - dz * ay, dz * ax - dx * az, dx * ay - dy * ax
    eye_line = (points[263] - points[33]).tolist()
    roll_deg = math.degrees(math.atan2(eye_line[1], eye_line[0]))
    yaw, pitch = math.atan2(right, -behind), math.atan2(below, math.hypot(right, behind))
    xs, ys = points[:, 0], points[:, 1]
    left, top, far, bottom = xs.min(), ys.min(), xs.max(), ys.max()
    low, high = local.T[:2].min(axis=1), local.T[:2].max(axis=1)
    side = 1.5 * (high - low).max() * crop.side / 192
    (x0, y0), (x1, y1) = np.clip([low, high], 0, 191).astype(int).tolist()
    return Mesh(
        presence=float(presence[0]),
        box_px=np.array([left, top, far, bottom]),
        landmarks_px=points[_SIX_POINTS, :2],
        head_deg=np.array([math.degrees(yaw), math.degrees(pitch), roll_deg]),
        px_per_mm=max(math.hypot(*eye_line), 1) / OUTER_CORNERS_MM,
        next_crop=Square((left + far) / 2, (top + bottom) / 2, max(float(side), 1), roll_deg),
        look=_look(rgb[y0 : y1 + 1, x0 : x1 + 1]),
    )


def measure_eye(picture: Picture, mesh: Mesh, which: int, shift_px: Floats) -> Eye:
    """The image's left (0) or right (1) eye, `shift_px` (2,) from where the mesh has it."""
    first, second = (mesh.landmarks_px[2 * which : 2 * which + 2] + shift_px).tolist()
    side = 2.3 * max(math.dist(first, second), 20 * mesh.px_per_mm)
    x, y = (first[0] + second[0]) / 2, (first[1] + second[1]) / 2
    rgb = picture.crop(Square(x, y, side, mesh.head_deg[2]).matrix(64, mirrored=which == 1), 64)
    contour, iris = (out.reshape(-1, 3)[:, :2] for out in infer(weights.IRIS, rgb))
    middle, mm = (contour[0] + contour[8]) / 2, side / 64 / mesh.px_per_mm
    across, down = (iris.sum(axis=0) / 5 - middle).tolist()
    opening = float((contour[_LOWER_LID, 1] - contour[_UPPER_LID, 1]).sum()) / 3
    return Eye(
        iris_x=across * (-mm if which else mm),
        iris_y=down * mm,
        lid=max(opening, 0) * mm,
        detail=_detail(rgb),
        astray=math.dist(middle, (32, 32)) * mm,
        look=_look(rgb[:, :, 1]),
    )


def measure_shoulders(picture: Picture, mesh: Mesh) -> Floats:
    """(2, 2) NaN where they are out of view."""
    x, y = mesh.landmarks_px[:4].mean(0).tolist()
    unseen = np.full((2, 2), np.nan)
    if y + 200 * mesh.px_per_mm > picture.size_px[1]:
        return unseen
    # The model expects the hips in the middle of a square that would hold the whole body.
    matrix = Square(x, y + 600 * mesh.px_per_mm, 1900 * mesh.px_per_mm).matrix(256)
    flat, presence = infer(weights.POSE, picture.crop(matrix, 256))
    shoulders = flat.reshape(-1, 5)[[12, 11]]
    points = shoulders[:, :2] @ matrix[:, :2].T + matrix[:, 2]
    in_view = ((points >= 0) & (points <= picture.size_px)).all()
    (left, _), (right, _) = offsets_mm = (points - (x, y)) / mesh.px_per_mm
    aside_mm, below_mm = offsets_mm.mean(axis=0)
    theirs = 120 < right - left < 560 and abs(aside_mm) < 180 and 80 < below_mm < 320
    return (
        points if presence[0] > 0.5 and shoulders[:, 3].min() > 0 and in_view and theirs else unseen
    )


def _look(pixels: Pixels) -> Floats:
    small = cv2.resize(pixels, (32, 32))
    flat = cv2.resize(small, (8, 8), interpolation=cv2.INTER_AREA).ravel()
    mean, spread = (moment.item() for moment in cv2.meanStdDev(flat))
    return (flat - np.float32(mean)) / np.float32(spread * math.sqrt(flat.size) + 1e-6)


def _detail(rgb: Pixels) -> float:
    eye = cv2.resize(rgb[16:48, 8:56], (24, 16))[:, :, 1]
    edges = cv2.Laplacian(eye, cv2.CV_16S)
    return cv2.norm(edges, cv2.NORM_L1) / (cv2.norm(eye, cv2.NORM_L1) + 10 * eye.size)
