"""Level, steady pictures of a person's eyes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from ecs_core.labels.frames import segments
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.video.picture import Picture, Pixels, Square
from ecs_core.video.seek import own_pictures
from ecs_core.workflows.gaze import kept
from ecs_core.workspace import Workspace, derived, persons, videos
from ecs_core.workspace.persons import Person

TILE_PX = 208
_SIDE_IN_EYE_SPANS = 1.75
"""A tile's side, in distances between the outer eye corners."""


def eye_tiles(workspace: Workspace, person: Person, frames: Sequence[int]) -> bytes:
    """A JPEG with a square around the eyes in each frame, top to bottom; grey without a face."""
    sheet = np.full((len(frames), TILE_PX, TILE_PX, 3), 96, np.uint8)
    if (track := kept.track(workspace, person)) is not None:
        eyes = eye_squares(track)
        video = videos.get(workspace, person.video_id)
        starts = {t.number: t.start_frame for t in persons.tracklets(workspace, person.id)}
        rows = np.searchsorted(track.frame, frames).clip(max=len(track) - 1)
        tiles = np.flatnonzero(track.frame[rows] == frames)
        for number, group in _in_a_row(track, rows[tiles]):
            path, own = derived.face_video(workspace, video, number), rows[tiles[group]]
            if path.exists():
                first = int(track.frame[own[0]]) - starts[number]
                decoded = own_pictures(path, first, len(own))
                sheet[tiles[group]] = list(map(_tile, decoded, track.crop_px[own], eyes[own]))
    picture = cv2.cvtColor(sheet.reshape(-1, TILE_PX, 3), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", picture)[1].tobytes()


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


@lru_cache(maxsize=6)
def eye_squares(track: Track) -> Floats:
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
