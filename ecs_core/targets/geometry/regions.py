"""Regions of a plane: polygons around gaze points, and boxes around faces."""

import numpy as np
from numpy.typing import ArrayLike

from ecs_core.tracks import Bools, Floats, Ints

Outline = tuple[tuple[float, float], ...]

_SMALLEST_RADIUS_MM = 35.0


def outline(points_mm: Floats) -> Outline:
    """An upright ellipse around the bulk of (n, 2) points; empty where there are none."""
    if not len(points_mm):
        return ()
    centre = np.median(points_mm, axis=0)
    radii = 1.3 * np.quantile(np.abs(points_mm - centre), 0.95, axis=0)
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    corners = centre + circle * np.maximum(radii, _SMALLEST_RADIUS_MM)
    return tuple((x, y) for x, y in corners.round(1).tolist())


def inside(points: Floats, polygon: ArrayLike) -> Bools:
    """(n,) whether each of (n, 2) points is in the polygon, by the even-odd rule."""
    corners = np.asarray(polygon, np.float64).reshape(-1, 2)
    x, y = points.T
    within = np.zeros(len(points), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        if y0 != y1:
            within ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return within


def hull(corners: Outline) -> Outline:
    """The smallest convex outline that holds the corners."""
    import cv2  # Slow to load, and only a merge needs it.

    if not corners:
        return ()
    kept = cv2.convexHull(np.array(corners, np.float32), returnPoints=False)
    return tuple(corners[int(index)] for index in kept.ravel().tolist())


def box_iou(first: Floats | Ints, second: Floats | Ints) -> Floats:
    """(n,) intersection over union of (n, 4) boxes in pixels: left, top, right, bottom."""
    low, high = np.maximum(first, second)[:, :2], np.minimum(first, second)[:, 2:]
    shared = (high - low).clip(0).prod(axis=1)
    areas = sum((boxes[:, 2:] - boxes[:, :2]).prod(axis=1) for boxes in (first, second))
    return shared / np.maximum(areas - shared, 1)
