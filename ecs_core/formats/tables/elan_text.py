"""ELAN's text export with a row per annotation and no header.

A row is `[tier] [participant] times... value [description] [file] [path]`, and only the cells
can tell which of these the user ticked.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, groupby
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.clock import Spelling
from ecs_core.formats.document import (
    Annotation,
    Document,
    NotAnnotationsError,
    ReadOptions,
    at,
    collect,
    seconds,
)
from ecs_core.formats.spreadsheet import guard
from ecs_core.formats.tables import doubts, timing
from ecs_core.formats.tables.rows import Row
from ecs_core.formats.tables.timing import BEGIN_END, THREE, Column, Timing

_SPELLINGS: tuple[Spelling, ...] = ("clock", "s", "ms", "timecode")
_KINDS = {"whole": "number", "decimal": "number", "s": "number", "ms": "number"}
_SAMPLE_ROWS = 40


def parse(path: Path, rows: Sequence[Row], options: ReadOptions) -> Document:
    layout = _layout(path, rows[:: max(len(rows) // _SAMPLE_ROWS, 1)])
    first, value = min(layout.places), _value_place(layout, rows, options)
    notes: list[str] = []
    if len(layout.times[0]) == 1 and layout.times[0][0].spelling == "s":
        as_in_paper = first == 2 and all(len(row.cells) == 4 and not row.get(1) for row in rows)
        layout, notes = doubts.settle_unit(layout, rows, options, usually_seconds=as_in_paper)
    layout, rate_notes = doubts.settle_rate(layout, rows, options)
    layout, role_notes = doubts.settle_roles(layout, rows, options, partial(_tier, first, value))
    tiers = collect(
        (*_tier(first, value, row), Annotation(*layout.span(row), row.get(value), row.line))
        for row in rows
    )
    return Document(path, tiers, notes=(*notes, *rate_notes, *role_notes))


def recording_of(cells: Sequence[str]) -> str:
    """An export of several files ends its rows with the file's name, its path, or both."""
    names = [cell for cell in cells[-2:] if cell[-4:].lower() == ".eaf"]
    return names[-1].replace("\\", "/") if names else ""


def render(document: Document) -> str:
    """ELAN's default nine columns."""
    lines = []
    if any(medium.origin_ms for medium in document.media):
        lines += [f'"#{medium.url} -- offset: {medium.origin_ms}"' for medium in document.media]
    several = len(document.recordings()) > 1
    for tier in document.tiers:
        names = [_cell(tier.name), _cell(tier.participant)]
        file = [_cell(tier.recording.removesuffix(".eaf") + ".eaf")] * several
        for start, end, value, _ in tier.annotations:
            times = (
                spell(ms) for ms in (start, end, end - start) for spell in (clock.text, seconds)
            )
            lines.append("\t".join([*names, *times, _cell(value), *file]))
    return "".join(f"{line}\n" for line in lines)


def _cell(text: str) -> str:
    return guard(" ".join(text.replace("\t", " ").splitlines()).strip())


def _tier(first: int, value: int, row: Row) -> tuple[str, str, str]:
    """The recording, tier and participant."""
    name, participant = (row.get(place) if place < first else "" for place in (0, 1))
    return recording_of(row.cells[value + 1 :]), name, participant


def _layout(path: Path, sample: Sequence[Row]) -> Timing:
    """The widest block of time columns that most rows fit, and of those the most plausible."""
    layouts = sorted(_layouts(path, sample), key=_width, reverse=True)
    if not layouts:
        raise NotAnnotationsError(
            path, "its rows have no two columns of times between tabs, commas or semicolons"
        )
    for _, alike in groupby(layouts, _width):
        fitting = [layout for layout in alike if len(layout.spans(sample)) * 2 >= len(sample)]
        if fitting:
            return max(fitting, key=partial(_plausibility, sample)) if fitting[1:] else fitting[0]
    return layouts[0]


def _plausibility(sample: Sequence[Row], layout: Timing) -> tuple[int, ...]:
    """For when a participant or value is a number, and so could be a time."""
    first = min(layout.places)
    tier_of = partial(_tier, first, first + _width(layout))
    roles = [BEGIN_END, ("begin", "duration")] if len(layout.times) == 2 else [BEGIN_END]
    faults = min(layout.keeping(pair).faults(sample, tier_of) for pair in roles)
    names = (cell for row in sample for cell in row.cells[:first])
    timelike = any(clock.is_time(name) and (name[3:] or not name.isdigit()) for name in names)
    shapes = {clock.shape(row.get(place)) for row in sample for place in layout.places}
    return len(layout.spans(sample)) - faults, not timelike, -len(shapes), first


def _layouts(path: Path, sample: Sequence[Row]) -> Iterator[Timing]:
    kinds = [_kind(sample, place) for place in range(2 + len(THREE) * len(_SPELLINGS))]
    for count in range(1, len(_SPELLINGS) + 1):
        for spellings in combinations(_SPELLINGS, count):
            wanted = [_KINDS.get(spelling, spelling) for spelling in spellings]
            for first in range(3):
                for roles in (THREE, BEGIN_END):
                    if kinds[first : first + count * len(roles)] == wanted * len(roles):
                        times = (
                            _columns(sample, first + count * time, spellings)
                            for time in range(len(roles))
                        )
                        layout = Timing(path, tuple(times), roles)
                        if spellings != ("ms",) or _needs_ms(layout, sample):
                            yield layout


def _needs_ms(layout: Timing, sample: Sequence[Row]) -> bool:
    """Lone numbers get their unit later, unless `1,120 1,750 630` adds up only in ms."""
    grouped = all(time[0].spelling == "grouped ms" for time in layout.times)
    return grouped and len(layout.times) == 3 and len(layout.spans(sample)) == len(sample)


def _columns(
    sample: Sequence[Row], first: int, spellings: Sequence[Spelling]
) -> tuple[Column, ...]:
    return timing.exact_first(
        [
            Column(
                place,
                clock.ms_spelling(row.get(place) for row in sample) if how == "ms" else how,
            )
            for place, how in enumerate(spellings, first)
        ]
    )


def _kind(sample: Sequence[Row], place: int) -> str:
    """What at least half of a column's cells are: clock, timecode, number or nothing."""
    shapes = filter(None, (clock.shape(row.get(place)) for row in sample))
    counts = Counter(_KINDS.get(shape, shape) for shape in shapes)
    return next((kind for kind, count in counts.items() if count * 2 >= len(sample)), "")


def _width(layout: Timing) -> int:
    """The number of time columns, counting time codes that are not read."""
    begin, end = (min(column.place for column in time) for time in layout.times[:2])
    return (end - begin) * len(layout.times)


def _value_place(layout: Timing, rows: Sequence[Row], options: ReadOptions) -> int:
    """Refuse to take a duration that does not add up for the value."""
    first, width = min(layout.places), _width(layout)
    place, sample = first + width, rows[:_SAMPLE_ROWS]
    if len(layout.times) == 3 or _kind(sample, place) != _kind(sample, first):
        return place
    after = place + width // 2
    followed = any(row.get(after) and not recording_of(row.cells[after:]) for row in sample)
    small = {row.get(place) for row in sample} <= set("0123456789")
    if small or not (followed or _kind(sample, place) != "number"):
        return place
    if options.times:
        return after
    raise EcsError(
        at(layout.path, rows[0].line),
        f"column {place + 1} looks like a duration, but is not the end minus the begin",
        "Correct the times, or leave that column out with --times begin,end.",
    )
