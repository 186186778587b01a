"""Copies of the imported ELAN files, with the corrections in the user's own tiers and words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import TierMap, reader, to_labels
from ecs_core.formats.document import listed
from ecs_core.formats.eaf.copies import with_corrected
from ecs_core.formats.meaning.reversing import corrected
from ecs_core.labels import spans
from ecs_core.workflows.exports.outputs import Content, Output, file_stems
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, codings, imports, persons, videos
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.imports import Home
from ecs_core.workspace.persons import Person


class _Correction(NamedTuple):
    person: Person
    coding: Coding
    home: Home
    others: list[str]
    """Coders whose work on this person goes into no file."""


def outputs(
    workspace: Workspace, chosen: dict[int, Source], coder: str | None
) -> tuple[list[Output], list[str]]:
    """One for each file, under its own name; and notes."""
    by_file = defaultdict(list)
    for correction in _corrections(workspace, chosen, coder):
        by_file[correction.home.file].append(correction)
    if not by_file:
        raise EcsError(
            workspace.root,
            "none of those labels is known to have come from a tier of an ELAN file",
            "Import the ELAN files (again), or export to new files.",
        )
    paths = [Path(file) for file in by_file]
    stems = file_stems(_telling_names(paths))
    found = [
        Output(f"{stems[number]}.eaf", partial(_content, workspace, theirs), file)
        for number, (file, theirs) in enumerate(by_file.items())
    ]
    written = {one.person.id for theirs in by_file.values() for one in theirs}
    left_out = sum(bool(one.reviewed_ms) for id_, one in chosen.items() if id_ not in written)
    note = f"Left out: {left_out} of the coded persons, whose labels came from no ELAN tier."
    return found, [note] if left_out else []


def _corrections(
    workspace: Workspace, chosen: dict[int, Source], coder: str | None
) -> Iterator[_Correction]:
    """A person's only imported tiers take the chosen coding. Of several, each takes its own."""
    homes, by_person = imports.homes(workspace), defaultdict(list)
    for coding in codings.every(workspace):
        by_person[coding.person_id].append(coding)
    for person in persons.every(workspace):
        if person.id not in chosen or not (best := chosen[person.id].coding):
            continue
        imported = [coding for coding in by_person[person.id] if coding.id in homes]
        pairs = [(one, homes[one.id]) for one in imported if coder in (None, one.coder)]
        if len(imported) == 1:
            pairs = [(best, homes[imported[0].id])]
        used = [*imported, *(coding for coding, _ in pairs)]
        others = [one.coder for one in by_person[person.id] if one.reviewed_ms and one not in used]
        yield from (_Correction(person, *pair, [] if coder else others) for pair in pairs)


def _telling_names(paths: Sequence[Path]) -> dict[int, str]:
    """With the folder where two have one name."""
    counts = Counter(path.name.casefold() for path in paths)
    return {
        number: f"{path.parent.name}/{path.name}" if counts[path.name.casefold()] > 1 else path.name
        for number, path in enumerate(paths)
    }


def _content(workspace: Workspace, corrections: Sequence[_Correction], path: Path) -> Content:
    text, holds, notes = "", [], []
    for person, coding, home, others in corrections:
        original = imports.original(workspace, person.video_id, home.file)
        if original is None:
            raise _changed_since(home)
        text = text or original.text
        document = reader.parse(path, text).shifted(original.origin_ms)
        tiers = tuple(tier for tier in document.tiers if tier.name in home.tiers)
        mapping = replace(TierMap.of(home.rules), persons=[person.name])
        duration_ms = videos.get(workspace, person.video_id).duration_ms
        read = to_labels(replace(document, tiers=tiers), mapping, duration_ms=duration_ms)
        if len(read) != 1:
            raise _changed_since(home)
        result = corrected(document, mapping, read[0], codings.labels(workspace, coding.id))
        moved = replace(document, tiers=tuple(result.tiers)).shifted(-original.origin_ms)
        text = with_corrected(text, moved.tiers)
        change = f"{spans.total_ms(result.changed) / 1000:.1f} s corrected by {coding.coder}"
        holds.append(f"{', '.join(home.tiers)}: {change if result.changed else 'unchanged'}")
        if result.new_words:
            notes.append(f"The file had no word for {listed(result.new_words)}; check it in ELAN.")
        if others:
            notes.append(f"{listed(others)} also coded {person.name}; --coder writes those labels.")
    return Content(text, "; ".join(holds), notes)


def _changed_since(home: Home) -> EcsError:
    cause = f"it no longer has the tiers {listed(home.tiers)} as they were imported"
    return EcsError(home.file, cause, "Import it again, or export to a new file.")
