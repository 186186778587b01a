"""Decoding one part of a video, once, for all that needs its pixels."""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from ecs_core.files import PARTIAL_PREFIX
from ecs_core.perception import insight
from ecs_core.perception.measuring.detector import Detector
from ecs_core.perception.tracking.cuts import Cuts
from ecs_core.perception.tracking.tracker import Tracker
from ecs_core.video.decode import in_bursts
from ecs_core.video.picture import Picture
from ecs_core.video.probe import VideoInfo
from ecs_core.video.proxy import ProxyEncoder

VERSION = 2
"""Raised whenever a scan would give other numbers, so that old parts are not resumed."""
_PART_MS = (8_000, 60_000)
_PARTS_WANTED = 60


@dataclass(frozen=True)
class Part:
    """Frames `start` up to `stop`. Its folder appears when it is whole, so it is a checkpoint."""

    start: int
    stop: int
    folder: Path

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def scene(self) -> Path:
        return self.folder / "scene.npz"

    @property
    def proxy(self) -> Path:
        return self.folder / "proxy.mp4"

    def faces(self) -> list[Path]:
        """Each face's `Track`, with its piece of face video beside it as `.mp4`."""
        return sorted(self.folder.glob("face-*.npz"))


def most_parts(duration_ms: int) -> int:
    """No video this long is split into more."""
    return math.ceil(duration_ms / _PART_MS[0])


def plan(info: VideoInfo, folder: Path) -> list[Part]:
    """Split a video at keyframes, in a way that does not depend on how many workers there are."""
    times_ms, duration_ms = info.frames.edges_ms, info.frames.duration_ms
    length_ms = float(np.clip(duration_ms / _PARTS_WANTED, *_PART_MS))
    count = max(math.floor(duration_ms / length_ms), 1)
    aims_ms = np.arange(1, count) * duration_ms / count
    keys = info.keyframes
    nearest = np.rint(np.interp(aims_ms, times_ms[keys], np.arange(len(keys)))).astype(int)
    edges = np.union1d([0, len(info.frames)], keys[nearest]).tolist()
    return [Part(start, stop, folder / f"{start}-{stop}") for start, stop in pairwise(edges)]


def scan(
    info: VideoInfo,
    part: Part,
    pack: insight.Pack | None,
    *,
    with_proxy: bool,
    spare_core: bool = False,
) -> None:
    """Follow the faces and cuts through a part, and encode its face videos and proxy."""
    cv2.setNumThreads(0)
    part.folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=part.folder.parent) as scratch:
        draft = Part(part.start, part.stop, Path(scratch) / "part")
        draft.folder.mkdir()
        with closing(in_bursts(info, part.start, part.stop, ahead=spare_core)) as pictures:
            _scan(info, pictures, draft, Detector.of(pack), with_proxy)
        for video in draft.folder.iterdir():
            with video.open("rb+") as file:
                os.fsync(file.fileno())
        if not part.folder.exists():  # a cluster may run a part twice
            draft.folder.rename(part.folder)


def _scan(
    info: VideoInfo, pictures: Iterator[Picture], part: Part, detector: Detector, with_proxy: bool
) -> None:
    times_ms = (info.frames.edges_us[part.start : part.stop] / 1000).tolist()
    tracker, cuts = Tracker(info, detector, part.folder), Cuts(info.frames.step_ms)
    cut_frames = []
    with ExitStack() as stack:
        stack.callback(tracker.end_shot)
        proxy = stack.enter_context(closing(ProxyEncoder(part.proxy, info))) if with_proxy else None
        for frame, picture in enumerate(pictures, part.start):
            if cuts.begins_shot(picture):
                cut_frames.append(frame)
                tracker.end_shot()
            tracker.add(picture, frame, times_ms[frame - part.start], last=frame == part.stop - 1)
            if proxy:
                proxy.add(picture)
    for face in tracker.ended:
        face.measures.track(info.orientation.size_px).save(face.video.path.with_suffix(".npz"))
    np.savez(
        part.scene, cuts=np.array(cut_frames, np.int64), glimpses=cuts.ends, usual_change=cuts.usual
    )
