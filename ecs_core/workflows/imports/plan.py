"""What an import would do, worked out without changing anything."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, Labelled, TierMap, frame_times, limits, media, own, to_labels
from ecs_core.formats.document import at, seconds
from ecs_core.labels import FrameTable
from ecs_core.workflows.imports import matching
from ecs_core.workflows.imports.changes import (
    DEFAULT_NAME,
    Change,
    Outcome,
    change_for,
    digest,
    free_run_name,
)
from ecs_core.workflows.imports.files import File, Files
from ecs_core.workflows.imports.matching import Place, VideoIndex
from ecs_core.workflows.imports.memory import kept_mapping, kept_persons
from ecs_core.workspace import Workspace, persons, videos
from ecs_core.workspace.imports import Origin
from ecs_core.workspace.videos import Video

DEFAULT_FPS = 25.0
_SLACK_MS = 500
"""Players end a file with its sound, which often outlasts the last frame a little."""


@dataclass(frozen=True)
class Choices:
    """The keywords of `import_annotations`."""

    coder: str | None = None
    run: str | None = None
    mapping: TierMap = field(default_factory=TierMap)
    video: str | None = None
    without_videos: bool = False
    replace: bool = False
    crop: bool = False
    offset_ms: int | None = None
    fps: float | None = None


class Entry(NamedTuple):
    """One person's labels by one coder or run, and what becomes of them."""

    file: str
    video: str
    person: str
    kind: own.Kind
    name: str
    outcome: Outcome
    revision: int | None
    labelled: Labelled


class Step(NamedTuple):
    """One recording in one file. A `video` that is still to be made has a negative id."""

    file: File
    document: Document
    video: Video
    origin_ms: int
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Plan:
    choices: Choices
    steps: tuple[Step, ...]
    notes: tuple[str, ...]
    failures: tuple[EcsError, ...]


def make_plan(workspace: Workspace, files: Files, choices: Choices) -> Plan:
    if choices.coder is not None and choices.run is not None:
        raise EcsError("import", "both a coder and a run are named", "Give --coder or --run.")
    if any(name is not None and not name.strip() for name in (choices.coder, choices.run)):
        raise EcsError("import", "the name is empty", "Give the coder or run a name.")
    if choices.fps is not None and not 1 <= choices.fps <= 240:
        raise EcsError("--fps", f"{choices.fps} is no frame rate", "Give one from 1 to 240.")
    planner = _Planner(workspace, files, choices)
    failures, located, steps = list(files.failures), [], []
    for file in files.read:
        parts = file.document.recordings()
        for recording, document in parts.items():
            try:
                located.append(planner.locate(file, document, recording, alone=len(parts) == 1))
            except EcsError as error:
                failures.append(error)
    # Of two files for one video and coder the first is taken: the one from the video's folder.
    for step in sorted(located, key=lambda step: not _shares_folder(step)):
        try:
            steps.append(planner.label(step))
        except EcsError as error:
            failures.append(error)
    skipped = []
    for other in files.skipped:
        # One that is named after a video was meant to be its annotations.
        if planner.index.places(Document(Path(other.subject), ())):
            failures.append(other)
        else:
            skipped.append(f"Skipped {other.subject}: {other.cause}.")
    return Plan(choices, tuple(steps), (*skipped, *dict.fromkeys(planner.notes)), tuple(failures))


def _shares_folder(step: Step) -> bool:
    folder = step.document.path.absolute().parent
    return step.video.path is not None and step.video.path.parent.name == folder.name


