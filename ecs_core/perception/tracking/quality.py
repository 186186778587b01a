"""How well the eyes can be judged in each frame."""

import numpy as np

from ecs_core.tracks import Floats, Track

HALF_PROFILE_DEG = 30
"""Beyond this yaw the nose starts to hide the far eye."""

# Each pair is the value at which a cue's share reaches 0, and that at which it reaches 1.
# Halfway between them a frame stops being visible.
_PRESENCE_LOGIT = (-2, 4)
_TURN_DEG = (85, 50)
_EYE_WIDTH_MM, _EYE_WIDTH_PX = 30, (2, 8)
_MARGIN_MM = (-10, 10)
_DETAIL = (0.01, 0.04)
_SHARE_OF_USUAL_DETAIL = (0.2, 0.6)
_FAMILIARITY = (0.85, 1.45)  # likeness plus the share of the usual presence: 2 when all is well
_FROM_USUAL_POSE_DEG = (10, 30)


def quality(track: Track, presence: Floats, detail: Floats, likeness: Floats) -> Floats:
    """(n,) the worst of the cues: a doubtful face, a far profile, tiny, blurred or hidden eyes.

    `presence` (n,) is the mesh's logit; `detail` and `likeness` (n, 2) are each eye's contrast
    and how much it looks as it usually does.
    """
    pose_deg = track.head_deg[:, :2]
    turn_deg = np.degrees(np.arccos(np.cos(np.radians(pose_deg)).prod(axis=1)))
    px_per_mm = track.size_px[0] / 2 / track.origin_mm[:, 2]
    corners = track.landmarks_px[:, 1:3]
    margin_px = np.minimum(corners, track.size_px - corners).min(axis=(1, 2))

    def of_eyes(values: Floats) -> Floats:
        near = np.where(pose_deg[:, 0] > 0, values[:, 0], values[:, 1])
        return np.where(np.abs(pose_deg[:, 0]) > HALF_PROFILE_DEG, near, values.min(axis=1))

    # Fingers have contrast too. They show as an eye that looks unlike itself, on a face that the
    # mesh is less sure of, with no turn of the head to explain either.
    uncovered = [
        _share(of_eyes(likeness) + presence / np.median(presence), _FAMILIARITY),
        _share(np.hypot(*(pose_deg - np.median(pose_deg, axis=0)).T), _FROM_USUAL_POSE_DEG),
    ]
    cues = [
        _share(presence, _PRESENCE_LOGIT),
        _share(turn_deg, _TURN_DEG),
        _share(_EYE_WIDTH_MM * px_per_mm, _EYE_WIDTH_PX),
        _share(margin_px / px_per_mm, _MARGIN_MM),
        _share(of_eyes(detail), _DETAIL),
        _share(of_eyes(detail / (np.median(detail, axis=0) + 1e-6)), _SHARE_OF_USUAL_DETAIL),
        np.max(uncovered, axis=0),
    ]
    return np.min(cues, axis=0)


def _share(values: Floats, ends: tuple[float, float]) -> Floats:
    return np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)
