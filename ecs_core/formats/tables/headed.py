"""Tables with a header: which columns are times, and how the others hold the tiers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.clock import Spelling
from ecs_core.formats.document import Document, NotAnnotationsError, ReadOptions, at
from ecs_core.formats.tables import by_column, by_row, doubts, timing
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


def is_header(row: Row) -> bool:
    """An annotation may happen to be on a tier `start` and say `end`; it has two times too."""
    units = [unit for _, unit in _time_names(row).values()]
    return len(units) >= 2 and (all(units) or not any(map(clock.is_time, row.cells)))


def parse(path: Path, header: Row, rows: Sequence[Row], options: ReadOptions) -> Document:
    layout, notes = _timing(path, header, rows, options)
    others = sorted(set(range(len(header.cells))) - set(_time_names(header)))
    if _has_column_per_tier(header):
        tiers, slice_notes = by_column.tiers(header, rows, layout, others, options.sliced)
        notes += slice_notes
    elif header.find(*by_row.TIER, *by_row.VALUE, *by_row.FLAG) is not None or not others:
        tiers = by_row.tiers(header, rows, layout)
    else:
        raise NotAnnotationsError(path, "it has times, but no column named tier or value")
    return Document(path, tiers, notes=tuple(notes))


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
    if header.find(*by_row.TIER) is not None:
        return False
    if min(times) == 0:
        return name == "begin time" or " - " in name
    return (
        " - " in name
        and all(role for role, _ in times.values())
        and header.find(*by_row.VALUE) is None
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
        layout, notes = doubts.settle_unit(layout, rows, options)
    layout, rate_notes = doubts.settle_rate(layout, rows, options)
    if rows and (not named or (options.times and len(roles) == 3)):
        # Rows of different tiers may overlap, so each counts as a tier of its own.
        layout, role_notes = doubts.settle_roles(layout, rows, options, lambda row: row.line)
        notes += role_notes
    return layout, notes + rate_notes
