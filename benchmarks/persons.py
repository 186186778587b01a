"""How many persons each path finds, and whether it mixes them: `python -m benchmarks.persons`.

Besides two real clips there are montages that cut between two people every two seconds, with
another zoom and brightness in each shot.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from benchmarks import footage
from benchmarks.timing import header, row
from ecs_core.labels import FrameTable
from ecs_core.video.decode import pictures
from ecs_core.video.encode import write_video
from ecs_core.video.picture import Pixels, Square
from ecs_core.video.probe import probe
from ecs_core.workflows.analyze import analyze
from ecs_core.workspace import Workspace, persons

SHOT_FRAMES, SHOTS = 50, 8


class Camera(NamedTuple):
    """A square of a clip: its centre as shares of width and height, its side of the shorter."""

    clip: str
    x: float = 0.5
    y: float = 0.5
    side: float = 1.0


MONTAGES = {
    "two studios": (Camera("franck.webm"), Camera("address_french.mp4")),
    "two webcams": (Camera("acted_side_glances.mp4"), Camera("reading_never_camera.mp4")),
    "poor pictures": (Camera("interview_glasses_oddheight.avi"), Camera("webcam_overexposed.wmv")),
    "one studio": (
        Camera("two_people_interview.mp4", 0.3, 0.36, 0.62),
        Camera("two_people_interview.mp4", 0.7, 0.36, 0.62),
    ),
}


def montage(path: Path, clips: Path, cameras: tuple[Camera, Camera], shots: int = SHOTS) -> Path:
    """Even shots show the first camera."""

    def frames() -> Iterator[Pixels]:
        for shot in range(shots):
            camera, turn = cameras[shot % 2], shot // 2
            info = probe(clips / camera.clip)
            start = turn * (len(info.frames) - SHOT_FRAMES) // (shots // 2 - 1)
            side = camera.side * min(info.width, info.height) * (1, 0.85, 1.1, 0.92)[turn % 4]
            square = Square(camera.x * info.width, camera.y * info.height, side).matrix(360)
            for picture in pictures(info, start, start + SHOT_FRAMES):
                gain = (1, 0.85, 1.1, 0.95)[turn % 4]
                yield cv2.convertScaleAbs(picture.crop(square, 360), alpha=gain).view(np.uint8)

    write_video(path, frames(), FrameTable.regular(25, shots * SHOT_FRAMES * 40).edges_us)
    return path


def cameras_of(workspace: Workspace, person_id: int) -> set[int]:
    """Which of a montage's two cameras a person's frames come from."""
    return {
        frame // SHOT_FRAMES % 2
        for tracklet in persons.tracklets(workspace, person_id)
        for frame in range(tracklet.start_frame, tracklet.end_frame)
    }


def main() -> None:
    clips = footage.clips()
    header("Path", "Video", "Persons", "Ignored", "Tracklets", "Mixed")
    with tempfile.TemporaryDirectory() as folder:
        files = [clips / "three_people.avi", clips / "two_people_interview.mp4"]
        files += [montage(Path(folder, f"{n}.mp4"), clips, pair) for n, pair in MONTAGES.items()]
        for path, weights in {
            "plain": "off",
            "insightface": str(clips.with_name("weights")),
        }.items():
            os.environ["ECS_INSIGHTFACE"] = weights
            workspace = Workspace(Path(folder, path))
            for video in analyze(files, workspace).videos:
                found = persons.of_video(workspace, video.id, with_ignored=True)
                ignored = sum(person.ignored for person in found)
                count = sum(len(persons.tracklets(workspace, person.id)) for person in found)
                mixed = sum(len(cameras_of(workspace, person.id)) > 1 for person in found)
                known = mixed if Path(video.name).stem in MONTAGES else "–"
                row(path, video.name, len(found) - ignored, ignored, count, known)


if __name__ == "__main__":
    main()
