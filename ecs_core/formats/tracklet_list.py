"""The list of tracklets that comes with Wu and Sugano's test set."""

from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats.document import at
from ecs_core.formats.reader import read_rows

_REMEDY = "Give a CSV with the columns video, start and end, in whole frames."


class Listed(NamedTuple):
    """From `start_frame` up to, not including, `end_frame`."""

    video: str
    """The name of its annotation file, without the extension, in lower case."""
    start_frame: int
    end_frame: int


def read_tracklet_list(path: Path) -> list[Listed]:
    rows = read_rows(path)
    for index, header in enumerate(rows):
        columns = [header.find(name) for name in ("video", "start", "end")]
        if None not in columns:
            return [_listed(path, row.line, *map(row.get, columns)) for row in rows[index + 1 :]]
    raise EcsError(path, "it is no list of tracklets", _REMEDY)


def _listed(path: Path, line: int, video: str, start: str, end: str) -> Listed:
    if not video:
        raise EcsError(at(path, line), "it names no video", _REMEDY)
    if not all(cell.isdecimal() and len(cell) < 10 for cell in (start, end)) or int(end) <= int(
        start
    ):
        raise EcsError(at(path, line), f"{start!r} to {end!r} is no stretch of frames", _REMEDY)
    return Listed(video.casefold().removesuffix("_fps25"), int(start), int(end))
