"""Which cells of a table are an annotation's times, and what the table leaves open about them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.clock import Spelling
from ecs_core.formats.document import ReadOptions, TimecodeRate, at, seconds
from ecs_core.formats.tables.rows import Row

THREE = ("begin", "end", "duration")
BEGIN_END = ("begin", "end")
_EXACT_FIRST = ("ms", "grouped ms", "s", "clock", "timecode")


class Column(NamedTuple):
    place: int
    spelling: Spelling


@dataclass(frozen=True)
class Timing:
    """Two or three times a row, each in one or more columns that must agree."""

    path: Path
    times: tuple[tuple[Column, ...], ...]
    roles: tuple[str, ...]
    rate: TimecodeRate = "50"

    @property
    def places(self) -> list[int]:
        return [column.place for time in self.times for column in time]

    def span(self, row: Row) -> tuple[int, int]:
        """Raise `EcsError` for a row whose times are missing or contradict each other."""
        read = [self._time(row, columns) for columns in self.times]
        (first, _), (second, _) = read[:2]
        if len(read) == 3 and abs(abs(second - first) - abs(read[2][0])) > sum(t[1] for t in read):
            raise EcsError(
                at(self.path, row.line),
                f"the duration {seconds(read[2][0])} s is not the time from"
                f" {seconds(first)} to {seconds(second)} s",
                "Correct the line, or go by two of its times with --times begin,end.",
            )
        if self.roles[1] == "end":
            return first, second
        return (first, first + second) if self.roles[0] == "begin" else (first - second, first)

    def spans(self, rows: Sequence[Row]) -> list[tuple[Row, int, int]]:
        """Of the rows that fit."""
        spans = []
        for row in rows:
            try:
                spans.append((row, *self.span(row)))
            except EcsError:
                continue
        return spans

    def faults(self, rows: Sequence[Row], tier_of: Callable[[Row], Hashable]) -> int:
        """How many rows would be reversed, negative or overlapping."""
        ends: dict[Hashable, int] = {}
        count = 0
        for row, start, end in sorted(self.spans(rows), key=lambda span: span[1:]):
            count += not ends.get(tier_of(row), 0) <= start <= end
            ends[tier_of(row)] = end
        return count

    def keeping(self, roles: Sequence[str]) -> "Timing":
        """With only two of the three times, or with the two given these roles."""
        times = [self.times[THREE.index(role)] for role in roles] if self.times[2:] else self.times
        return replace(self, times=tuple(times), roles=tuple(roles))

    def _time(self, row: Row, columns: tuple[Column, ...]) -> tuple[int, int]:
        """The time in ms, and how far off it may be."""
        best: tuple[int, int] | None = None
        for place, spelling in columns:
            cell = row.get(place)
            time_ms = clock.to_ms(cell, spelling, self.rate)
            if time_ms is None:
                raise EcsError(
                    at(self.path, row.line),
                    f"column {place + 1} should hold a time ({spelling}), but has {cell[:40]!r}",
                    "Correct or remove the line.",
                )
            off = clock.precision_ms(cell, spelling)
            best = best or (time_ms, off)
            if abs(time_ms - best[0]) > max(off, best[1]):
                raise EcsError(
                    at(self.path, row.line),
                    f"column {place + 1} has {cell!r}, but another gives that time as"
                    f" {seconds(best[0])} s",
                    "Correct the line; a spreadsheet may have changed a decimal point.",
                )
        assert best
        return best


def exact_first(columns: Sequence[Column]) -> tuple[Column, ...]:
    """One time's columns; a time code counts only where there is nothing better."""
    ordered = sorted(columns, key=lambda column: _EXACT_FIRST.index(column.spelling))
    return (ordered[0], *(column for column in ordered[1:] if column.spelling != "timecode"))


def settle_unit(
    timing: Timing, rows: Sequence[Row], options: ReadOptions, *, usually_seconds: bool = False
) -> tuple[Timing, list[str]]:
    """For plain numbers, so far taken as seconds, that nothing in the table gives a unit."""
    cells = [row.get(place) for row in rows for place in timing.places]
    in_ms = replace(
        timing,
        times=tuple((Column(time[0].place, clock.ms_spelling(cells)),) for time in timing.times),
    )
    if options.unit:
        return timing if options.unit == "s" else in_ms, []
    spans = replace(timing, times=timing.times[:2], roles=BEGIN_END).spans(rows[:2000])
    if not spans or any((clock.number(cell) or 0) % 1 for cell in cells):
        return timing, []
    length = median(end - start if end > start else end for _, start, end in spans) / 1000
    latest = max(max(start, end) for _, start, end in spans) / 1000
    decimals = any(clock.shape(cell) == "decimal" for cell in cells)
    # No annotation is usually shorter than a frame, and no recording shorter than a second.
    if length >= 40 and latest >= 1000 and not decimals:
        return in_ms, []
    if latest < 10_000 and (length < 40 or (latest < 1000 and (decimals or usually_seconds))):
        doubt = "Its times are whole numbers, read as seconds; if they are ms, pass --unit ms."
        return timing, [] if decimals else [doubt]
    raise EcsError(
        at(timing.path, rows[0].line),
        f"times such as {cells[1]} could be seconds or milliseconds",
        "Say which with --unit s or --unit ms.",
    )


def settle_rate(
    timing: Timing, rows: Sequence[Row], options: ReadOptions
) -> tuple[Timing, list[str]]:
    """For time codes: the lowest rate that fits, if a higher one would surely have shown."""
    places = [time[0].place for time in timing.times if time[0].spelling == "timecode"]
    codes = {row.get(place) for row in rows for place in places[:2]}
    frames = [clock.frame_of(code) for code in codes if clock.shape(code) == "timecode"]
    if options.timecode_rate or not frames:
        return replace(timing, rate=options.timecode_rate or timing.rate), []
    fitting = [rate for rate, count in clock.FRAMES_A_SECOND.items() if max(frames) < count]
    rate, *others = fitting or ["50"]
    if others:
        chance = (clock.FRAMES_A_SECOND[rate] / clock.FRAMES_A_SECOND[others[0]]) ** len(frames)
        if chance > 0.001:
            raise EcsError(
                at(timing.path, rows[0].line),
                "its SMPTE time codes do not say their frame rate",
                f"Give it with --timecode-rate ({', '.join(fitting)}).",
            )
    return replace(timing, rate=rate), [
        f"Its SMPTE time codes do not say their frame rate. They were read at {rate} frames a"
        f" second, as none counts past frame {max(frames)}; --timecode-rate changes that."
    ]


def settle_roles(
    timing: Timing, rows: Sequence[Row], options: ReadOptions, tier_of: Callable[[Row], Hashable]
) -> tuple[Timing, list[str]]:
    """For two times a row with nothing to say which they are."""
    if options.times:
        return timing.keeping(options.times.split(",")), []
    sample = rows[:2000]
    backward = [row for row, start, end in timing.spans(sample) if end < start]
    if len(timing.times) == 3 or len(backward) * 2 < len(sample):
        return timing, []
    for roles in (("begin", "duration"), ("end", "duration")):
        if len(backward) >= 3 and not timing.keeping(roles).faults(sample, tier_of):
            return timing.keeping(roles), [
                f"Its two times a row were read as {roles[0]} and duration, as the second is"
                " mostly the smaller; --times changes that."
            ]
    raise EcsError(
        at(timing.path, backward[0].line),
        "the times are reversed (it ends before it begins), or the second is a duration",
        "Correct the line, or pass --times begin,duration or --times end,duration.",
    )