class _Planner:
    def __init__(self, workspace: Workspace, files: Files, choices: Choices) -> None:
        self.workspace, self.choices = workspace, choices
        every = videos.every(workspace)
        self.index, self.names = VideoIndex(every), videos.display_names(workspace)
        self.may_create = choices.without_videos or not any(video.path for video in every)
        self.kept = replace(kept_mapping(workspace), reviewed=choices.mapping.reviewed)
        self.folders = defaultdict(set)
        for file in files.read:
            self.folders[file.document.path.stem.casefold()].add(file.document.path.parent)
        self.lengths_ms: dict[int, int] = {}
        self.taken: dict[tuple[int, str, str, str], Origin] = {}
        self.notes: list[str] = []

    def locate(self, file: File, document: Document, recording: str, *, alone: bool) -> Step:
        if not any(tier.annotations for tier in document.tiers):
            raise EcsError(document.path, "it holds no annotation", "Check that it was saved.")
        if self.choices.video:
            places = self.index.named(document, self.choices.video)
        else:
            places = self.index.places(document, recording, alone=alone)
        place = matching.one_place(document, places or [self._new(document, recording)], self.names)
        video, origin_ms = place.video, self._origin_ms(document, place)
        if document.in_frames:
            document = frame_times.timed(document, self._frames(document, video))
        if video.path is None:
            limits.HOURS.check(document.path, (document.end_ms + origin_ms) / 3_600_000)
            length_ms = self.lengths_ms.get(video.id, video.duration_ms)
            self.lengths_ms[video.id] = max(length_ms, document.end_ms + origin_ms, 1000)
        return Step(file, document, video, origin_ms)

    def label(self, step: Step) -> Step:
        video = step.video
        video = replace(video, duration_ms=self.lengths_ms.get(video.id, video.duration_ms))
        document, mapping = step.document.shifted(step.origin_ms), self.choices.mapping
        whose = mapping.persons or kept_persons(
            self.workspace, video.id, step.file.identity, document
        )
        if not mapping.rules and not own.is_export(document):
            mapping = self.kept
        mapping = replace(mapping, persons=whose)
        if self.choices.run:
            mapping = replace(mapping, reviewed="all")  # Spares a note that a run has no use for.
        self._check_same_video(document, video)
        found = to_labels(document, mapping, duration_ms=video.duration_ms)
        for labelled in found:
            self._check_within(document, labelled, video)
        named = list(dict.fromkeys(labelled.person for labelled in found))
        matched = matching.match_persons(
            self.workspace, document, video, named, chosen=bool(mapping.persons)
        )
        entries = tuple(self._entries(step.file, video, found, matched))
        notes = [note for labelled in found for note in labelled.notes]
        notes += [
            f"{name!r} was left out: no --person for them." for name in named if name not in matched
        ]
        notes += [] if found else ["No tier is about gaze; its tiers are kept for reports."]
        self.notes += [f"{document.path}: {note}" for note in notes]
        return step._replace(video=video, entries=entries)

    def _new(self, document: Document, recording: str) -> Place:
        exported, path = own.video_of(document.tiers), document.path
        medium = next((one for one in document.media if not media.is_sound(one)), None)
        linked = media.linked_path(medium.url) if medium else None
        name = self.choices.video or (exported and exported.value) or (linked and linked.name)
        name = name or matching.without_extension(media.linked_path(recording).name) or path.stem
        if not self.may_create:
            raise EcsError(
                path,
                f"no video in the workspace matches {name!r}",
                "Add the video first, name it with --video, or pass --without-videos.",
            )
        if not self.choices.video and not exported:
            if linked and self.index.named(document, linked.name):
                name = f"{linked.parent.name}/{name}"
            elif len(self.folders[path.stem.casefold()]) > 1 and not recording:
                name = f"{path.absolute().parent.name}/{name}"
        if not self.choices.without_videos:
            self.notes.append(
                f"{self.workspace.root} has no videos, so the labels are kept without one."
            )
        video = Video(-1 - len(self.lengths_ms), name, None, 0, 0, 0, False, None)
        self.lengths_ms[video.id] = 0
        self.index.add(video)
        return Place(video, medium)

    def _origin_ms(self, document: Document, place: Place) -> int:
        if self.choices.offset_ms is not None:
            return self.choices.offset_ms
        if origin_ms := matching.origin_ms(document, place):
            self.notes.append(
                f"{document.path}: Its times were moved by the video's offset, {origin_ms} ms;"
                " --offset-ms changes that."
            )
        return origin_ms

    def _frames(self, document: Document, video: Video) -> FrameTable:
        if video.path and not self.choices.fps:
            return videos.frame_table(self.workspace, video.id)
        if not self.choices.fps:
            raise EcsError(
                document.path, "it counts in frames, and has no video", "Give the rate with --fps."
            )
        return frame_times.regular(document, self.choices.fps)

    def _check_same_video(self, document: Document, video: Video) -> None:
        """Our exports give their video's length, which tells two videos of one name apart."""
        said = own.video_of(document.tiers)
        if self.choices.video or not (said and video.path and said.value.endswith(video.name)):
            return
        if said.end_ms < video.duration_ms - _SLACK_MS:
            raise EcsError(
                document.path,
                f"it is of a video of {seconds(said.end_ms)} s, and {video.name} here lasts"
                f" {seconds(video.duration_ms)} s",
                "If it is that video all the same, name it with --video.",
            )

    def _check_within(self, document: Document, labelled: Labelled, video: Video) -> None:
        for tier in [] if self.choices.crop else labelled.tiers:
            for start, end, _, line in tier.annotations:
                if start < -_SLACK_MS or end > video.duration_ms + _SLACK_MS:
                    raise EcsError(
                        at(document.path, line),
                        f"the annotation from {seconds(start)} to {seconds(end)} s in tier"
                        f" {tier.name!r} goes beyond {video.name}, which lasts"
                        f" {seconds(video.duration_ms)} s",
                        "Check the video and the unit, or pass --crop to leave that part out.",
                    )

    def _entries(
        self, file: File, video: Video, found: list[Labelled], matched: dict[str, str]
    ) -> Iterator[Entry]:
        ids = {p.name: p.id for p in persons.of_video(self.workspace, video.id, with_ignored=True)}
        taken: dict[tuple[int, str, str, str], Origin] = {}
        for labelled in (one for one in found if one.person in matched):
            person = matched[labelled.person]
            kind, name = self._source(file, labelled, found)
            labels = replace(labelled.labels, reviewed=()) if kind == "run" else labelled.labels
            new = Origin(file.identity, digest(labels))
            if person in ids and kind == "run" and not self.choices.run:
                name = free_run_name(self.workspace, ids[person], name, new)
            key = (video.id, person, kind, name)
            if earlier := taken.get(key) or self.taken.get(key):
                if earlier.digest != new.digest:
                    raise EcsError(
                        file.document.path,
                        f"{earlier.file} has other labels by {kind} {name} for the same person",
                        f"Import it by itself, with another --{kind}, --person or --video.",
                    )
                change = Change("unchanged")
            else:
                change = change_for(
                    self.workspace,
                    file.document.path,
                    ids.get(person),
                    kind,
                    name,
                    new,
                    replace=self.choices.replace,
                )
            taken[key] = new
            shown = self.names.get(video.id, video.name)
            labelled = replace(labelled, labels=labels)
            path = str(file.document.path)
            yield Entry(path, shown, person, kind, name, *change, labelled)
        self.taken |= taken

    def _source(
        self, file: File, labelled: Labelled, found: list[Labelled]
    ) -> tuple[own.Kind, str]:
        """What a machine made stays a run, whatever the user calls it."""
        kind: own.Kind = "run" if labelled.kind == "run" or self.choices.run else "coder"
        given = self.choices.run if kind == "run" else self.choices.coder
        if kind == "run" and self.choices.coder:
            self.notes.append(
                f"{file.document.path}: It holds a method's or model's labels, which come in as a"
                " run and not as a coder's."
            )
        several = sum(one.person == labelled.person for one in found) > 1
        name = f"{given} {labelled.name}" if given and several else given or labelled.name
        return kind, name.strip() or DEFAULT_NAME
