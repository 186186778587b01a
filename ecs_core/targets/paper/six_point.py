"""Wu and Sugano's body pose: a six-point model fitted to the shoulders."""

import cv2
import numpy as np

from ecs_core.labels.frames import segments
from ecs_core.targets.geometry.body import BodyFrame, hung_from_face
from ecs_core.tracks import Floats, Track, camera_matrix

MODEL_MM = np.array(
    [[0, -151, -40], [0, 0, 0], [-185, -15, 0], [185, 0, 0], [-185, 368, 0], [185, 383, 0]], float
)
"""Nose, neck, shoulders and waist. It is slightly lopsided, so that one fit is the best."""
NOSE_HEIGHT = 0.408
"""In shoulder widths above the neck: the model's 151 / 370. The paper prints 1.632."""


def fit(track: Track) -> BodyFrame:
    """Fit each frame whose shoulders were measured; the rest of its shot takes the nearest fit.

    In a shot without shoulders the body hangs from the face, square to the camera.
    """
    body = hung_from_face(track, np.tile(np.eye(3), (len(track), 1, 1)))
    widths = np.linalg.norm(track.shoulders_px[:, 1] - track.shoulders_px[:, 0], axis=1)
    for start, end in zip(*segments(track.shot), strict=True):
        measured = start + np.flatnonzero(widths[start:end] > 1)
        if len(measured):
            poses = [solve(keypoints(track.shoulders_px[row]), track.size_px) for row in measured]
            halfway = (track.frame[measured[1:]] + track.frame[measured[:-1]]) / 2
            nearest = np.searchsorted(halfway, track.frame[start:end])
            rotations, translations = map(np.array, zip(*poses, strict=True))
            body.rotation[start:end] = rotations[nearest]
            body.translation_mm[start:end] = translations[nearest]
    return body


def keypoints(shoulders_px: Floats) -> Floats:
    """(6, 2) the model's points in the image of someone who stands straight."""
    left, right = shoulders_px.astype(np.float64)
    neck, down = (left + right) / 2, np.array([0, np.linalg.norm(right - left)])
    return np.array([neck - NOSE_HEIGHT * down, neck, left, right, left + down, right + down])


def solve(points_px: Floats, size_px: tuple[int, int]) -> tuple[Floats, Floats]:
    """The rotation and the translation in mm that project the model onto (6, 2) points."""
    camera = camera_matrix(size_px)
    lens = np.zeros(4)
    _, turn, shift = cv2.solvePnP(MODEL_MM, points_px, camera, lens, flags=cv2.SOLVEPNP_EPNP)
    turn, shift = cv2.solvePnPRefineLM(MODEL_MM, points_px, camera, lens, turn, shift)
    return np.asarray(cv2.Rodrigues(turn)[0], np.float64), np.asarray(shift, np.float64).ravel()
