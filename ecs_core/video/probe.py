"""What a video file holds, read from its packets rather than trusted from its header."""

from array import array
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from av import VideoFrame
from av.container import InputContainer
from av.error import FFmpegError
from av.video.stream import VideoStream
from numpy.typing import NDArray

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable
from ecs_core.video.container import COPY_AGAIN, MAX_SIDE_PX, open_video
from ecs_core.video.orientation import Orientation, orientation_of

MAX_HOURS = 48
_UNKNOWN = np.iinfo(np.int64).min
_STORE_DISPLAY_TIMES = ("mov", "matroska", "mpegts", "flv")


@dataclass(frozen=True, eq=False)
class VideoInfo:
    """A video as it is shown: upright, with square pixels, timed from its first frame."""

    path: Path
    frames: FrameTable
    orientation: Orientation
    start_us: int
    """The first frame's time on the file's own clock."""
    pts: NDArray[np.int64] | None
    """(n,) each frame's stamp in the file; `None` where frames can only be told by counting."""
    keyframes: NDArray[np.intp]
    """The frames at which decoding can start, from 0."""
    container: str
    codec: str
    pixel_format: str
    colorspace: int
    reordered: bool
    """Whether frames are stored in another order than they are shown."""
    finished: bool
    """Whether the header gives a duration. A recording that was streamed to disk has none."""
    sound_codec: str | None

    @property
    def width(self) -> int:
        return self.orientation.size_px[0]

    @property
    def height(self) -> int:
        return self.orientation.size_px[1]


def probe(path: str | Path) -> VideoInfo:
    """Read a video's frame table and shape, or say why it is of no use."""
    path = Path(path)
    stat = path.stat() if path.is_file() else None
    return _probe(path, stat and (stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


def start_us(path: Path) -> int:
    """`VideoInfo.start_us`, without reading the whole file."""
    with open_video(path) as (container, stream):
        return round((_first_frame(path, container, stream).pts or 0) * _tick_us(stream))


@lru_cache(maxsize=128)
def _probe(path: Path, _version: object) -> VideoInfo:
    with open_video(path) as (container, stream):
        _check_size(path, stream.codec_context.width, stream.codec_context.height)
        first = _first_frame(path, container, stream)
        _check_size(path, first.width, first.height)
        orientation = orientation_of(first, float(stream.sample_aspect_ratio or 1))
        _check_size(path, *orientation.size_px)
        kind, may_reorder = container.format.name.split(",")[0], stream.codec_context.has_b_frames
        rate = float(stream.guessed_rate or stream.average_rate or 25)
    with open_video(path, quickly=kind == "mov") as (container, stream):
        stamps, lengths, is_key = _read_packets(path, container, stream)
        tick_us = _tick_us(stream)
        codec, sounds = stream.codec_context.codec.canonical_name, container.streams.audio
        sound = sounds[0].codec_context if sounds else None
        finished = container.duration_estimation_method == "stream" and bool(container.duration)
        sound_codec = sound.codec.canonical_name if sound else None
    if len(stamps) < 2:
        raise EcsError(path, "it is a single picture, not a video", "Choose a video file.")

    steps = np.diff(stamps.astype(float)) * tick_us
    reordered = bool((steps < 0).any())
    clockless = (stamps == _UNKNOWN).any() or steps.min() < -5e6 or np.median(np.abs(steps)) == 0
    counted = clockless or (may_reorder and not reordered and kind not in _STORE_DISPLAY_TIMES)
    pts = np.unique(stamps if counted else stamps[stamps >= (first.pts or 0)])
    if len(pts) < 2 and not clockless:
        raise EcsError(path, "its frames cannot be decoded", COPY_AGAIN)
    starts_us = np.arange(len(stamps)) * 1e6 / rate if clockless else (pts - pts[0]) * tick_us
    last_us = lengths[stamps.argmax()] * tick_us
    if clockless or last_us < 1000:
        last_us = np.median(np.diff(starts_us))
    if starts_us[-1] + last_us > MAX_HOURS * 3.6e9:
        raise EcsError(path, f"it lasts more than {MAX_HOURS} hours", "Split it into parts.")
    keyframes = np.zeros(0) if counted else np.searchsorted(pts, stamps[is_key])
    return VideoInfo(
        path=path,
        frames=FrameTable(np.rint(np.append(starts_us, starts_us[-1] + last_us)).astype(np.int64)),
        orientation=orientation,
        start_us=round((first.pts or 0) * tick_us),
        pts=None if counted else pts,
        keyframes=np.union1d([0], keyframes).astype(np.intp),
        container=kind,
        codec=codec,
        pixel_format=first.format.name,
        colorspace=first.colorspace,
        reordered=reordered,
        finished=finished,
        sound_codec=sound_codec,
    )


def _tick_us(stream: VideoStream) -> float:
    return float(stream.time_base) * 1e6


def _check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PX:
        cause = f"its picture is {width}×{height} pixels; the limit is {MAX_SIDE_PX} a side"
        raise EcsError(path, cause, "Export it at a lower resolution.")


def _first_frame(path: Path, container: InputContainer, stream: VideoStream) -> VideoFrame:
    stream.codec_context.thread_count = 1
    for packet in container.demux(stream):
        try:
            frames = packet.decode()
        except FFmpegError:  # a recording may begin between two keyframes
            continue
        if frames:
            return frames[0]
    cause = f"no frame can be decoded: it is truncated, damaged or over {MAX_SIDE_PX} pixels a side"
    raise EcsError(path, cause, COPY_AGAIN)


def _read_packets(
    path: Path, container: InputContainer, stream: VideoStream
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_]]:
    """The stamp, length and keyframe flag of each packet that is shown, in the stored order."""
    rows, ends, wanted = array("q"), {}, stream.index
    for packet in container.demux():
        if not packet.size:
            continue
        stamp, length, index = packet.pts, packet.duration or 0, packet.stream_index
        if stamp is not None:
            ends[index] = stamp + length
        if index == wanted and not packet.is_discard:
            rows.extend((_UNKNOWN if stamp is None else stamp, length, packet.is_keyframe))
    held_s = max(
        (end * float(container.streams[i].time_base) for i, end in ends.items()), default=0
    )
    if _is_truncated(container, stream, held_s):
        raise EcsError(path, f"it is truncated: it stops after {held_s:.1f} s", COPY_AGAIN)
    table = np.array(rows, np.int64).reshape(-1, 3)
    return table[:, 0], table[:, 1], table[:, 2] > 0


def _is_truncated(container: InputContainer, stream: VideoStream, held_s: float) -> bool:
    """Whether the header promises more than the packets hold. A decoder would just stop."""
    kind = container.format.name.split(",")[0]
    if kind == "mov" and len(stream.index_entries):
        last = stream.index_entries[len(stream.index_entries) - 1]
        return last.pos + last.size > (container.size or np.inf)
    promised_s = 0.0
    if kind == "avi":
        promised_s = stream.frames * float(stream.time_base)
    elif kind in ("matroska", "flv") and container.duration_estimation_method == "stream":
        promised_s = (container.duration or 0) / 1e6
    return promised_s - held_s > 1
