"""Which cells of a table are an annotation's times."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.clock import Spelling
from ecs_core.formats.document import TimecodeRate, at, seconds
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
        first, second = self._time_ms(row, self.times[0]), self._time_ms(row, self.times[1])
        duration = self._time_ms(row, self.times[2]) if len(self.times) == 3 else second - first
        off_ms = abs(abs(second - first) - abs(duration))
        if off_ms and off_ms > sum(_slack_ms(row, *(time[0] for time in self.times))):
            raise EcsError(
                at(self.path, row.line),
                f"the duration {seconds(duration)} s is not the time from"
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

    def _time_ms(self, row: Row, columns: tuple[Column, ...]) -> int:
        best = None
        for column in columns:
            cell = row.get(column.place)
            time_ms = clock.to_ms(cell, column.spelling, self.rate)
            if time_ms is None:
                raise EcsError(
                    at(self.path, row.line),
                    f"column {column.place + 1} should hold a time ({column.spelling}), but has"
                    f" {cell[:40]!r}",
                    "Correct or remove the line.",
                )
            if best is None:
                best = time_ms
            elif time_ms != best and abs(time_ms - best) > max(_slack_ms(row, column, columns[0])):
                raise EcsError(
                    at(self.path, row.line),
                    f"column {column.place + 1} has {cell!r}, but another gives that time as"
                    f" {seconds(best)} s",
                    "Correct the line; a spreadsheet may have changed a decimal point.",
                )
        assert best is not None
        return best


def _slack_ms(row: Row, *columns: Column) -> list[int]:
    return [clock.precision_ms(row.get(place), spelling) for place, spelling in columns]


def exact_first(columns: Sequence[Column]) -> tuple[Column, ...]:
    """One time's columns; a time code counts only where there is nothing better."""
    ordered = sorted(columns, key=lambda column: _EXACT_FIRST.index(column.spelling))
    return (ordered[0], *(column for column in ordered[1:] if column.spelling != "timecode"))
