"""Which video an annotation file is about, and which of its persons a tier is about."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, MappingError, Medium, media, own
from ecs_core.workspace import Workspace, persons
from ecs_core.workspace.videos import Video

Parts = tuple[str, ...]
_EXTENSION = re.compile(r"\.(?:[a-z][a-z0-9]{1,3}|3gp)\Z", re.IGNORECASE)
_DEFAULT_PERSON = re.compile(r"person\d+")
_NUMBER = re.compile(r"\d+")
_RIVAL_SHARE = 0.5


class Place(NamedTuple):
    video: Video
    medium: Medium | None
    """The file's link to that video, if it has one."""


class VideoIndex:
    """Finds videos by the ends of their paths, in a time that does not grow with their number."""

    def __init__(self, videos: Iterable[Video]) -> None:
        self._by_tail: defaultdict[Parts, list[Video]] = defaultdict(list)
        for video in videos:
            self.add(video)

    def add(self, video: Video) -> None:
        *folders, name = _parts(video.path or video.name)
        tails = {
            (*folders[first:], last)
            for first in range(len(folders) + 1)
            for last in (name, without_extension(name))
        }
        if folders:
            tails.add((f"{folders[-1]}_{without_extension(name)}",))
        for tail in tails:
            self._by_tail[tail].append(video)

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

    def _linked(self, document: Document) -> list[Place]:
        """Sound files count only where no video is linked."""
        pictures = [medium for medium in document.media if not media.is_sound(medium)]
        best: dict[int, tuple[int, Place]] = {}
        for medium in pictures or document.media:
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
                found = self._by_tail.get((*folders[first:], last), [])
                if found := _of_this_number(folders, found):
                    return len(parts) - first, found
        return 0, []


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name) or name


def match_persons(
    workspace: Workspace, document: Document, video: Video, named: Sequence[str], *, chosen: bool
) -> dict[str, str]:
    """The video's person for each that the file names; they may be new while no face is known.

    With `chosen`, the user has assigned tiers, and those left over are left out.
    """
    everyone = persons.of_video(workspace, video.id, with_ignored=True)
    present = [person for person in everyone if not person.ignored]
    known = {person.name.casefold(): person.name for person in everyone}
    matched = {name: known[name.casefold()] for name in named if name.casefold() in known}
    others = [name for name in named if name not in matched]
    if len(named) == 1 and others and present and not chosen:
        main, name = present[0], others[0]
        anonymous = _DEFAULT_PERSON.fullmatch(main.name) and not _DEFAULT_PERSON.fullmatch(name)
        renamed = name == "person1" and len(present) == 1 and video.analysis
        if (not name or anonymous or renamed) and not _has_rival(workspace, present):
            return {name: main.name}
    if not (video.analysis and present) and not ("" in others and (present or named[1:])):
        return matched | {name: name or "person1" for name in others}
    if others and not (chosen and matched):
        example = f"{others[0]}=" if others[0] and named[1:] else ""
        choices = [person.name for person in present] or ["person1"]
        raise MappingError(
            document.path,
            f"it is not clear which person in {video.name} ({', '.join(choices)})"
            + (f" is {others[0]!r}" if others[0] else " its tiers are about"),
            f'Say so with --person "{example}{choices[0]}".',
        )
    return matched


def one_place(document: Document, places: Sequence[Place], names: dict[int, str]) -> Place:
    if len(places) > 1:
        listed = ", ".join(names.get(video.id, video.name) for video, _ in places[:5])
        raise EcsError(
            document.path,
            f"the match is ambiguous: it fits {len(places)} videos ({listed})",
            "Name one with --video, or put the file in a folder named like the video's.",
        )
    return places[0]


def origin_ms(document: Document, place: Place) -> int:
    """The video's offset. If no link names the video, it is a renamed copy of a linked one."""
    pictures = [medium for medium in document.media if not media.is_sound(medium)]
    origins = {medium.origin_ms for medium in ([place.medium] if place.medium else pictures)}
    if len(origins) > 1:
        raise EcsError(
            document.path,
            f"its media have offsets of {sorted(origins)} ms, and none is {place.video.name}",
            "Link that video in ELAN, or import with its offset as --offset-ms.",
        )
    return min(origins, default=0)


def _has_rival(workspace: Workspace, present: Sequence[persons.Person]) -> bool:
    """Whether someone else is on screen so long that a file could as well be about them."""
    frames = [
        sum(end - start for _, start, end in persons.tracklets(workspace, person.id))
        for person in present[:2]
    ]
    return len(frames) > 1 and frames[1] >= _RIVAL_SHARE * frames[0]


def _parts(path: str | PurePath) -> Parts:
    plain = path.as_posix() if isinstance(path, PurePath) else media.linked_path(path).as_posix()
    folded = unicodedata.normalize("NFC", plain).casefold()
    return tuple(part for part in folded.split("/")[-30:] if part not in ("", ".", "..")) or ("",)


def _of_this_number(folders: Sequence[str], found: list[Video]) -> list[Video]:
    """`P03/cam1` is not `P01/cam1`, nor `P03/elan/cam1` `P01/video/cam1`, even with no other."""
    for up, folder in enumerate(reversed(folders[-2:]), 1):
        theirs = ["".join(_parts(video.path or video.name)[-up - 1 : -up]) for video in found]
        series = {_NUMBER.sub("0", name) for name in theirs if name != folder}
        if _NUMBER.sub("0", folder) in series:
            found = [video for video, name in zip(found, theirs, strict=True) if name == folder]
    return found
