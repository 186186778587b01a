"""The numbers that the editor draws, for each frame."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_core.targets import blinks
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats, Track
from ecs_core.workflows.gaze import kept
from ecs_core.workflows.review.eyes import eye_squares
from ecs_core.workspace import Workspace, derived, runs, videos
from ecs_core.workspace.persons import Person

_RAY_SHARE = 0.35
"""The gaze ray's length, as a share of the face's distance from the camera."""
_FOR_BLIND_CODERS = ("box", "eyes", "blink")

Arrays = dict[str, NDArray[Any]]


def measurements(workspace: Workspace, person: Person, *, blind: bool) -> Arrays:
    """What is left on disk of the analysis, with a row for each of the video's frames.

    Rows without a face are NaN, or zero in integers. Blind coders get nothing that tells where
    the model thinks the person looks.
    """
    video = videos.get(workspace, person.video_id)
    files = {"sound": derived.waveform(workspace, video), "cuts": derived.cuts(workspace, video)}
    arrays = {name: np.load(path) for name, path in files.items() if path.exists()}
    if "cuts" in arrays:
        arrays["cuts"] = arrays["cuts"].astype(np.float64)
    if (track := kept.track(workspace, person)) is None:
        return arrays
    faces = _faces(workspace, video.id, track)
    return arrays | {name: faces[name] for name in _FOR_BLIND_CODERS} if blind else arrays | faces


def confidence(workspace: Workspace, run_id: int | None) -> Arrays:
    """A run's confidence in each frame, from 0 to 255, if it has any."""
    sureness = runs.confidence(workspace, run_id) if run_id else None
    return {} if sureness is None else {"confidence": np.rint(sureness * 255).astype(np.uint8)}


@lru_cache(maxsize=4)
def _faces(workspace: Workspace, video_id: int, track: Track) -> Arrays:
    frames = videos.frame_table(workspace, video_id)
    gaze_deg = cylinder.to_degrees(cylinder.gaze_points(track))
    columns: Arrays = {
        "box": track.box_px.astype(np.int16),
        "eyes": eye_squares(track).astype(np.float32),
        "blink": blinks.blinks(track, frames).astype(np.uint8),
        "gaze": np.where(track.visible[:, None], gaze_deg, np.nan).astype(np.float32),
        "ray": np.nan_to_num(_ray_px(track)).astype(np.int16),
    }
    arrays = {}
    for name, rows in columns.items():
        empty = np.nan if rows.dtype.kind == "f" else 0
        arrays[name] = np.full((len(frames), *rows.shape[1:]), empty, rows.dtype)
        arrays[name][track.frame] = rows
    return arrays


def _ray_px(track: Track) -> Floats:
    """(n, 2) from the face to the tip of its gaze ray in the picture."""
    start = track.origin_mm
    tip = start + track.gaze * start[:, 2:] * _RAY_SHARE
    return (tip[:, :2] / tip[:, 2:] - start[:, :2] / start[:, 2:]) * track.size_px[0] / 2
