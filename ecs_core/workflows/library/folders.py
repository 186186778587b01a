"""The video files at a path."""

import os
from pathlib import Path

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.workspace.database import DATABASE

_KINDS = """3g2 3gp asf avi divx dv f4v flv m2t m2ts m2v m4v mjpeg mkv mod mov mp4 mpeg mpg mts mxf
nut ogv qt rm rmvb tod ts vob webm wmv y4m"""
SUFFIXES = frozenset(f".{kind}" for kind in _KINDS.split())
"""What counts as a video in a folder. A file that is named is tried whatever its suffix."""


def absolute(path: PathLike) -> Path:
    """A link keeps its own name, which is the one that annotations know."""
    given = Path(os.path.expanduser(path))  # noqa: PTH111, Path's raises for ~draft.mp4
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name


def videos_at(given: PathLike, failures: list[EcsError]) -> list[Path]:
    """The file, or the videos in the folder and below. What cannot be read joins `failures`."""
    path = absolute(given)
    if path.is_file():
        return _usable([path], failures)
    if not path.is_dir():
        raise EcsError(given, "there is no such file or folder", "Check the path.")
    found, seen = [], set()
    walk = os.walk(path, onerror=lambda error: failures.append(explain(error)), followlinks=True)
    for folder, subfolders, names in walk:
        if (real := Path(folder).resolve()) in seen:  # a link back to where we have been
            subfolders.clear()
            continue
        seen.add(real)
        skipped = ("derived",) if DATABASE in names else ()
        subfolders[:] = sorted(
            name for name in subfolders if name[0] != "." and name not in skipped
        )
        files = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        found += [file for file in files if file.suffix.lower() in SUFFIXES]
    if not found:
        remedy = "Choose another folder, or name the files themselves."
        raise EcsError(given, "there is no video in this folder", remedy)
    return _usable(found, failures)


def _usable(files: list[Path], failures: list[EcsError]) -> list[Path]:
    """Each of the others gets its line among the failures."""
    usable = []
    for file in files:
        readable = str(file).encode(errors="replace").decode()
        if readable != str(file):
            failures.append(EcsError(readable, "its path is not valid Unicode", "Rename it."))
        elif not os.path.isfile(file):  # noqa: PTH113, Path's raises where access is denied
            remedy = "If it is a link, connect the drive that it points to."
            failures.append(EcsError(file, "there is no file to read there", remedy))
        else:
            usable.append(file)
    return usable
