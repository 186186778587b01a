"""Tables with a header: a row per annotation, as in our CSV, or ELAN's column per tier."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import clock, own
from ecs_core.formats.clock import Spelling
from ecs_core.formats.document import (
    Annotation,
    Document,
    NotAnnotationsError,
    ReadOptions,
    Tier,
    at,
    collect,
)
from ecs_core.formats.spreadsheet import csv_text
from ecs_core.formats.tables import timing
from ecs_core.formats.tables.elan_text import recording_of
from ecs_core.formats.tables.rows import Row
from ecs_core.formats.tables.timing import THREE, Column, Timing

_ROLES = {
    **dict.fromkeys(("begin", "start", "onset", "from", "tmin"), "begin"),
    **dict.fromkeys(("end", "stop", "offset", "to", "tmax"), "end"),
    **dict.fromkeys(("duration", "dur"), "duration"),
}
_UNITS: dict[str, Spelling] = {
    **dict.fromkeys(("ms", "msec", "milliseconds"), "ms"),
    **dict.fromkeys(("s", "sec", "secs", "seconds", "ss.msec"), "s"),
    "hh:mm:ss.ms": "clock",
}
_NAMED_TIME = re.compile(rf"({'|'.join(_ROLES)})(?: ?time)?[ (\[-]*({'|'.join(_UNITS)})?[)\]]?")
_ELAN_TIME = re.compile(r".+ - (hh:mm:ss\.ms|ss\.msec|msec|(?:pal|ntsc|smpte|hh:mm:ss:ff).*)")
_SLICE_ID = re.compile(r"(.*?) ?\[(a\d+)\]", re.DOTALL)
_TIER = ("tier", "tier name", "tier id")
_VALUE = ("value", "annotation", "annotation value", "label", "text", "target", "code")
_PERSON = ("participant", "person", "subject")
_RECORDING = ("recording", "video", "file", "filename", "file name")


def is_header(row: Row) -> bool:
    """An annotation may happen to be on a tier `start` and say `end`; it has two times too."""
    units = [unit for _, unit in _time_names(row).values()]
    return len(units) >= 2 and (all(units) or not any(map(clock.is_time, row.cells)))


def parse(path: Path, header: Row, rows: Sequence[Row], options: ReadOptions) -> Document:
    layout, notes = _timing(path, header, rows, options)
    others = sorted(set(range(len(header.cells))) - set(_time_names(header)))
    if _has_column_per_tier(header):
        tiers, slice_notes = _by_column(header, rows, layout, others, options.sliced)
        notes += slice_notes
    elif header.find(*_TIER, *_VALUE, "contact") is not None or not others:
        tiers = _by_row(header, rows, layout)
    else:
        raise NotAnnotationsError(path, "it has times, but no column named tier or value")
    return Document(path, tiers, notes=tuple(notes))


def render(document: Document) -> str:
    """`contact` and the source are filled in for the tiers that `own` made."""
    header = ["tier", "participant", "value", "start_ms", "end_ms"]
    ours = own.is_export(document)
    optional = [
        name
        for name in ("annotator", "recording")
        if any(getattr(tier, name) for tier in document.tiers if not own.source_of(tier.name))
    ]

    def rows() -> Iterator[list[object]]:
        for tier in document.tiers:
            part, source = own.part_of(tier.name), own.source_of(tier.name) or ("", "", "")
            rest = [getattr(tier, name) for name in optional]
            for start, end, value, _ in tier.annotations:
                about = [own.contact_flag(part, value), *source[1:]] if ours else []
                yield [tier.name, tier.participant, value, start, end, *about, *rest]

    return csv_text(header + ["contact", "source_kind", "source"] * ours + optional, rows())


def _time_names(header: Row) -> dict[int, tuple[str | None, Spelling | None]]:
    """The role and unit that each time column's name gives. ELAN translates the roles only."""
    found: dict[int, tuple[str | None, Spelling | None]] = {}
    for place, name in enumerate(name[:100] for name in header.names()):
        if elan := _ELAN_TIME.fullmatch(name):
            found[place] = _ROLES.get(name.split()[0]), _UNITS.get(elan[1], "timecode")
        elif named := _NAMED_TIME.fullmatch(name):
            found[place] = _ROLES[named[1]], _UNITS.get(named[2] or "")
    with_unit = {place: time for place, time in found.items() if time[1]}
    return with_unit if len(with_unit) >= 2 else found


