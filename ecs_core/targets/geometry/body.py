"""The body frame: axes that stay with the person while the camera pans, zooms or cuts."""

from dataclasses import dataclass

import numpy as np

from ecs_core.targets.geometry import setups
from ecs_core.tracks import Floats, Track

FACE_MM = np.array([0.0, -180.0, 0.0])
"""The face centre of an upright person, from the neck."""


@dataclass(frozen=True, eq=False)
class BodyFrame:
    """The body's axes in n frames: from the neck, x right, y down, the chest toward −z."""

    rotation: Floats
    """(n, 3, 3) from body axes to camera axes."""
    translation_mm: Floats
    """(n, 3) the neck in camera axes."""

    def directions(self, vectors: Floats) -> Floats:
        """(n, 3) directions in camera axes, in body axes."""
        return np.einsum("nji,nj->ni", self.rotation, vectors)

    def places(self, points_mm: Floats) -> Floats:
        """(n, 3) points in camera axes, in body axes."""
        return self.directions(points_mm - self.translation_mm)


def steady(track: Track) -> BodyFrame:
    """A frame that adds no noise of its own and needs no shoulders.

    It is tied to the line from the camera to the face, which neither a pan nor a zoom moves, and
    is turned from there by one angle for each camera set-up.
    """
    view = facing_camera(track)
    ahead_deg = setups.straight_ahead_deg(track, angles_deg(view.directions(track.gaze)))
    return hung_from_face(track, view.rotation @ _facing(ahead_deg))


def facing_camera(track: Track) -> BodyFrame:
    """The frame of a body that always faces the camera."""
    return hung_from_face(track, _facing(angles_deg(-track.origin_mm)))


def hung_from_face(track: Track, rotation: Floats) -> BodyFrame:
    """An upright body under the face, turned by the (n, 3, 3) `rotation`."""
    return BodyFrame(rotation, track.origin_mm - rotation @ FACE_MM)


def angles_deg(directions: Floats) -> Floats:
    """(n, 2) yaw to the right and pitch down of (n, 3) directions; −z is (0, 0)."""
    x, y, z = np.asarray(directions, np.float64).T
    return np.degrees(np.column_stack([np.arctan2(x, -z), np.arctan2(y, np.hypot(x, z))]))


def _facing(ahead_deg: Floats) -> Floats:
    """(n, 3, 3) rotations that turn −z to these angles and keep the x axis level."""
    yaw, pitch = np.radians(ahead_deg).T
    right = np.column_stack([np.cos(yaw), np.zeros_like(yaw), np.sin(yaw)])
    back = np.column_stack(
        [-np.sin(yaw) * np.cos(pitch), -np.sin(pitch), np.cos(yaw) * np.cos(pitch)]
    )
    return np.stack([right, np.cross(back, right), back], axis=2)
