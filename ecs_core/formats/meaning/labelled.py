"""One person's labels as a file gives them, made from tiers that may overlap."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from ecs_core.formats.document import Tier
from ecs_core.formats.meaning.patterns import MappingError
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN, Interval, Labels, Span, Target, spans
from ecs_core.labels.edits import crop

MOST_TARGETS = 100
Key = tuple[str, bool] | str
"""A target's name and whether it counts as contact, or one of the plain values."""


@dataclass(frozen=True)
class Labelled:
    """One person's labels by one coder or run."""

    person: str
    """Empty if the file names nobody."""
    kind: Literal["run", "coder", ""]
    """Empty for a foreign file that is not a model's output."""
    name: str
    """The run, coder or annotator, if the file names one."""
    labels: Labels
    end_ms: int
    recording: str = ""
    notes: tuple[str, ...] = ()
    tiers: tuple[Tier, ...] = field(default=(), repr=False)
    """The ones that it was made from."""


class Timeline(NamedTuple):
    """One recording of a file, on which its tiers are flattened."""

    path: Path
    recording: str
    end_ms: int
    contact_wins: bool

    def flatten(self, rows: dict[Key, list[Span]], reviewed: Sequence[tuple[int, int]]) -> Labels:
        """`not_visible` wins an overlap, then `uncertain`, then a target that counts."""
        named = [key for key in rows if isinstance(key, tuple)]
        if len(named) > MOST_TARGETS:
            raise MappingError(
                self.path,
                f"it would have {len(named)} targets, over the limit of {MOST_TARGETS}",
                "Map only the tiers and values that are about gaze.",
            )
        ids: dict[Key, str] = {key: f"t{number}" for number, key in enumerate(named, 1)}
        unclear: list[Key] = [] if self.contact_wins else [NOT_VISIBLE, UNCERTAIN]
        order = [*unclear, *sorted(named, key=lambda key: not key[1]), CONTACT]
        free: tuple[Span, ...] = (Span(0, self.end_ms),)
        intervals: list[Interval] = []
        for key in filter(rows.get, order):
            value, taken = ids.get(key) or str(key), _separate(rows[key])
            intervals += crop((Interval(*span, value) for span in taken), free)
            free = spans.subtract(free, taken)
        return Labels(
            tuple(sorted(intervals)),
            tuple(Target(ids[key], *key) for key in named),
            spans.intersect(reviewed, [(0, self.end_ms)]),
        ).check()


def _separate(rows: list[Span]) -> list[Span]:
    """Join the spans that overlap; those that only touch stay two."""
    joined: list[Span] = []
    for row in sorted(row for row in rows if row.start_ms < row.end_ms):
        if joined and row.start_ms < joined[-1].end_ms:
            joined[-1] = Span(joined[-1].start_ms, max(row.end_ms, joined[-1].end_ms))
        else:
            joined.append(row)
    return joined