def _has_column_per_tier(header: Row) -> bool:
    """ELAN puts the times first. Moved elsewhere, only their English names tell them apart."""
    times = _time_names(header)
    name = header.names()[min(times)]
    if header.find(*_TIER) is not None:
        return False
    if min(times) == 0:
        return name == "begin time" or " - " in name
    return (
        " - " in name and all(role for role, _ in times.values()) and header.find(*_VALUE) is None
    )


def _timing(
    path: Path, header: Row, rows: Sequence[Row], options: ReadOptions
) -> tuple[Timing, list[str]]:
    names = _time_names(header)
    named = all(role for role, _ in names.values())
    spellings = len({unit for _, unit in names.values()})
    columns: defaultdict[str, list[Column]] = defaultdict(list)
    for index, (place, (role, unit)) in enumerate(names.items()):
        role = role if named and role else THREE[min(index // spellings, 2)]
        cells = [row.get(place) for row in rows]
        shape = clock.shape(cells[0]) if cells else None
        spelling = shape if shape == "clock" or shape == "timecode" else unit or "s"
        if any(names[column.place][1] == unit for column in columns[role]):
            raise NotAnnotationsError(
                path, f"it has several columns for the {role}, as a report has"
            )
        columns[role].append(
            Column(place, clock.ms_spelling(cells) if spelling == "ms" else spelling)
        )
    roles = tuple(role for role in THREE if role in columns)
    if len(roles) < 2:
        raise EcsError(
            at(path, header.line),
            f"its only time is the {roles[0]}",
            "Export it with two of begin, end and duration.",
        )
    layout = Timing(path, tuple(timing.exact_first(columns[role]) for role in roles), roles)
    notes: list[str] = []
    unitless = not any(unit for _, unit in names.values())
    if rows and unitless and layout.times[0][0].spelling == "s":
        layout, notes = timing.settle_unit(layout, rows, options)
    layout, rate_notes = timing.settle_rate(layout, rows, options)
    if rows and (not named or (options.times and len(roles) == 3)):
        # Rows of different tiers may overlap, so each counts as a tier of its own.
        layout, role_notes = timing.settle_roles(layout, rows, options, lambda row: row.line)
        notes += role_notes
    return layout, notes + rate_notes


def _by_row(header: Row, rows: Sequence[Row], layout: Timing) -> tuple[Tier, ...]:
    tier, value = header.find(*_TIER), header.find(*_VALUE, "contact")
    person, recording = header.find(*_PERSON), header.find(*_RECORDING)
    by_annotator = defaultdict(list)
    annotator, flag = header.find("annotator", "coder", "rater"), header.find("contact")
    for row in rows:
        _check_width(layout.path, header, row)
        _check_flag(layout.path, row, row.get(tier), row.get(value), row.get(flag))
        annotation = Annotation(*layout.span(row), row.get(value), row.line)
        by_annotator[row.get(annotator)].append(
            (row.get(recording), row.get(tier), row.get(person), annotation)
        )
    return tuple(
        replace(tier, annotator=name) for name, own in by_annotator.items() for tier in collect(own)
    )


def _by_column(
    header: Row, rows: Sequence[Row], layout: Timing, places: Sequence[int], sliced: bool | None
) -> tuple[tuple[Tier, ...], list[str]]:
    files = {p for p in places[-2:] if rows and all(recording_of([row.get(p)]) for row in rows)}
    tier_places = set(places) - files
    cells: defaultdict[str, defaultdict[int, list[Annotation]]]
    cells = defaultdict(lambda: defaultdict(list))
    spans = defaultdict(list)
    for row in rows:
        _check_width(layout.path, header, row)
        recording = recording_of([row.get(place) for place in sorted(files)])
        span = layout.span(row)
        spans[recording].append(span)
        for place, value in enumerate(row.cells):
            if value and place in tier_places:
                cells[recording][place].append(Annotation(*span, value, row.line))
        if len(tier_places) == 1 and not row.get(places[0]):
            cells[recording][places[0]].append(Annotation(*span, "", row.line))
        elif not any(value for place, value in enumerate(row.cells) if place in tier_places):
            raise EcsError(
                at(layout.path, row.line),
                "the annotation has no value, so no column shows which tier it is on",
                "Export from ELAN without 'Separate column for each tier', or give the .eaf file.",
            )
    cuts = {name: _cuts(spans[name], list(columns.values())) for name, columns in cells.items()}
    count, notes = sum(map(len, cuts.values())), []
    if sliced is None and count:
        # A coder may well have split one annotation around another, but hardly more.
        sliced = count > 2
        notes.append(
            f"In {count} places a value goes on in the next row. Such rows were"
            + (" joined as slices; --not-sliced keeps them apart." if sliced else "")
            + ("" if sliced else " kept apart; if they are slices of one, pass --sliced.")
        )
    tiers = []
    for recording, columns in cells.items():
        joins = cuts[recording] if sliced else set()
        tiers += [
            Tier(header.cells[place], _whole(columns[place], joins), recording=recording)
            for place in sorted(columns)
        ]
    return tuple(tiers), notes


def _check_width(path: Path, header: Row, row: Row) -> None:
    if len(row.cells) > len(header.cells):
        raise EcsError(
            at(path, row.line),
            f"it has {len(row.cells)} cells, but the header names {len(header.cells)}",
            "Name every column, and quote cells that hold the separator.",
        )


def _check_flag(path: Path, row: Row, tier: str, value: str, flag: str) -> None:
    """An export's `contact` column follows from its tiers, so a change to it would be lost."""
    if flag in ("0", "1") and own.contact_flag(own.part_of(tier), value) == 1 - int(flag):
        raise EcsError(
            at(path, row.line),
            f"its column 'contact' says {flag}, but its tier {tier!r} says otherwise",
            "Move the row to the 'contact' or 'other' tier that it belongs on, or remove it.",
        )


def _cuts(spans: list[tuple[int, int]], columns: list[list[Annotation]]) -> set[int]:
    """Where slicing may have cut an annotation: it goes on while another begins or ends."""
    if any(before[1] > after[0] for before, after in pairwise(sorted(spans))):
        return set()
    changes, continued = set(), set()
    for column in columns:
        begins = {(row.start_ms, row.value) for row in column}
        ends = {(row.end_ms, row.value) for row in column}
        changes |= {time_ms for time_ms, _ in begins ^ ends}
        continued |= {time_ms for time_ms, _ in begins & ends}
    return changes & continued


def _whole(rows: list[Annotation], cuts: set[int]) -> tuple[Annotation, ...]:
    """Join the slices of each annotation, and drop its repeats in the rows that it spans."""
    joined: list[Annotation] = []
    last_id = None
    for row in sorted(rows, key=lambda row: (row.start_ms, -row.end_ms)):
        match = _SLICE_ID.fullmatch(row.value) if row.value.endswith("]") else None
        row, id_ = (row._replace(value=match[1]), match[2]) if match else (row, None)
        last = joined[-1] if joined and joined[-1].value == row.value and id_ == last_id else None
        if last and last.end_ms == row.start_ms < row.end_ms and (id_ or row.start_ms in cuts):
            joined[-1] = last._replace(end_ms=row.end_ms)
        elif not (last and row.start_ms <= row.end_ms <= last.end_ms):
            joined.append(row)
        last_id = id_
    return tuple(joined)
