"""A few frames of a video that `encode` wrote, without probing all of it first."""

from itertools import islice
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.video.container import open_video
from ecs_core.video.orientation import orientation_of
from ecs_core.video.picture import Picture


def own_pictures(path: Path, start: int, count: int) -> list[Picture]:
    """Our videos store their frames in the order shown, so their index is a frame table."""
    found = []
    with open_video(path) as (container, stream):
        if start < len(stream.index_entries):
            stream.codec_context.thread_count = 1
            stamp = stream.index_entries[start].timestamp
            container.seek(stamp, stream=stream)
            frames = (frame for frame in container.decode(stream) if (frame.pts or 0) >= stamp)
            found = [Picture(frame, orientation_of(frame, 1)) for frame in islice(frames, count)]
    if len(found) < count:
        raise EcsError(path, "frames are missing", "Analyse the video again.")
    return found
