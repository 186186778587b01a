"""A stand-in for a video that the browser cannot play, or cannot step quickly and exactly."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ecs_core.files import PARTIAL_PREFIX
from ecs_core.video.decode import pictures
from ecs_core.video.encode import Encoder, Piece, assemble
from ecs_core.video.picture import Picture, fitted
from ecs_core.video.probe import VideoInfo

LONGEST_SIDE_PX = 640
_PLAYS = {"mov": ("h264", "vp9", "av1"), "matroska": ("vp8", "vp9", "av1")}
_SOUNDS = (None, "aac", "mp3", "opus", "vorbis", "flac")
_MAX_STEP_PX = 90 * 1280 * 720
"""What a step may have to decode since the last keyframe: about 70 ms in Chromium."""
_RAGGED_END = 5
"""A copy that is cut short lacks some of its last frames. That does not make its rate variable."""


def needs_proxy(info: VideoInfo) -> bool:
    plays = (
        info.codec in _PLAYS.get(info.container, ())
        and info.pixel_format in ("yuv420p", "yuvj420p")
        and info.sound_codec in _SOUNDS
        and not info.orientation.mirrored
        and (info.container == "mov" or not info.orientation.quarter_turns)
        and info.pts is not None
        and info.finished
        and info.start_us == 0  # browsers need not agree on where a late start lies
    )
    longest_group = np.diff(info.keyframes, append=len(info.frames)).max()
    lengths_us = np.diff(info.frames.edges_us)[: max(len(info.frames) - _RAGGED_END, 1)]
    # Browsers land on a neighbouring frame where reordered frames last unequal times.
    inexact = info.reordered and np.ptp(lengths_us) > 2000
    return bool(not plays or inexact or longest_group * info.width * info.height > _MAX_STEP_PX)


class ProxyEncoder:
    """Encodes consecutive frames into one piece of a proxy: upright, small, quick to step."""

    def __init__(self, path: Path, info: VideoInfo) -> None:
        self._size_px = fitted(info.orientation.size_px, LONGEST_SIDE_PX)
        self._encoder = Encoder(path, self._size_px, quantiser=27, colorspace=info.colorspace)

    def add(self, picture: Picture) -> None:
        self._encoder.add(picture.yuv(self._size_px))

    def close(self) -> None:
        self._encoder.close()


def write_proxy(path: Path, info: VideoInfo) -> None:
    """Make a whole proxy at once, with the video's frames, timing and sound."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=path.parent) as folder:
        piece = Piece(Path(folder) / path.name, len(info.frames))
        with closing(ProxyEncoder(piece.path, info)) as encoder:
            for picture in pictures(info):
                encoder.add(picture)
        assemble(path, [piece], info.frames.edges_us, info)
