"""Videos that arrive through the browser. Unlike linked ones, they are kept in the workspace."""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.files import PARTIAL_PREFIX
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.library.recognition import content, same
from ecs_core.workspace import Workspace, videos
from ecs_core.workspace.videos import Video

MAX_UPLOAD_GB = 50
_RESERVE_BYTES = 2**28
"""An upload never takes the last of the disk, which saving an edit needs."""
_ABANDONED_S = 24 * 3600


def file_name(sent: str) -> str:
    """A name that every file system takes, with no folder in it."""
    last = re.split(r"[/\\]", sent)[-1]
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", last).strip(". ")
    if not 0 < len(name.encode()) <= 255:
        raise EcsError("upload", "the file's name is empty or too long", "Rename the file.")
    return name


@contextmanager
def staging(workspace: Workspace, name: str, size: int) -> Iterator[Path]:
    """A scratch file for an upload of this many bytes; gone afterwards unless `keep` took it."""
    folder = workspace.root / "videos"
    folder.mkdir(exist_ok=True)
    for old in folder.glob(f"{PARTIAL_PREFIX}*"):
        with suppress(FileNotFoundError):
            if time.time() - old.stat().st_mtime > _ABANDONED_S:
                old.unlink()
    remedy = "Add it by its path instead, which copies nothing."
    if size > MAX_UPLOAD_GB * 10**9:
        raise EcsError(name, f"it is larger than the upload limit of {MAX_UPLOAD_GB} GB", remedy)
    if size + _RESERVE_BYTES > shutil.disk_usage(folder).free:
        raise EcsError(name, "the workspace's disk has too little room for it", remedy)
    path = folder / f"{PARTIAL_PREFIX}{secrets.token_hex(6)}"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def keep(workspace: Workspace, staged: Path, name: str) -> Video:
    """Add a whole upload under its name. What is no video, or is there already, is not kept."""
    if twin := _with_same_content(workspace, staged):
        return twin
    path = _claim(staged.parent, name)
    staged.replace(path)
    added = add_videos(path, workspace)
    for failure in added.failures:
        path.unlink()
        raise EcsError(name, failure.cause, failure.remedy)
    videos.mark_own_copy(workspace, added.videos[0].id)
    return added.videos[0]


def _with_same_content(workspace: Workspace, path: Path) -> Video | None:
    """A video whose own file is a copy of this one. It comes out of the bin if it is there."""
    found = content(path)
    for twin in videos.with_digest(workspace, found.digest):
        if twin.path and (own := same(twin.path, found)):
            return videos.link(workspace, twin.id, twin.path, own)
    return None


def _claim(folder: Path, name: str) -> Path:
    """`name` in the first of `upload`, `upload 2`, ... that has none."""
    for number in count(1):
        path = folder / f"upload {number}".removesuffix(" 1") / name
        path.parent.mkdir(exist_ok=True)
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
