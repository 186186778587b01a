"""Which video an annotation file is about."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, Medium, media, own
from ecs_core.workspace.videos import Video

Parts = tuple[str, ...]
_EXTENSION = re.compile(r"\.(?:[a-z][a-z0-9]{1,3}|3gp)\Z", re.IGNORECASE)
_GAP = re.compile("[ _.-]+")
_NUMBER = re.compile(r"\d+")


class Place(NamedTuple):
    video: Video
    medium: Medium | None
    """The file's link to that video, if it has one."""


class VideoIndex:
    """Finds videos by the ends of their paths, in a time that does not grow with their number."""

    def __init__(self, videos: Iterable[Video]) -> None:
        self._by_tail: defaultdict[Parts, list[Video]] = defaultdict(list)
        self._by_grandparent: defaultdict[tuple[Parts, str], list[Video]] = defaultdict(list)
        self._series: defaultdict[tuple[Parts, int, str], set[str]] = defaultdict(set)
        """By tail, levels up and a folder's name without its numbers: the folders there are."""
        self._words: set[str] = set()
        for video in videos:
            self.add(video)

    def add(self, video: Video) -> None:
        *folders, name = _parts(video.path or video.name)
        self._words.update(_GAP.split(without_extension(name)))
        tails = {
            (*folders[first:], last)
            for first in range(len(folders) + 1)
            for last in (name, without_extension(name))
        }
        if folders:
            tails.add((f"{folders[-1]}_{without_extension(name)}",))
        parents = [(up, _NUMBER.sub("0", one), one) for up, one in enumerate(folders[:-3:-1], 1)]
        for tail in tails:
            self._by_tail[tail].append(video)
            for up, series, folder in parents[len(tail) - 1 :]:
                self._series[tail, up, series].add(folder)
            if len(tail) < 3 and folders[1:]:
                self._by_grandparent[tail, folders[-2]].append(video)

    def named(self, document: Document, name: str) -> list[Place]:
        """The video that the user chose, by its name and as many folders as it takes."""
        found = self._by_tail.get(_parts(name)) or self._by_tail.get(_parts(os.path.realpath(name)))
        linked = {place.video.id: place for place in self._linked(document)}
        return [linked.get(video.id, Place(video, None)) for video in found or []]

    def places(self, document: Document, recording: str = "", *, alone: bool = True) -> list[Place]:
        """The videos that a recording may be: by what its file says, or else by the file's name.

        That name counts only for a recording that is `alone` in its file.
        """
        linked = self._linked(document)
        if exported := own.video_of(document.tiers):
            depth, alike = self._closest(name := _parts(exported.value))
            if depth < len(name) > 1:  # It has its folder since another video has its name.
                return []
            found = {video.id: video for video in alike}
            if both := [place for place in linked if place.video.id in found]:
                return both
            if found:
                return [Place(video, None) for video in found.values()]
        said = [exported.value] if exported else [medium.url for medium in document.media]
        if linked or any((without_extension(_parts(url)[-1]),) in self._by_tail for url in said):
            return linked
        own_path = _parts(document.path.absolute().with_suffix(""))
        found_by_name = self._closest(_parts(recording))[1] if recording else []
        if not found_by_name and alone:
            found_by_name = self._closest(own_path, exact=True)[1]
        return [Place(video, None) for video in found_by_name]

    def within_name(self, document: Document) -> tuple[list[Place], str]:
        """The videos with the longest name that begins or ends the file's, and the rest of that."""
        *folders, stem = _parts(document.path.absolute().with_suffix(""))
        halves = [(stem[: gap.start()], stem[gap.end() :]) for gap in _GAP.finditer(stem)]
        splits = [split for half in halves if all(half) for split in (half, half[::-1])]
        for name, rest in sorted(splits, key=lambda split: -len(split[0])):
            if found := self._closest((*folders, name), exact=True)[1]:
                return [Place(video, None) for video in found], rest
        return [], ""

    def may_name_a_video(self, rest: str) -> bool:
        """Whether it could tell recordings apart: `2`, `b`, or `post` beside a `P01_post.mp4`."""
        numbered = len(rest) == 1 or bool(_NUMBER.search(rest))
        return numbered or not self._words.isdisjoint(_GAP.split(rest))

    def _linked(self, document: Document) -> list[Place]:
        """Sound files count only where no video is linked."""
        best: dict[int, tuple[int, Place]] = {}
        for medium in media.pictures(document) or document.media:
            depth, found = self._closest(_parts(medium.url or medium.relative_url))
            if medium.relative_url:
                # It adds to the full link only where it leads to a video's very folder.
                beside = document.path.absolute().parent / media.linked_path(medium.relative_url)
                near = self._closest(_parts(os.path.normpath(beside)))
                depth, found = near if near[0] > max(depth, 1) else (depth, found)
            for video in found:
                if depth > best.get(video.id, (0,))[0]:
                    best[video.id] = depth, Place(video, medium)
        return [place for _, place in best.values()]

    def _closest(self, parts: Parts, *, exact: bool = False) -> tuple[int, list[Video]]:
        """The videos whose paths end most like this one, and in how many parts."""
        *folders, name = parts
        for first in range(len(folders) + 1):
            for last in [name] if exact else [name, without_extension(name)]:
                if found := self._of_this_number(folders, (*folders[first:], last)):
                    return len(parts) - first, found
        return 0, []

    def _of_this_number(self, folders: Sequence[str], tail: Parts) -> list[Video]:
        """`P03/cam1` is not `P01/cam1`, nor `P03/elan/cam1` `P01/video/cam1`, even if alone."""
        if tail not in self._by_tail:
            return []
        if folders and self._has_sibling(tail, 1, folders[-1]):
            tail = (folders[-1], *tail)
        if folders[1:] and self._has_sibling(tail, 2, folders[-2]):
            return self._by_grandparent.get((tail, folders[-2]), [])
        return self._by_tail.get(tail, [])

    def _has_sibling(self, tail: Parts, up: int, folder: str) -> bool:
        """Whether such a video lies in a folder that differs from this one only in its number."""
        series = self._series.get((tail, up, _NUMBER.sub("0", folder)), ())
        return any(other != folder for other in series)


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name) or name


def origin_ms(document: Document, place: Place) -> int:
    """The video's offset. If no link names the video, it is a renamed copy of a linked one."""
    linked = [place.medium] if place.medium else media.pictures(document)
    origins = {medium.origin_ms for medium in linked}
    if len(origins) > 1:
        raise EcsError(
            document.path,
            f"its media have offsets of {sorted(origins)} ms, and none is {place.video.name}",
            "Link that video in ELAN, or import with its offset as --offset-ms.",
        )
    return min(origins, default=0)


def _parts(path: str | PurePath) -> Parts:
    plain = path.as_posix() if isinstance(path, PurePath) else media.linked_path(path).as_posix()
    folded = unicodedata.normalize("NFC", plain).casefold()
    return tuple(part for part in folded.split("/")[-30:] if part not in ("", ".", "..")) or ("",)
