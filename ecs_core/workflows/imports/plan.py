"""What an import would do, worked out without changing anything."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, Labelled, TierMap, check_patterns, own, to_labels
from ecs_core.workflows.imports import changes
from ecs_core.workflows.imports.changes import DEFAULT_NAME, Change, Outcome
from ecs_core.workflows.imports.choices import Choices
from ecs_core.workflows.imports.files import Files
from ecs_core.workflows.imports.locating import Located, Locator, check_within
from ecs_core.workflows.imports.memory import kept_mapping, kept_persons
from ecs_core.workflows.imports.whose import match_persons
from ecs_core.workspace import Workspace, persons
from ecs_core.workspace.imports import Origin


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
    """What is stored whole or not at all."""

    where: Located
    mapping: TierMap
    """The user's, or the one that the workspace kept."""
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Plan:
    choices: Choices
    steps: tuple[Step, ...]
    notes: tuple[str, ...]
    failures: tuple[EcsError, ...]


def make_plan(workspace: Workspace, files: Files, choices: Choices) -> Plan:
    locator = Locator(workspace, files, choices)
    failures, located, steps = list(files.failures), [], []
    try:
        notes = check_patterns(choices.mapping, [file.document for file in files.read])
    except EcsError as error:
        return Plan(choices, (), (), (error, *failures))
    for file in files.read:
        parts = file.document.recordings()
        for recording, document in parts.items():
            try:
                located.append(locator.locate(file, document, recording, alone=len(parts) == 1))
            except EcsError as error:
                failures.append(error)
    planner = _Planner(workspace, choices, locator.names)
    # Of two files for one video and coder the first is taken: the one from the video's folder.
    for where in sorted(located, key=lambda where: not _shares_folder(where)):
        try:
            steps.append(planner.step(where._replace(video=locator.grown(where.video))))
        except EcsError as error:
            failures.append(error)
    for other in files.skipped:
        # One that is named after a video was meant to be its annotations.
        if locator.index.places(Document(Path(other.subject), ())):
            failures.append(other)
        else:
            notes.append(f"Skipped {other.subject}: {other.cause}.")
    notes += locator.notes + planner.notes
    return Plan(choices, tuple(steps), tuple(dict.fromkeys(notes)), tuple(failures))


def _shares_folder(where: Located) -> bool:
    folder = where.document.path.absolute().parent
    return where.video.path is not None and where.video.path.parent.name == folder.name


class _Planner:
    def __init__(self, workspace: Workspace, choices: Choices, names: dict[int, str]) -> None:
        self.workspace, self.choices, self.names = workspace, choices, names
        self.notes: list[str] = []
        self._mapping = choices.mapping if choices.mapping.rules else kept_mapping(workspace)
        self._taken: dict[tuple[int, str, str, str], Origin] = {}

    def step(self, where: Located) -> Step:
        video, given = where.video, self.choices.mapping
        document = where.document.shifted(where.origin_ms)
        whose = given.persons or kept_persons(
            self.workspace, video.id, where.file.identity, document
        )
        # For a run, `all` only spares a note that it has no use for.
        reviewed = "all" if self.choices.run else given.reviewed
        mapping = replace(self._mapping, persons=whose, reviewed=reviewed)
        found = to_labels(document, mapping, duration_ms=video.duration_ms)
        for labelled in [] if self.choices.crop else found:
            check_within(document, labelled, video)
        named = list(dict.fromkeys(labelled.person for labelled in found))
        matched = match_persons(self.workspace, document, video, named, chosen=bool(whose))
        entries = self._entries(where, found, matched)
        notes = [note for labelled in found for note in labelled.notes]
        notes += [
            f"{name!r} was left out: no --person for them." for name in named if name not in matched
        ]
        if self.choices.coder and any(entry.kind == "run" for entry in entries):
            notes.append(
                "It holds a method's or model's labels, which come in as a run and not as a"
                " coder's."
            )
        notes += [] if found else ["No tier is about gaze; its tiers are kept for reports."]
        self.notes += [f"{document.path}: {note}" for note in notes]
        return Step(where, mapping, entries)

    def _entries(
        self, where: Located, found: list[Labelled], matched: dict[str, str]
    ) -> tuple[Entry, ...]:
        video, path = where.video, where.document.path
        ids = {p.name: p.id for p in persons.of_video(self.workspace, video.id, with_ignored=True)}
        shown, entries = self.names.get(video.id, video.name), []
        taken: dict[tuple[int, str, str, str], Origin] = {}
        for labelled in (one for one in found if one.person in matched):
            person = matched[labelled.person]
            kind, name = self._source(where, labelled, found)
            labels = replace(labelled.labels, reviewed=()) if kind == "run" else labelled.labels
            new = Origin(where.file.identity, changes.digest(labels))
            if person in ids and kind == "run" and not self.choices.run:
                name = changes.free_run_name(self.workspace, ids[person], name, new)
            key = (video.id, person, kind, name)
            earlier = taken.get(key) or self._taken.get(key)
            if earlier and earlier.digest != new.digest:
                raise EcsError(
                    path,
                    f"{earlier.file} has other labels by {kind} {name} for the same person",
                    f"Import it by itself, with another --{kind}, --person or --video.",
                )
            change = (
                Change("unchanged")
                if earlier
                else changes.change_for(
                    self.workspace,
                    path,
                    ids.get(person),
                    kind,
                    name,
                    new,
                    replace=self.choices.replace,
                )
            )
            taken[key] = new
            labelled = replace(labelled, labels=labels)
            entries.append(Entry(str(path), shown, person, kind, name, *change, labelled))
        self._taken |= taken
        return tuple(entries)

    def _source(
        self, where: Located, labelled: Labelled, found: list[Labelled]
    ) -> tuple[own.Kind, str]:
        """What a machine made stays a run, whatever the user calls it."""
        kind: own.Kind = "run" if labelled.kind == "run" or self.choices.run else "coder"
        given = self.choices.run if kind == "run" else self.choices.coder
        several = sum(one.person == labelled.person for one in found) > 1
        name = f"{given} {labelled.name}" if given and several else given or labelled.name
        return kind, name.strip() or where.maker or DEFAULT_NAME
