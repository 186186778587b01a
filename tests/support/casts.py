"""Made-up analyses: who is on screen when and where, with a face video for each tracklet."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ecs_core.labels import FrameTable
from ecs_core.tracks import Track
from ecs_core.video.encode import write_video
from ecs_core.workflows.persons.adoption import adopt
from ecs_core.workspace import derived, persons, videos

FRAMES = FrameTable.regular(25, 20_000)


class Part(NamedTuple):
    """One tracklet. Parts of one `who` look alike."""

    who: str
    start: int
    end: int
    x: float = 200
    side: float = 200
    shot: int = 0
    alive: bool = True
    walks_px: float = 0
    """How far the face box moves to the right."""


def track(part, number=0):
    count, random = part.end - part.start, np.random.default_rng(number)

    def rows(*values):
        return np.tile(np.array(values, np.float32), (count, 1))

    x, half = part.x, part.side / 3
    sway = np.sin(np.arange(count) / 9)[:, None] * (6, 3, 0) * part.alive
    origin = rows(x - 320, 0, 320) * 220 / part.side
    walked = np.linspace(0, part.walks_px, count, dtype=np.float32)[:, None]
    six = np.array([[-45, -12], [-18, -12], [18, -12], [45, -12], [-13, 30], [13, 30]])
    return Track(
        size_px=(640, 360),
        frame=np.arange(part.start, part.end),
        tracklet=np.full(count, number),
        shot=np.full(count, part.shot),
        box_px=rows(x - half, 180 - half, x + half, 180 + half) + walked * (1, 0, 1, 0),
        crop_px=rows(x, 180, part.side, 0),
        landmarks_px=np.tile(six * part.side / 220 + (x, 180), (count, 1, 1)),
        head_deg=sway + random.normal(0, 0.3, (count, 3)),
        origin_mm=origin,
        gaze=-origin / np.linalg.norm(origin, axis=1, keepdims=True),
        iris_mm=random.normal(0, 0.05, (count, 2, 2)),
        lid_mm=rows(9, 9),
        shoulders_px=np.full((count, 2, 2), np.nan),
        quality=np.ones(count),
    )


def face(who):
    blobs = np.random.default_rng(list(who.encode())).integers(40, 255, (10, 10, 3), np.uint8)
    return cv2.resize(blobs, (48, 48), interpolation=cv2.INTER_CUBIC)


def new_video(workspace):
    return videos.add_without_file(workspace, "talk.mp4", FRAMES)


def cast(workspace, video, *parts):
    """Adopt a new analysis whose tracklets are numbered in this order."""
    analysis = f"{videos.get(workspace, video.id).analysis or 'analysis'}+"
    files = derived.analysis_files(workspace, replace(video, analysis=analysis))
    for number, part in enumerate(parts):
        track(part, number).save(files.tracklet_numbers(number))
        pictures = [face(part.who)] * (part.end - part.start)
        write_video(files.face_video(number), pictures, FRAMES.edges_us[part.start : part.end + 1])
    return adopt(workspace, video, analysis)


def who_has_what(workspace, video, *, ignored=False):
    """The tracklet numbers of each person, by name."""
    return {
        person.name: [tracklet.number for tracklet in persons.tracklets(workspace, person.id)]
        for person in persons.of_video(workspace, video.id, with_ignored=True)
        if person.ignored == ignored
    }


def clip(path, seed=0, frames=10):
    """A tiny video without a face; the seed makes its content."""
    pictures = np.random.default_rng(seed).integers(0, 255, (frames, 32, 48, 3), np.uint8)
    write_video(path, pictures, FRAMES.edges_us[: frames + 1])
    return path
