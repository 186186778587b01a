"""Putting each recording of an import on its video's clock, or giving it a video without a file."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, Labelled, frame_times, limits, media, own
from ecs_core.formats.document import at, seconds
from ecs_core.formats.limits import SLACK_MS
from ecs_core.formats.words import word
from ecs_core.labels import FrameTable
from ecs_core.workflows.imports.choices import Choices
from ecs_core.workflows.imports.files import File, Files
from ecs_core.workflows.imports.matching import Place, VideoIndex, origin_ms, without_extension
from ecs_core.workspace import Workspace, videos
from ecs_core.workspace.videos import Video


class Located(NamedTuple):
    """One recording in one file, in the file's own times."""

    file: File
    document: Document
    video: Video
    """One that is still to be made has a negative id."""
    origin_ms: int
    maker: str
    """What the file's name says besides its video's, as `mynet` in `talk_mynet.csv`."""


class Locator:
    def __init__(self, workspace: Workspace, files: Files, choices: Choices) -> None:
        self.workspace, self.choices = workspace, choices
        every = videos.every(workspace)
        self.index, self.names = VideoIndex(every), videos.display_names(workspace)
        self.notes: list[str] = []
        self._may_create = choices.without_videos or not any(video.path for video in every)
        self._lengths_ms: dict[int, int] = {}
        self._folders = defaultdict(set)
        for file in files.read:
            self._folders[file.document.path.stem.casefold()].add(file.document.path.parent)

    def locate(self, file: File, document: Document, recording: str, *, alone: bool) -> Located:
        if not any(tier.annotations for tier in document.tiers):
            raise EcsError(document.path, "it holds no annotation", "Check that it was saved.")
        if self.choices.video:
            places, maker = self.index.named(document, self.choices.video), ""
        else:
            places, maker = self.index.places(document, recording, alone=alone), ""
            if not (places or self._may_create or recording):
                places, maker = self._by_part_of_name(document)
        place = self._only(document, places) if places else self._new(document, recording)
        video, offset_ms = place.video, self._origin_ms(document, place)
        if document.in_frames:
            document = frame_times.timed(document, self._frames(document, video))
        if video.path is None:
            limits.HOURS.check(document.path, (document.end_ms + offset_ms) / 3_600_000)
            length_ms = self._lengths_ms.get(video.id, video.duration_ms)
            self._lengths_ms[video.id] = max(length_ms, document.end_ms + offset_ms, 1000)
        elif not self.choices.video:
            _check_same_video(document, video, offset_ms)
        return Located(file, document, video, offset_ms, maker)

    def grown(self, video: Video) -> Video:
        """A recording without a file lasts as long as the longest file located for it."""
        return replace(video, duration_ms=self._lengths_ms.get(video.id, video.duration_ms))

    def _by_part_of_name(self, document: Document) -> tuple[list[Place], str]:
        """Only where the rest names a model or the coder: `talk_2` is another recording."""
        if document.media or own.is_export(document):
            return [], ""
        places, rest = self.index.within_name(document)
        given = word(self.choices.run or self.choices.coder or "")
        shared = len(self._folders) > 1 and all(rest in stem for stem in self._folders)
        # Under a name that the user gives, nothing would show that one file's rest was dropped.
        plausible = (shared or not given) and not self.index.may_name_a_video(rest)
        if places and not ((document.predicted and plausible) or word(rest) == given):
            option = "--run" if document.predicted else "--coder"
            raise EcsError(
                document.path,
                f"no video in the workspace matches {document.path.stem!r}",
                f"Add it first, or pass --without-videos. If it is {places[0].video.name} as"
                f" labelled by {rest}, say so with {option} {rest}.",
            )
        return places, rest

    def _only(self, document: Document, places: list[Place]) -> Place:
        if len(places) > 1:
            listed = ", ".join(self.names.get(video.id, video.name) for video, _ in places[:5])
            raise EcsError(
                document.path,
                f"the match is ambiguous: it fits {len(places)} videos ({listed})",
                "Name one with --video, or put the file in a folder named like the video's.",
            )
        return places[0]

    def _new(self, document: Document, recording: str) -> Place:
        exported, path = own.video_of(document.tiers), document.path
        medium = next(iter(media.pictures(document)), None)
        linked = media.linked_path(medium.url) if medium else None
        name = self.choices.video or (exported and exported.value) or (linked and linked.name)
        name = name or without_extension(media.linked_path(recording).name) or path.stem
        if not self._may_create:
            raise EcsError(
                path,
                f"no video in the workspace matches {name!r}",
                "Add the video first, name the file like it, choose it with --video, or pass"
                " --without-videos.",
            )
        if not self.choices.video and not exported:
            if linked and self.index.named(document, linked.name):
                name = f"{linked.parent.name}/{name}"
            elif len(self._folders[path.stem.casefold()]) > 1 and not recording:
                name = f"{path.absolute().parent.name}/{name}"
        if not self.choices.without_videos:
            self.notes.append(
                f"{self.workspace.root} has no videos, so the labels are kept without one."
            )
        video = Video(-1 - len(self._lengths_ms), name, None, 0, 0, 0, False, None)
        self._lengths_ms[video.id] = 0
        self.index.add(video)
        return Place(video, medium)

    def _origin_ms(self, document: Document, place: Place) -> int:
        if self.choices.offset_ms is not None:
            return self.choices.offset_ms
        if offset_ms := origin_ms(document, place):
            self.notes.append(
                f"{document.path}: Its times were moved by the video's offset, {offset_ms} ms;"
                " --offset-ms changes that."
            )
        return offset_ms

    def _frames(self, document: Document, video: Video) -> FrameTable:
        if self.choices.fps:
            return frame_times.regular(document, self.choices.fps)
        if not video.path:
            raise EcsError(
                document.path, "it counts in frames, and has no video", "Give the rate with --fps."
            )
        return videos.frame_table(self.workspace, video.id)


def check_within(document: Document, labelled: Labelled, video: Video) -> None:
    for tier in labelled.tiers:
        for start, end, _, line in tier.annotations:
            if start < -SLACK_MS or end > video.duration_ms + SLACK_MS:
                raise EcsError(
                    at(document.path, line),
                    f"the annotation from {seconds(start)} to {seconds(end)} s in tier"
                    f" {tier.name!r} goes beyond {video.name}, which lasts"
                    f" {seconds(video.duration_ms)} s",
                    "Check the video and the unit, or pass --crop to leave that part out.",
                )


def _check_same_video(document: Document, video: Video, offset_ms: int) -> None:
    """Our exports give their video's length, which tells two videos of one name apart."""
    said = own.video_of(document.tiers)
    if not (said and said.value.endswith(video.name)):
        return
    if said.end_ms + offset_ms < video.duration_ms - SLACK_MS:
        raise EcsError(
            document.path,
            f"it is of a video of {seconds(said.end_ms + offset_ms)} s, and {video.name} here"
            f" lasts {seconds(video.duration_ms)} s",
            "If it is that video all the same, name it with --video.",
        )
