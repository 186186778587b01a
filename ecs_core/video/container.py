"""Opening a video file so that the decoder can reach nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from ecs_core.errors import EcsError

MAX_SIDE_PX = 8192
COPY_AGAIN = "Copy it again from its source, or export it again."

_OPTIONS = {
    # FFmpeg gets an open file and no protocol, so a playlist or a reference leads nowhere.
    "protocol_whitelist": "none",
    "max_pixels": str(MAX_SIDE_PX**2),
    "fflags": "+genpts",
}


@contextmanager
def open_video(
    path: Path, *, quickly: bool = False
) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The file and its picture stream. FFmpeg's errors inside the block become the user's.

    FFmpeg decodes some frames to learn their order, unless it opens the file `quickly`. That will
    do for the sound, and for the packets of an MP4, whose index times them all.
    """
    options = _OPTIONS | {"skip_frame": "all"} if quickly else _OPTIONS
    if not path.is_file():
        raise EcsError(path, "there is no such file", "Check the path.")
    if not path.stat().st_size:
        raise EcsError(path, "the file is empty", COPY_AGAIN)
    with path.open("rb") as file:
        try:
            container = av.open(file, "r", options=options, buffer_size=1 << 18)
        except (av.FFmpegError, OSError, ValueError) as error:
            cause = "it is not a video, or it is truncated or damaged"
            raise EcsError(path, cause, "Choose a video file that plays.") from error
        with container:
            try:
                yield container, _picture_stream(path, container)
            except av.FFmpegError as error:
                raise EcsError(path, f"it is damaged ({error.strerror})", COPY_AGAIN) from error


def _picture_stream(path: Path, container: InputContainer) -> VideoStream:
    streams = [s for s in container.streams.video if Disposition.attached_pic not in s.disposition]
    if not streams and container.streams.audio:
        raise EcsError(path, "it has sound only, no picture", "Choose a video file.")
    if not streams or container.format.name == "tty":  # FFmpeg would draw a text file
        raise EcsError(path, "it is not a video", "Choose a video file.")
    stream = streams[0]
    if stream.codec_context is None:
        raise EcsError(path, "there is no decoder for its picture", "Export it again as H.264.")
    return stream
