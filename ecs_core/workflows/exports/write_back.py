"""Copies of the imported ELAN files, with the corrections in the user's own tiers and words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, TierMap, reader, to_labels
from ecs_core.formats.document import listed
from ecs_core.formats.eaf.copies import with_corrected
from ecs_core.formats.meaning.reversing import corrected
from ecs_core.labels import spans
from ecs_core.workflows.exports.outputs import Content, Output, file_stems
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, codings, imports, persons, videos
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.imports import Home, Original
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
    note = (
        f"Left out: {left_out} of the coded persons, whose labels have no ELAN tier of their own."
    )
    return found, [note] if left_out else []


def _corrections(
    workspace: Workspace, chosen: dict[int, Source], coder: str | None
) -> Iterator[_Correction]:
    """Imported tiers take their own coding; a person's only ones may take the chosen one."""
    homes, by_person = imports.homes(workspace), defaultdict(list)
    for coding in codings.every(workspace):
        by_person[coding.person_id].append(coding)
    for person in persons.every(workspace):
        if person.id not in chosen or not (best := chosen[person.id].coding):
            continue
        imported = [coding for coding in by_person[person.id] if coding.id in homes]
        if len(imported) == 1:
            used = best if coder or _supersedes(workspace, best, imported[0]) else imported[0]
            others = [c.coder for c in by_person[person.id] if c.reviewed_ms and c != used]
            yield _Correction(person, used, homes[imported[0].id], [] if coder else others)
        else:
            theirs = (coding for coding in imported if coder in (None, coding.coder))
            yield from (_Correction(person, coding, homes[coding.id], []) for coding in theirs)


def _supersedes(workspace: Workspace, best: Coding, imported: Coding) -> bool:
    """A blind coding or another file's is a second opinion, and corrects nothing."""
    if best.coder == codings.CONSENSUS:
        return True
    return not (imported.revision or best.blind or imports.origin(workspace, best.id))


def _telling_names(paths: Sequence[Path]) -> dict[int, str]:
    """With the folder where two have one name."""
    counts = Counter(path.name.casefold() for path in paths)
    return {
        number: f"{path.parent.name}/{path.name}" if counts[path.name.casefold()] > 1 else path.name
        for number, path in enumerate(paths)
    }


def _content(workspace: Workspace, corrections: Sequence[_Correction], path: Path) -> Content:
    """Each coding is compared with the tiers as imported, so that none undoes another's change."""
    holds: list[str] = []
    notes: list[str] = []
    text = None
    for person, coding, home, others in corrections:
        original = imports.original(workspace, person.video_id, home.file)
        if original is None:
            raise _changed_since(home)
        if text is None:
            names = {name for correction in corrections for name in correction.home.tiers}
            text, notes = _latest(original, names)
        mapping = replace(TierMap.of(home.rules), persons=[person.name])
        imported = _only(reader.parse(path, original.text), home.tiers).shifted(original.origin_ms)
        duration_ms = videos.get(workspace, person.video_id).duration_ms
        read = to_labels(imported, mapping, duration_ms=duration_ms)
        if len(read) != 1:
            raise _changed_since(home)
        document = reader.parse(path, text).shifted(original.origin_ms)
        result = corrected(document, mapping, read[0], codings.labels(workspace, coding.id))
        moved = replace(document, tiers=tuple(result.tiers)).shifted(-original.origin_ms)
        text = with_corrected(text, moved)
        change = f"{spans.total_ms(result.changed) / 1000:.1f} s corrected (coder {coding.coder})"
        holds.append(f"{', '.join(home.tiers)}: {change if result.changed else 'unchanged'}")
        notes += result.notes
        if others:
            notes.append(
                f"{listed(others)} also coded {person.name}; choose a coder to get theirs."
            )
    return Content(text or "", "; ".join(holds), notes)


def _latest(original: Original, gaze_tiers: Collection[str]) -> tuple[str, list[str]]:
    """The file with the work done on its other tiers since the import; and notes."""
    path = Path(original.file)
    if not (path.is_absolute() and path.is_file()) or (text := reader.load(path)) == original.text:
        return original.text, []
    then, now = (_only(reader.parse(path, one), gaze_tiers) for one in (original.text, text))
    if _gist(then) == _gist(now):
        return text, []
    return original.text, [
        f"The gaze tiers or offsets of {path} have changed since it was imported, and this copy is"
        " of the earlier version. Import it again for a copy of the new one."
    ]


def _only(document: Document, names: Collection[str]) -> Document:
    return replace(document, tiers=tuple(tier for tier in document.tiers if tier.name in names))


def _gist(document: Document) -> object:
    rows = {tier.name: [row[:3] for row in tier.annotations] for tier in document.tiers}
    return rows, [medium.origin_ms for medium in document.media]


def _changed_since(home: Home) -> EcsError:
    cause = f"it no longer has the tiers {listed(home.tiers)} as they were imported"
    return EcsError(home.file, cause, "Import it again, or export to a new file.")
