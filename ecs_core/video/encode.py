"""Writing H.264 that any browser plays and steps quickly, timed by a frame table."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.video.container import open_video
from ecs_core.video.picture import Pixels
from ecs_core.video.probe import VideoInfo
from ecs_core.video.sound import Soundtrack

KEYFRAME_EVERY = 12
_TICK = Fraction(1, 1_000_000)
_BT601 = 6  # FFmpeg's code for the matrix that OpenCV and swscale use


class Encoder:
    """Encodes frames one at a time into an untimed piece, which `assemble` makes a video of."""

    def __init__(
        self,
        path: Path,
        size_px: tuple[int, int],
        *,
        quantiser: int,
        colorspace: int = _BT601,
        preset: str = "ultrafast",
        threads: int = 1,
    ) -> None:
        """With `threads=0` it encodes on all cores, while the caller makes the next frames."""
        self._container = av.open(str(path), "w", format="mp4")
        options = {"preset": preset, "qp": str(quantiser), "bf": "0", "tune": "zerolatency"}
        self._stream = self._container.add_stream("libx264", 25, options)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size_px, "yuv420p"
        codec.gop_size, codec.color_range = KEYFRAME_EVERY, ColorRange.MPEG
        codec.thread_count, codec.thread_type = threads, "FRAME"
        codec.colorspace = colorspace or _BT601  # 0 is RGB, which has been converted by now
        self._count = 0

    def add(self, pixels: Pixels) -> None:
        """Append a frame: (height, width, 3) RGB or (1.5 × height, width) I420."""
        frame = av.VideoFrame.from_numpy_buffer(pixels, "rgb24" if pixels.ndim == 3 else "yuv420p")
        if pixels.ndim == 3:
            frame = frame.reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU601, dst_color_range=ColorRange.MPEG
            )
        frame.pts, self._count = self._count, self._count + 1
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())


class Piece(NamedTuple):
    """The first `frames` frames of an `Encoder`'s file."""

    path: Path
    frames: int


def assemble(
    path: Path,
    pieces: list[Piece],
    edges_us: NDArray[np.int64],
    sound: VideoInfo | Path | None = None,
) -> None:
    """Join pieces without encoding again, timed from 0 by the (n + 1,) edges of their frames."""
    with atomic(path) as partial, av.open(str(partial), "w", format="mp4") as output:
        stream = _stream_like(output, pieces[0].path)
        soundtrack = Soundtrack(output, sound)
        starts_us, lengths_us = edges_us[:-1] - edges_us[0], np.diff(edges_us)
        for packet, start_us, length_us in zip(
            _packets(pieces), starts_us, lengths_us, strict=True
        ):
            packet.stream, packet.time_base = stream, _TICK
            packet.pts = packet.dts = int(start_us)
            packet.duration = int(length_us)
            output.mux(packet)
            soundtrack.copy_until(int(start_us + length_us))


def write_video(
    path: Path,
    frames: Iterable[Pixels],
    edges_us: NDArray[np.int64],
    sound: VideoInfo | None = None,
    *,
    threads: int = 1,
) -> None:
    """Write RGB frames as an MP4, with another video's sound. An odd row or column is dropped."""
    with atomic(path) as piece:
        encoder = None
        try:
            for rgb in frames:
                height, width = rgb.shape[0] // 2 * 2, rgb.shape[1] // 2 * 2
                encoder = encoder or Encoder(
                    piece, (width, height), quantiser=21, preset="veryfast", threads=threads
                )
                encoder.add(np.ascontiguousarray(rgb[:height, :width]))
        finally:
            if encoder:
                encoder.close()
        assemble(piece, [Piece(piece, len(edges_us) - 1)], edges_us, sound)


def _stream_like(output: OutputContainer, piece: Path) -> av.VideoStream:
    with open_video(piece) as (_, template):
        stream = output.add_stream_from_template(template)
    stream.time_base = _TICK
    return stream


def _packets(pieces: list[Piece]) -> Iterator["av.Packet[Any]"]:
    for piece in pieces:
        with open_video(piece.path) as (container, stream):
            if stream.frames < piece.frames:
                raise EcsError(piece.path, "frames are missing", "Delete it and analyse again.")
            yield from islice(container.demux(stream), piece.frames)
