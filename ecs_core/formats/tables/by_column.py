"""ELAN's export with a column per tier, whose rows may be slices of annotations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ecs_core.errors import EcsError
from ecs_core.formats.document import Annotation, Tier, at
from ecs_core.formats.tables.elan_text import recording_of
from ecs_core.formats.tables.rows import Row, check_width
from ecs_core.formats.tables.timing import Timing

_SLICE_ID = re.compile(r"(.*?) ?\[(a\d+)\]", re.DOTALL)


def tiers(
    header: Row, rows: Sequence[Row], layout: Timing, places: Sequence[int], sliced: bool | None
) -> tuple[tuple[Tier, ...], list[str]]:
    """From the columns at `places`; and notes."""
    files = {p for p in places[-2:] if rows and all(recording_of([row.get(p)]) for row in rows)}
    tier_places = set(places) - files
    cells: defaultdict[str, defaultdict[int, list[Annotation]]]
    cells = defaultdict(lambda: defaultdict(list))
    spans = defaultdict(list)
    for row in rows:
        check_width(layout.path, header, row)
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
    found = []
    for recording, columns in cells.items():
        joins = cuts[recording] if sliced else set()
        found += [
            Tier(header.cells[place], _whole(columns[place], joins), recording=recording)
            for place in sorted(columns)
        ]
    return tuple(found), notes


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
