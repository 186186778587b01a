"""Adding files and folders to a workspace, so that no video is there twice."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.progress import Progress, silent
from ecs_core.workflows.library.folders import SUFFIXES, videos_at
from ecs_core.workflows.library.linking import long_enough, register
from ecs_core.workflows.library.recognition import content, filed_as, same, untouched
from ecs_core.workspace import bin, codings, persons, videos
from ecs_core.workspace.database import Workspace, WorkspaceLike
from ecs_core.workspace.videos import Content, Video


@dataclass(frozen=True)
class Added:
    """`videos` also holds those that the workspace had already."""

    videos: list[Video]
    failures: list[EcsError]


@dataclass(frozen=True)
class _Twins:
    """The videos of one content, sorted out once, since a folder may hold thousands of copies."""

    in_place: dict[tuple[str, ...], list[Video]] = field(default_factory=dict)
    lost: dict[tuple[str, ...], list[Video]] = field(default_factory=dict)
    """Both are keyed by `filed_as`."""


def add_videos(
    paths: PathLike | Iterable[PathLike], workspace: WorkspaceLike, *, progress: Progress = silent
) -> Added:
    """Add files, and the videos in folders and their subfolders.

    A video that is there already is not added again, one that has moved is linked to its new
    place, and a recording known only from annotations gets the file that has its name.
    """
    workspace = Workspace.of(workspace, create=True)
    files: dict[Path, None] = {}
    failures: list[EcsError] = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        try:
            files |= dict.fromkeys(videos_at(path, failures))
        except (EcsError, OSError) as error:
            failures.append(explain(error))
    waiting = _waiting_for(workspace, files)
    added: dict[int, Video] = {}
    twins: dict[str, _Twins] = {}
    for index, file in enumerate(files):
        progress(index / len(files), f"Adding {file.name}")
        try:
            video = _add(workspace, file, waiting.get(file), twins)
            added[video.id] = video
        except (EcsError, OSError) as error:
            failures.append(explain(error))
    return Added(list(added.values()), failures)


def _add(
    workspace: Workspace, path: Path, waiting: Video | None, twins: dict[str, _Twins]
) -> Video:
    before = videos.at_path(workspace, path)
    for video in before:
        if untouched(path, videos.content(workspace, video.id)):
            return video
    found = content(path)
    if found.digest not in twins:
        twins[found.digest] = _twins(workspace, found.digest)
    if known := _link_twin(workspace, path, found, twins[found.digest]):
        return known
    fits = waiting and long_enough(path, waiting)
    video = register(workspace, path, found, waiting if fits else None)
    twins[found.digest].in_place[filed_as(path)] = [video]
    for old in before:
        people = persons.of_video(workspace, old.id, with_ignored=True)
        if not any(codings.of_person(workspace, person.id) for person in people):
            bin.discard(workspace, "video", old.id)
    return video


def _twins(workspace: Workspace, digest: str) -> _Twins:
    twins = _Twins()
    for video in videos.with_digest(workspace, digest):
        known = videos.content(workspace, video.id)
        there = video.path and (untouched(video.path, known) or same(video.path, known))
        (twins.in_place if there else twins.lost).setdefault(filed_as(video.path), []).append(video)
    return twins


def _link_twin(workspace: Workspace, path: Path, found: Content, twins: _Twins) -> Video | None:
    """The video that is at this path or filed alike, or else one that has lost its file."""
    filing = filed_as(path)
    alike = twins.in_place.get(filing, [])
    if here := next((video for video in alike if video.path == path), None):
        return videos.link(workspace, here.id, path, found)
    if filing not in twins.lost and alike and (own := alike[0].path):
        return videos.link(workspace, alike[0].id, own, content(own))
    if not twins.lost:
        return None
    was = filing if filing in twins.lost else next(iter(twins.lost))
    video = videos.link(workspace, twins.lost[was].pop(0).id, path, found)
    if not twins.lost[was]:
        del twins.lost[was]
    twins.in_place.setdefault(filing, []).append(video)
    return video


def _waiting_for(workspace: Workspace, files: Iterable[Path]) -> dict[Path, Video]:
    """The recordings without a file that match exactly one file, which matches no other."""
    by_stem = defaultdict(list)
    for file in files:
        by_stem[_folded(file.stem)].append(file)
    claims = defaultdict(list)
    for video in videos.without_file(workspace):
        name = PurePosixPath(_folded(video.name))
        fitting = [
            file
            for file in by_stem[name.stem if name.suffix in SUFFIXES else name.name]
            if name.parent.name in ("", _folded(file.parent.name))
        ]
        if len(fitting) == 1:
            claims[fitting[0]].append(video)
    return {file: claimants[0] for file, claimants in claims.items() if len(claimants) == 1}


def _folded(name: str) -> str:
    """macOS may spell an accent as two characters where annotations have one."""
    return unicodedata.normalize("NFC", name).casefold()
