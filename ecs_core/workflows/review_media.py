"""The per-frame numbers and the pictures of eyes that the editor draws."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ecs_core.labels.frames import segments
from ecs_core.targets import blinks
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.video.picture import Picture, Pixels, Square
from ecs_core.video.seek import own_pictures
from ecs_core.workspace import Workspace, derived, persons, runs, videos
from ecs_core.workspace.persons import Person

TILE_PX = 208
_SIDE_IN_EYE_SPANS = 1.75
"""A tile's side, in distances between the outer eye corners."""
_RAY_SHARE = 0.35
"""The gaze ray's length, as a share of the face's distance from the camera."""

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
    if not (found := _faces(workspace, person)):
        return arrays
    track, eyes = found
    frames = videos.frame_table(workspace, video.id)
    columns: Arrays = {
        "box": track.box_px.astype(np.int16),
        "eyes": eyes.astype(np.float32),
        "blink": blinks.blinks(track, frames).astype(np.uint8),
    }
    if not blind:
        gaze_deg = cylinder.to_degrees(cylinder.gaze_points(track))
        columns["gaze"] = np.where(track.visible[:, None], gaze_deg, np.nan).astype(np.float32)
        columns["ray"] = np.nan_to_num(_ray_px(track)).astype(np.int16)
    for name, rows in columns.items():
        empty = np.nan if rows.dtype.kind == "f" else 0
        arrays[name] = np.full((len(frames), *rows.shape[1:]), empty, rows.dtype)
        arrays[name][track.frame] = rows
    return arrays


def confidence(workspace: Workspace, run_id: int | None) -> Arrays:
    """A run's confidence in each frame, from 0 to 255, if it has any."""
    sureness = runs.confidence(workspace, run_id) if run_id else None
    return {} if sureness is None else {"confidence": np.rint(sureness * 255).astype(np.uint8)}


def eye_tiles(workspace: Workspace, person: Person, frames: Sequence[int]) -> bytes:
    """A JPEG with a square around the eyes in each frame, top to bottom; grey without a face."""
    sheet = np.full((len(frames), TILE_PX, TILE_PX, 3), 96, np.uint8)
    if found := _faces(workspace, person):
        track, eyes = found
        video = videos.get(workspace, person.video_id)
        starts = {t.number: t.start_frame for t in persons.tracklets(workspace, person.id)}
        rows = np.searchsorted(track.frame, frames).clip(max=len(track) - 1)
        tiles = np.flatnonzero(track.frame[rows] == frames)
        for number, group in _in_a_row(track, rows[tiles]):
            path, own = derived.face_video(workspace, video, number), rows[tiles[group]]
            if path.exists():
                first = int(track.frame[own[0]]) - starts[number]
                faces = own_pictures(path, first, len(own))
                sheet[tiles[group]] = list(map(_tile, faces, track.crop_px[own], eyes[own]))
    return cv2.imencode(".jpg", sheet.reshape(-1, TILE_PX, 3)[..., ::-1])[1].tobytes()


def _in_a_row(track: Track, rows: Ints) -> Iterator[tuple[int, slice]]:
    """The tracklet and the part of `rows` of each run that can be decoded in one go."""
    tracklets = track.tracklet[rows].astype(np.int64)
    keys = (tracklets << 32) + track.frame[rows] - np.arange(len(rows))
    for first, end in zip(*segments(keys), strict=True):
        yield int(tracklets[first]), slice(first, end)


def _tile(face: Picture, crop_px: Floats, eyes: Floats) -> Pixels:
    to_face = cv2.invertAffineTransform(Square(*crop_px.tolist()).matrix(face.size_px[0]))
    to_frame = Square(*eyes.tolist()).matrix(TILE_PX)
    return face.crop(to_face @ np.vstack([to_frame, [0, 0, 1]]), TILE_PX)


def _eye_squares(track: Track) -> Floats:
    """(n, 4) a `Square` centred on the eyes. Its place follows them quickly, the rest slowly."""
    corners = track.landmarks_px[:, :4].astype(np.float64)
    dx, dy = (corners[:, 3] - corners[:, 0]).T
    facing = np.cos(np.radians(track.head_deg[:, 0])).clip(0.6, 1)
    side = np.hypot(dx, dy) / facing * _SIDE_IN_EYE_SPANS
    squares = np.column_stack([corners.mean(axis=1), side, np.degrees(np.arctan2(dy, dx))])
    for rows in track.stretches():
        for columns, frames in ((slice(0, 2), 3), (slice(2, 4), 15)):
            part = squares[rows, columns]
            part[:] = cv2.blur(part.copy(), (1, frames), borderType=cv2.BORDER_REPLICATE)
    return squares


def _ray_px(track: Track) -> Floats:
    """(n, 2) from the face to the tip of its gaze ray in the picture."""
    start = track.origin_mm
    tip = start + track.gaze * start[:, 2:] * _RAY_SHARE
    return (tip[:, :2] / tip[:, 2:] - start[:, :2] / start[:, 2:]) * track.size_px[0] / 2


def _faces(workspace: Workspace, person: Person) -> tuple[Track, Floats] | None:
    """The track and its eye squares. The strip asks many times a second, so they are kept."""
    video = videos.get(workspace, person.video_id)
    paths = [
        derived.tracklet_numbers(workspace, video, tracklet.number)
        for tracklet in persons.tracklets(workspace, person.id)
    ]
    return _load(workspace, person, tuple(filter(Path.exists, paths)))


@lru_cache(maxsize=10)
def _load(
    workspace: Workspace, person: Person, _files: tuple[Path, ...]
) -> tuple[Track, Floats] | None:
    track = derived.load_track(workspace, person)
    return None if track is None else (track, _eye_squares(track))
