"""A table with a header and a row per annotation, such as our own CSV."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import own, words
from ecs_core.formats.document import Annotation, Document, Tier, at, collect
from ecs_core.formats.spreadsheet import csv_text
from ecs_core.formats.tables.rows import Row, check_width
from ecs_core.formats.tables.timing import Timing
from ecs_core.formats.words import AWAY
from ecs_core.labels import CONTACT

TIER = ("tier", "tier name", "tier id")
VALUE = ("value", "annotation", "annotation value", "label", "text", "target", "code")
FLAG = ("contact", "is contact", "eye contact")
_PERSON = ("participant", "person", "subject")
_RECORDING = ("recording", "video", "file", "filename", "file name")


def tiers(header: Row, rows: Sequence[Row], layout: Timing) -> tuple[Tier, ...]:
    tier, value, flag = header.find(*TIER), header.find(*VALUE, *FLAG), header.find(*FLAG)
    person, recording = header.find(*_PERSON), header.find(*_RECORDING)
    annotator, by_annotator = header.find("annotator", "coder", "rater"), defaultdict(list)
    for row in rows:
        check_width(layout.path, header, row)
        annotation = Annotation(*layout.span(row), row.get(value), row.line)
        by_annotator[row.get(annotator)].append(
            (row.get(recording), row.get(tier), row.get(person), annotation)
        )
    said = {} if flag is None else _flags(layout.path, rows, flag, is_value=value == flag)
    return tuple(
        _flagged(layout.path, replace(tier, annotator=name), said)
        for name, theirs in by_annotator.items()
        for tier in collect(theirs)
    )


def render(document: Document) -> str:
    """The source is filled in for our own tiers, and `contact` wherever it is known."""
    ours = own.is_export(document)
    flagged = ours or any(tier.contact for tier in document.tiers)
    optional = [
        name
        for name in ("annotator", "recording")
        if any(getattr(tier, name) for tier in document.tiers if not own.source_of(tier.name))
    ]

    def rows() -> Iterator[list[object]]:
        for tier in document.tiers:
            source = own.source_of(tier.name) or ("", "", "")
            rest = [*source[1:] * ours, *(getattr(tier, name) for name in optional)]
            flags = tier.contact or own.contact_flags(tier)
            for (start, end, value, _), flag in zip(tier.annotations, flags, strict=True):
                contact = [None if flag is None else int(flag)] * flagged
                yield [tier.name, tier.participant, value, start, end, *contact, *rest]

    header = ["tier", "participant", "value", "start_ms", "end_ms", *["contact"] * flagged]
    return csv_text(header + ["source_kind", "source"] * ours + optional, rows())


def _flags(path: Path, rows: Sequence[Row], place: int, *, is_value: bool) -> dict[int, bool]:
    """By line. A column that gives the values may instead hold targets or the user's codes."""
    answers = {cell: words.answer(cell) for cell in {row.get(place) for row in rows}}
    odd = next((row for row in rows if answers[row.get(place)] is None), None)
    if odd and not is_value:
        raise EcsError(
            at(path, odd.line),
            f"its column 'contact' has {odd.get(place)[:40]!r}, which is neither 1 nor 0",
            "Correct the line, or rename the column if it says something else.",
        )
    flags = {cell: said == CONTACT for cell, said in answers.items() if said in (CONTACT, AWAY)}
    return {} if odd else {r.line: flags[r.get(place)] for r in rows if r.get(place) in flags}


def _flagged(path: Path, tier: Tier, said: dict[int, bool]) -> Tier:
    """An export's `contact` column follows from its tiers, so a change to it would be lost."""
    flags = tuple(said.get(row.line) for row in tier.annotations)
    if not own.source_of(tier.name):
        return tier if set(flags) == {None} else replace(tier, contact=flags)
    for row, flag, due in zip(tier.annotations, flags, own.contact_flags(tier), strict=True):
        if flag is not None and due is not None and flag != due:
            raise EcsError(
                at(path, row.line),
                f"its column 'contact' says {flag:d}, but its tier {tier.name!r} says otherwise",
                "Move the row to the 'contact' or 'other' tier that it belongs on, or remove it.",
            )
    return tier
