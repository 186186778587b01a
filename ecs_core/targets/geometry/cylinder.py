"""Gaze points: where gaze rays meet the cylinder around the body, or the camera's plane.

The cylinder is cut behind the back and unrolled, so x runs from 0 to 6283 mm with straight ahead
in the middle, and grows toward the image's right. y is down, from the neck.
"""

import numpy as np
from numpy.typing import ArrayLike

from ecs_core.targets.geometry.body import FACE_MM, BodyFrame, angles_deg, facing_camera, steady
from ecs_core.tracks import Floats, Track

RADIUS_MM = 1000.0


def gaze_points(track: Track, body: BodyFrame | None = None) -> Floats:
    """(n, 2) in mm, in the steady body frame unless another is given."""
    body = body or steady(track)
    return intersect(body.places(track.origin_mm), body.directions(track.gaze))


def camera_points(track: Track, body: BodyFrame | None = None) -> Floats:
    """(n, 2) in mm: the gaze points that a look into the camera would give."""
    body = body or steady(track)
    return intersect(body.places(track.origin_mm), body.directions(-track.origin_mm))


def intersect(origins_mm: Floats, directions: Floats) -> Floats:
    """(n, 2) where (n, 3) rays in body axes leave the cylinder; NaN for those that never do."""
    start, step = origins_mm[:, ::2], directions[:, ::2]
    a, b = (step**2).sum(axis=1), (start * step).sum(axis=1)
    c = (start**2).sum(axis=1) - RADIUS_MM**2
    with np.errstate(invalid="ignore", divide="ignore"):
        reach = (np.sqrt(b**2 - a * c) - b) / a
    x, y, z = (origins_mm + np.where(reach > 0, reach, np.nan)[:, None] * directions).T
    return np.column_stack([RADIUS_MM * (np.pi + np.arctan2(x, -z)), y])


def camera_plane_points(track: Track) -> Floats:
    """(n, 2) in mm from the camera; NaN where the gaze points away from its plane."""
    toward = np.where(track.gaze[:, 2:] < 0, -track.gaze[:, 2:], np.nan).astype(np.float64)
    return track.origin_mm[:, :2] + track.origin_mm[:, 2:] / toward * track.gaze[:, :2]


def camera_angles_deg(track: Track) -> Floats:
    """(n, 2) yaw to the right and pitch down, from a look into the camera."""
    return angles_deg(facing_camera(track).directions(track.gaze))


def to_degrees(points_mm: ArrayLike) -> Floats:
    """(..., 2) yaw to the right and pitch down of gaze points, as seen from the face."""
    x, y = np.moveaxis(np.asarray(points_mm, np.float64), -1, 0)
    angles = [x / RADIUS_MM - np.pi, np.arctan((y - FACE_MM[1]) / RADIUS_MM)]
    return np.degrees(np.stack(angles, axis=-1))


def to_mm(points_deg: ArrayLike) -> Floats:
    """The inverse of `to_degrees`."""
    yaw, pitch = np.moveaxis(np.radians(np.asarray(points_deg, np.float64)), -1, 0)
    return np.stack([RADIUS_MM * (yaw + np.pi), FACE_MM[1] + RADIUS_MM * np.tan(pitch)], axis=-1)
