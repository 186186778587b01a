"""A video's sound, on the clock of its first frame: copied into another file, or as a waveform."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.error import FFmpegError
from av.filter import Graph
from av.stream import Discard
from numpy.typing import NDArray

from ecs_core.files import atomic
from ecs_core.video.container import open_video
from ecs_core.video.probe import VideoInfo

WAVEFORM_STEP_MS = 10
_RATE = 48_000
_FITS_MP4 = ("aac", "mp3")
_MAX_DRIFT_S = 0.03


class Soundtrack:
    """Adds a video's sound, or a file from `write_sound`, to an output in step with its picture."""

    def __init__(self, output: OutputContainer, source: VideoInfo | Path | None) -> None:
        self._output = output
        self._packets: Iterator[av.Packet[Any]] = iter(())
        if isinstance(source, Path):
            self._packets = _written(output, source)
        elif source and source.sound_codec:
            self._packets = (_encoded if needs_encoding(source) else _copied)(output, source)
        self._next = next(self._packets, None)

    def copy_until(self, time_us: int) -> None:
        while self._next is not None and _seconds(self._next) * 1e6 < time_us:
            self._output.mux(self._next)
            self._next = next(self._packets, None)


def needs_encoding(info: VideoInfo) -> bool:
    """Whether there is sound that an MP4 cannot take as it is."""
    framed_alike = info.container in ("mov", "matroska")
    return bool(info.sound_codec) and not (info.sound_codec in _FITS_MP4 and framed_alike)


def write_sound(path: Path, info: VideoInfo) -> None:
    """Encode the sound ahead of a `Soundtrack`: it takes most of a minute for each hour."""
    with atomic(path) as partial, av.open(str(partial), "w", format="mp4") as output:
        for packet in _encoded(output, info):
            output.mux(packet)
        output.start_encoding()  # or sound with no samples would leave no file


def waveform(info: VideoInfo) -> NDArray[np.uint8]:
    """The sound's peak in each 10 ms of the video, with the loudest at 255; empty for no sound."""
    if not info.sound_codec:
        return np.zeros(0, np.uint8)
    step = _RATE * WAVEFORM_STEP_MS // 1000
    peaks = np.zeros(-(-info.frames.duration_ms // WAVEFORM_STEP_MS), np.float32)
    for first, samples in _samples(info, "mono", step * 100):
        loudest = np.maximum.reduceat(np.abs(samples[0]), np.arange(0, samples.shape[1], step))
        target = peaks[round(first / step) :][: len(loudest)]
        target[:] = np.nan_to_num(loudest[: len(target)], posinf=1)
    return np.rint(peaks * 255 / max(peaks.max(), 0.01)).astype(np.uint8)


@contextmanager
def _open_sound(info: VideoInfo) -> Iterator[tuple[InputContainer, av.AudioStream]]:
    with open_video(info.path, quickly=True) as (container, picture):
        picture.discard = Discard.all  # most of the file is then not even read
        yield container, container.streams.audio[0]


def _seconds(packet: "av.Packet[Any]") -> float:
    return (packet.pts or 0) * float(packet.time_base)


def _copied(output: OutputContainer, info: VideoInfo) -> Iterator["av.Packet[Any]"]:
    with _open_sound(info) as (container, source):
        stream = output.add_stream_from_template(source)
        shift, last = round(info.start_us / 1e6 / float(source.time_base)), -1
        for packet in container.demux(source):
            if packet.pts is not None and packet.pts - shift > last:
                packet.pts = packet.dts = last = packet.pts - shift
                packet.stream = stream
                yield packet


def _written(output: OutputContainer, path: Path) -> Iterator["av.Packet[Any]"]:
    with av.open(str(path), format="mp4") as container:
        for source in container.streams.audio:
            stream = output.add_stream_from_template(source)
            for packet in container.demux(source):
                if packet.size:
                    packet.stream = stream
                    yield packet


def _encoded(output: OutputContainer, info: VideoInfo) -> Iterator["av.Packet[Any]"]:
    stream = output.add_stream("aac", _RATE, {"aac_coder": "fast"}, layout="stereo")
    for first, samples in _samples(info, "stereo", 1024):
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.sample_rate, frame.time_base, frame.pts = _RATE, Fraction(1, _RATE), first
        yield from stream.encode(frame)
    yield from stream.encode()


def _samples(info: VideoInfo, layout: str, block: int) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """(channels, block) at a time from the first frame shown, with silence in any gaps."""
    graph, first = None, 0
    for frame in _decoded(info):
        if graph is None:
            graph = Graph()
            graph.link_nodes(
                graph.add_abuffer(
                    sample_rate=frame.sample_rate,
                    format=frame.format.name,
                    layout=frame.layout.name,
                    time_base=frame.time_base,
                ),
                graph.add("aresample", f"{_RATE}:async=1:min_hard_comp={_MAX_DRIFT_S}:first_pts=0"),
                graph.add("aformat", f"sample_fmts=fltp:channel_layouts={layout}"),
                graph.add("asetnsamples", str(block)),
                graph.add("abuffersink"),
            ).configure()
        with suppress(ValueError, EOFError):  # sound that changes its format is left silent
            graph.push(frame)
        for samples in _drain(graph):
            yield first, samples
            first += block
    if graph is not None:
        graph.push(None)
        yield from ((first + i * block, samples) for i, samples in enumerate(_drain(graph)))


def _drain(graph: Graph) -> Iterator[NDArray[Any]]:
    with suppress(BlockingIOError, EOFError):
        while True:
            yield graph.pull().to_ndarray()


def _decoded(info: VideoInfo) -> Iterator[av.AudioFrame]:
    with _open_sound(info) as (container, stream):
        tick_us = float(stream.time_base) * 1e6
        for packet in container.demux(stream):
            with suppress(FFmpegError):
                for frame in packet.decode():
                    if frame.pts is not None:
                        frame.pts -= round(info.start_us / tick_us)
                        if frame.pts * tick_us > info.frames.edges_us[-1]:
                            return
                    yield frame
