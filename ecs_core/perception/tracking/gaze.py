"""From the irises and the head pose to a gaze ray."""

import numpy as np

from ecs_core.tracks import Floats, Track

_EYEBALL_RADIUS_MM = 12
_HEAD_SHARE_MM = (6, 2)
"""How far the eyeball's centre lies behind the eye's corners, as seen across and up and down."""
_PROFILE_SHARE_MM = 4
"""In profile the eyeball hides its inner corner, so the iris seems less far forward than it is."""
_RESTING_MM = np.array([[-0.9, -1.75], [0.9, -1.75]])
"""Where each iris lies when it looks straight ahead: outward of its corners' midpoint and above."""
_VERTICAL_GAIN = 2
"""The lids and the corners' landmarks follow the iris up and down, and hide much of its travel."""


def estimate(track: Track) -> Floats:
    """(n, 3) `Track.gaze`, from the track's other columns."""
    yaw, pitch, roll = np.radians(track.head_deg).T
    forward = np.sin(yaw) * np.cos(pitch) + 1j * np.sin(pitch)
    level = forward * np.exp(-1j * roll)
    weights = track.eye_weights
    iris_mm = np.einsum("ne,ned->nd", weights, track.iris_mm - _RESTING_MM)
    profile = (weights[:, 0] - weights[:, 1]) ** 2
    across = iris_mm[:, 0] + (_HEAD_SHARE_MM[0] + _PROFILE_SHARE_MM * profile) * level.real
    down = _VERTICAL_GAIN * (iris_mm[:, 1] + _HEAD_SHARE_MM[1] * level.imag)
    sine = (across + 1j * down) * np.exp(1j * roll) / _EYEBALL_RADIUS_MM
    sine /= np.maximum(np.abs(sine) / 0.99, 1)

    away = track.origin_mm / np.linalg.norm(track.origin_mm, axis=1, keepdims=True)
    right = np.cross([0, 1, 0], away)
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    return (
        sine.real[:, None] * right
        + sine.imag[:, None] * np.cross(away, right)
        - np.sqrt(1 - np.abs(sine) ** 2)[:, None] * away
    )
