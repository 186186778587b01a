"""Frames in the order of the frame table: exactly one picture for each of its rows."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import dropwhile, islice

import numpy as np
from av import VideoFrame
from av.error import FFmpegError

from ecs_core.errors import EcsError
from ecs_core.video.container import COPY_AGAIN, open_video
from ecs_core.video.picture import Picture, Pixels
from ecs_core.video.probe import VideoInfo

MAX_DAMAGED_FRAMES = 300
"""The frame before stands in for a damaged one, as in a player, but not for more in a row."""
_SEEK_TRULY = ("mov", "matroska", "avi", "asf", "mpegts", "flv", "mxf", "dv", "nut")
"""Others are read past: an MPEG program stream, say, stamps frames wrongly after a seek."""
_BURST_PX, _BURST_FRAMES = 10 * 1280 * 720, 16
"""Both limit a burst: the frames of a recorded call can grow far beyond the size of its first."""


def pictures(info: VideoInfo, start: int = 0, stop: int | None = None) -> Iterator[Picture]:
    """Frames `start` up to `stop`, decoded on one core."""
    stop = len(info.frames) if stop is None else min(stop, len(info.frames))
    wanted, held = start, None

    def stand_ins(until: int, frame: VideoFrame | None) -> list[Picture]:
        if frame is None or until - wanted > MAX_DAMAGED_FRAMES:
            cause = f"it is damaged from {info.frames.edges_ms[wanted] / 1000:.1f} s"
            raise EcsError(info.path, cause, COPY_AGAIN)
        return [Picture(frame, info.orientation)] * (until - wanted)

    if start >= stop:
        return
    for index, frame in _decode_from(info, start):
        if index > wanted:
            yield from stand_ins(min(index, stop), frame if held is None else held)
        if wanted <= index < stop:
            yield Picture(frame, info.orientation)
        wanted, held = max(wanted, index + 1), frame
        if wanted >= stop:
            return
    yield from stand_ins(stop, held)


def in_bursts(
    info: VideoInfo, start: int, stop: int, *, ahead: bool
) -> Generator[Picture, None, None]:
    """`pictures` for heavy work on each: decoding several at a time keeps the caches warm.

    With `ahead` another thread decodes meanwhile, which pays only where a core is idle.
    """
    source = pictures(info, start, stop)
    count = min(max(_BURST_PX // (info.width * info.height), 1), _BURST_FRAMES)

    def decode() -> list[Picture]:
        return list(islice(source, count))

    with ThreadPoolExecutor(1) as thread:
        burst = decode()
        while burst:
            following = thread.submit(decode).result if ahead else decode
            yield from burst
            del burst  # so that the decoder can use its memory again
            burst = following()


def frame_rgb(info: VideoInfo, index: int, size_px: tuple[int, int] | None = None) -> Pixels:
    """(height, width, 3) one frame as shown, at its own size or another."""
    (picture,) = pictures(info, index, index + 1)
    return picture.rgb(size_px)


def _decode_from(info: VideoInfo, start: int) -> Iterator[tuple[int, VideoFrame]]:
    """Numbered frames from `start` or before. Some containers seek late, so back off until not."""
    key, back = int(np.searchsorted(info.keyframes, start, "right")) - 1, 1
    while key > 0:
        frames = _decode(info, int(info.keyframes[key]))
        first = next(frames, None)
        if first and first[0] <= start:
            yield first
            yield from frames
            return
        key, back = key - back, back * 2
    yield from _decode(info, 0)


def _decode(info: VideoInfo, keyframe: int) -> Iterator[tuple[int, VideoFrame]]:
    with open_video(info.path) as (container, stream):
        stream.codec_context.thread_count = 1
        packets = container.demux(stream)
        if keyframe and info.pts is not None:
            stamp = int(info.pts[keyframe])
            if info.container in _SEEK_TRULY:
                container.seek(stamp, stream=stream)
            packets = dropwhile(lambda p: not p.is_keyframe or (p.pts or 0) < stamp, packets)
        index = -1
        for packet in packets:
            try:
                frames = packet.decode()
            except FFmpegError:
                continue
            for frame in frames:
                if info.pts is None or frame.pts is None:
                    index += 1
                else:
                    index = int(info.pts.searchsorted(frame.pts, "right")) - 1
                if index >= 0:
                    yield index, frame
