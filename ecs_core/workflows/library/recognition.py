"""Telling whether a file is one that the workspace knows."""

import hashlib
from pathlib import Path

from ecs_core.workspace.videos import Content

_BLOCK_BYTES, _BLOCKS = 1 << 17, 32


def content(path: Path) -> Content:
    """The digest covers the size and 4 MB spread from the first byte to the last."""
    status = path.stat()
    digest = hashlib.sha256(str(status.st_size).encode())
    last = max(status.st_size - _BLOCK_BYTES, 0)
    with path.open("rb") as file:
        for block in range(_BLOCKS):
            file.seek(block * last // (_BLOCKS - 1))
            digest.update(file.read(_BLOCK_BYTES))
    return Content(status.st_size, status.st_mtime_ns, digest.hexdigest())


def untouched(path: Path, known: Content) -> bool:
    """Whether size and time are as they were, which spares reading the file."""
    return path.is_file() and ((status := path.stat()).st_size, status.st_mtime_ns) == known[:2]


def same(path: Path, known: Content) -> Content | None:
    """The file's content, if it is the known one."""
    if not path.is_file() or path.stat().st_size != known.size:
        return None
    found = content(path)
    return found if found.digest == known.digest else None


def filed_as(path: Path | None) -> tuple[str, ...]:
    """A copy of a folder holds the same videos; a copy filed under another name is a new one."""
    return path.parts[-2:] if path else ()
