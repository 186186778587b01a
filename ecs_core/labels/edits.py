"""Changes to labels. Every edit, whatever the gesture, is stored as one `Patch`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, TypeVar

from ecs_core.errors import ConflictError
from ecs_core.labels import spans
from ecs_core.labels.intervals import Interval, Labels, Target
from ecs_core.labels.spans import Span

Row = TypeVar("Row", Interval, Target, Span)


@dataclass(frozen=True)
class Patch:
    """The exact rows that an edit takes out and puts in."""

    removed: Labels = Labels()
    added: Labels = Labels()

    def __bool__(self) -> bool:
        return self.removed != self.added

    def inverse(self) -> "Patch":
        """The patch that undoes this one."""
        return Patch(self.added, self.removed)

    def to_json(self) -> dict[str, Any]:
        return {"removed": self.removed.to_json(), "added": self.added.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Patch":
        return cls(Labels.from_json(data["removed"]), Labels.from_json(data["added"]))


def diff(before: Labels, after: Labels) -> Patch:
    """The patch that turns `before` into `after`."""
    return Patch(_without(before, after), _without(after, before))


def apply(labels: Labels, patch: Patch) -> Labels:
    """Raise `ConflictError` if the patch does not fit, `EcsError` if the result is invalid."""
    return replay([Patch(added=labels), patch])


def replay(patches: Iterable[Patch]) -> Labels:
    """What the patches make of no labels, in time that grows with their size alone."""
    history = [(patch.removed, patch.added) for patch in patches]
    targets = _replay((out.targets, into.targets) for out, into in history)
    return Labels(
        _replay((out.intervals, into.intervals) for out, into in history),
        tuple(sorted(targets, key=lambda target: len(target.id))),  # t9 before t10
        _replay((out.reviewed, into.reviewed) for out, into in history),
    ).check()


def crop(intervals: Iterable[Interval], within: Iterable[tuple[int, int]]) -> Iterator[Interval]:
    """The parts of the intervals that lie within the spans."""
    windows = spans.union(within)
    ends = [window.end_ms for window in windows]
    for start, end, value, note in intervals:
        index = bisect_right(ends, start)
        while index < len(windows) and windows[index].start_ms < end:
            yield Interval(max(start, windows[index].start_ms), min(end, ends[index]), value, note)
            index += 1


def splice(
    labels: Labels, where: Iterable[tuple[int, int]], intervals: Iterable[Interval]
) -> Labels:
    """Replace what lies within `where` by the same part of `intervals`.

    Neighbours of one value and note join at the edges of `where`; `reviewed` stays as it is.
    """
    inside, rows = spans.union(where), labels.intervals
    if not inside:
        return labels
    first = bisect_left(rows, inside[0].start_ms, key=itemgetter(1))
    end = bisect_right(rows, inside[-1].end_ms, key=itemgetter(0))
    near = rows[first:end]
    outside = spans.subtract((interval.span for interval in near), inside)
    seams = {edge for span in inside for edge in span}
    joined: list[Interval] = []
    for row in sorted([*crop(near, outside), *crop(intervals, inside)]):
        last = joined[-1] if joined else None
        if last and last.end_ms == row.start_ms and last.end_ms in seams and last[2:] == row[2:]:
            joined[-1] = last._replace(end_ms=row.end_ms)
        else:
            joined.append(row)
    return replace(labels, intervals=(*rows[:first], *joined, *rows[end:]))


def paint(labels: Labels, where: Iterable[tuple[int, int]], value: str | None) -> Labels:
    """Give the spans one value; `None` is looking away."""
    inside = spans.union(where)
    return splice(labels, inside, [Interval(*span, value) for span in inside] if value else [])


def _replay(changes: Iterable[tuple[tuple[Row, ...], tuple[Row, ...]]]) -> tuple[Row, ...]:
    rows: dict[Row, None] = {}  # keeps its order, so that the last sort has little to do
    for removed, added in changes:
        expected = len(rows) - len(removed) + len(added)
        fits = all(rows.pop(row, True) is None for row in removed)
        rows.update(dict.fromkeys(added))
        if not fits or len(rows) != expected:
            raise ConflictError("edit", "the labels that it changes are different now", "Reload.")
    return tuple(sorted(rows, key=itemgetter(0)))


def _without(labels: Labels, other: Labels) -> Labels:
    return Labels(
        _rows_without(labels.intervals, other.intervals),
        _rows_without(labels.targets, other.targets),
        _rows_without(labels.reviewed, other.reviewed),
    )


def _rows_without(rows: tuple[Row, ...], other: tuple[Row, ...]) -> tuple[Row, ...]:
    gone = set(other)
    return tuple(row for row in rows if row not in gone)
