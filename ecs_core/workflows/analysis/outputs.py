"""What workers do after and beside the scan: write a video's derived files. No database here."""

from pathlib import Path

import cv2
import numpy as np

from ecs_core.files import atomic
from ecs_core.perception.tracking import stitch
from ecs_core.perception.tracking.scan import Part
from ecs_core.video.decode import frame_rgb
from ecs_core.video.encode import Piece, assemble
from ecs_core.video.picture import fitted
from ecs_core.video.probe import VideoInfo
from ecs_core.video.sound import waveform
from ecs_core.workspace.derived import AnalysisFiles


def write_tracklets(info: VideoInfo, parts: list[Part], files: AnalysisFiles) -> None:
    cuts = stitch.cuts(parts)
    for number, (track, pieces) in enumerate(stitch.tracklets(parts, cuts, info.frames)):
        track.save(files.tracklet_numbers(number))
        edges_us = info.frames.edges_us[track.frame[0] : track.frame[-1] + 2]
        assemble(files.face_video(number), pieces, edges_us)
    with atomic(files.cuts) as partial:
        np.save(partial, cuts)


def join_proxy(path: Path, info: VideoInfo, parts: list[Part], sound: Path) -> None:
    """`sound` is there if the video's own had to be encoded."""
    pieces = [Piece(part.proxy, len(part)) for part in parts]
    assemble(path, pieces, info.frames.edges_us, sound if sound.exists() else info)


def write_thumbnail(path: Path, info: VideoInfo) -> None:
    """A keyframe from a third of the way in: past any titles, and quick to decode."""
    frame = int(info.keyframes[len(info.keyframes) // 3])
    small = frame_rgb(info, frame, fitted(info.orientation.size_px, 320))
    with atomic(path) as partial:
        partial.write_bytes(cv2.imencode(".jpg", small[:, :, ::-1])[1].tobytes())


def write_waveform(path: Path, info: VideoInfo) -> None:
    with atomic(path) as partial:
        np.save(partial, waveform(info))
