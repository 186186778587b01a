"""A file that an export is to write, and its name."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ecs_core.workflows.imports.matching import without_extension


class Content(NamedTuple):
    text: str
    holds: str
    notes: list[str]


class Output(NamedTuple):
    name: str
    content: Callable[[Path], Content]
    """Of the file at that path."""
    copy_of: str | None = None
    """The user's own file, which it must never replace."""


def file_stems(names: dict[int, str]) -> dict[int, str]:
    """From `videos.display_names`: `cam1`, or `P01_cam1`; no two alike in any letter case."""
    safe = {id_: re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-200:] for id_, name in names.items()}
    counts = Counter(without_extension(name).casefold() for name in safe.values())
    stems, taken = {}, set()
    for id_, name in safe.items():
        stem = without_extension(name)
        stem = (stem if counts[stem.casefold()] == 1 else name).lstrip(".") or "video"
        while stem.casefold() in taken:
            stem += f"_{id_}"
        taken.add(stem.casefold())
        stems[id_] = stem
    return stems
