"""Giving a video its file, and finding that file again. Files are linked, never copied."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.workflows.library.folders import absolute, videos_at
from ecs_core.workflows.library.recognition import content, filed_as, same, untouched
from ecs_core.workspace import derived, videos
from ecs_core.workspace.database import Workspace, WorkspaceLike
from ecs_core.workspace.videos import Content, Video

if TYPE_CHECKING:
    from ecs_core.video.probe import VideoInfo


def locate(workspace: Workspace, video: Video) -> Path:
    """The video's file, checked to be there and unchanged.

    A file that was renamed in its folder, or moved along with the workspace, is linked again.
    """
    if video.path is None:
        raise EcsError(video.name, "only its annotations are here", "Add the video file.")
    known = videos.content(workspace, video.id)
    if untouched(video.path, known):
        return video.path
    for path in _likely_places(workspace, video.id, video.path, known.size):
        if found := same(path, known):
            videos.link(workspace, video.id, path, found)
            return path
    if video.path.exists():
        remedy = "Put the original back, or add this file as a new video."
        raise EcsError(video.path, "the file has changed since it was added", remedy)
    remedy = "Add the file or its folder from where it is now: the video keeps its labels."
    raise EcsError(video.path, "the file is no longer there", remedy)


def relink(workspace: WorkspaceLike, video_id: int, path: PathLike) -> Video:
    """Give a video its file: one that the user names, or the same content found in a folder.

    A folder is also searched for all other videos whose files are gone.
    """
    workspace = Workspace.of(workspace)
    failures: list[EcsError] = []
    video, files = videos.get(workspace, video_id), videos_at(path, failures)
    if not files:
        raise failures[0]
    if not absolute(path).is_dir():
        return (_another_file if video.path else _first_file)(workspace, video, files[0])
    lost = [v for v in videos.every(workspace) if v != video and v.path and not v.path.exists()]
    if video_id not in _find_among(workspace, [video, *lost], files):
        raise EcsError(path, f"{video.name} is not in this folder", "Give the file itself.")
    return videos.get(workspace, video_id)


def register(workspace: Workspace, path: Path, found: Content, video: Video | None) -> Video:
    """Read a file's frames, and store them as this video's or as a new one's."""
    info = _probe(path)
    with workspace.write():
        video = video or videos.add_without_file(workspace, path.name, info.frames)
        videos.describe(workspace, video.id, info.frames, info.width, info.height)
        return videos.link(workspace, video.id, path, found)


def long_enough(path: Path, annotated: Video) -> bool:
    return annotated.duration_ms <= _probe(path).frames.duration_ms + 1000


def _first_file(workspace: Workspace, annotated: Video, path: Path) -> Video:
    if videos.at_path(workspace, path):
        remedy = "Import the annotations again and choose that video for them."
        raise EcsError(path, "it is in the workspace already", remedy)
    if not long_enough(path, annotated):
        cause = f"it ends before the annotations do, at {annotated.duration_ms / 1000:.1f} s"
        raise EcsError(path, cause, "Give the recording that they were made on.")
    return register(workspace, path, content(path), annotated)


def _another_file(workspace: Workspace, video: Video, path: Path) -> Video:
    """Analysing the video afterwards makes its proxy, thumbnail and waveform from the new file."""
    found = content(path)
    if found.digest == video.digest:
        return videos.link(workspace, video.id, path, found)
    if any(other.digest == found.digest for other in videos.at_path(workspace, path)):
        remedy = "Give the right file, or move that video to the bin first."
        raise EcsError(path, "it is the file of another video in the workspace", remedy)
    _check_frames(workspace, video, path)
    for made in (derived.proxy, derived.no_proxy, derived.thumbnail, derived.waveform):
        made(workspace, video).unlink(missing_ok=True)
    return register(workspace, path, found, video)


def _check_frames(workspace: Workspace, video: Video, path: Path) -> None:
    """In a copy whose frames differ in size or timing, the labels would point at other moments."""
    info, frames = _probe(path), videos.frame_table(workspace, video.id)
    new, old = (len(info.frames), info.width, info.height), (len(frames), video.width, video.height)
    if new != old or abs(info.frames.duration_ms - frames.duration_ms) > frames.step_ms:
        shape = "{} frames of {}×{} in {:.1f} s".format
        raise EcsError(
            path,
            f"it has {shape(*new, info.frames.duration_ms / 1000)},"
            f" but {video.name} had {shape(*old, frames.duration_ms / 1000)}",
            "Add it as a new video.",
        )
    if abs(info.frames.edges_ms - frames.edges_ms).max() > frames.step_ms:
        cause = f"its frames are timed differently from those of {video.name}"
        raise EcsError(path, cause, "Add it as a new video.")


def _find_among(workspace: Workspace, wanted: list[Video], files: list[Path]) -> set[int]:
    """Link each video to a file with its content, and return the ids of those found."""
    by_size, by_filing, linked = defaultdict(list), defaultdict(list), set()
    for file in files:
        by_size[file.stat().st_size].append(file)
        by_filing[filed_as(file)].append(file)
    for video in wanted:
        known = videos.content(workspace, video.id)
        for file in chain(by_filing[filed_as(video.path)], by_size[known.size]):
            if found := same(file, known):
                linked.add(videos.link(workspace, video.id, file, found).id)
                break
    return linked


def _likely_places(workspace: Workspace, video_id: int, path: Path, size: int) -> Iterator[Path]:
    yield path
    yield videos.nearby(workspace, video_id)
    with suppress(OSError), os.scandir(path.parent) as entries:
        alike = [Path(e) for e in entries if e.is_file() and e.stat().st_size == size]
        yield from (sibling for sibling in alike if not videos.at_path(workspace, sibling))


def _probe(path: Path) -> "VideoInfo":
    from ecs_core.video.probe import probe  # The first page lists videos without the decoder.

    return probe(path)
