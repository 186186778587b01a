"""Making one person's consensus from the coders' labels and the decisions so far."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ecs_core.labels import (
    CONTACT,
    NOT_VISIBLE,
    UNCERTAIN,
    FrameTable,
    Interval,
    Labels,
    Span,
    State,
    paint,
    spans,
    splice,
)
from ecs_core.labels.edits import crop
from ecs_core.workflows.comparison.answers import Answer, Piece, pieces
from ecs_core.workflows.comparison.decisions import Decisions, Meaning, meaning

_VALUES = {
    State.AWAY: None,
    State.CONTACT: CONTACT,
    State.UNCERTAIN: UNCERTAIN,
    State.NOT_VISIBLE: NOT_VISIBLE,
}


@dataclass(frozen=True, eq=False)
class Merger:
    """What a consensus is made from. Its methods take the consensus and give the next."""

    frames: FrameTable
    coded: dict[str, Labels]
    """By coder, the first coder first."""
    decisions: Decisions

    def undecided(self) -> list[tuple[Span, tuple[Answer, ...]]]:
        """The open disagreements, in time order."""
        answered = defaultdict(list)
        for piece in pieces(self.frames, self.coded):
            if piece.disputed:
                answered[piece.answers].append(piece.span)
        return sorted(
            (span, answers)
            for answers, where in answered.items()
            for span in spans.subtract(where, self.decisions.spans)
        )

    def merged(self, consensus: Labels) -> Labels:
        """Up to date with the coders, wherever nothing was decided."""
        timeline, decided = pieces(self.frames, self.coded), self.decisions.spans
        free = spans.subtract([Span(0, self.frames.duration_ms)], decided)
        agreed = [piece.span for piece in timeline if piece.reviewed and not piece.disputed]
        reviewed = spans.union([*agreed, *decided])
        return replace(self._take(consensus, timeline, free), reviewed=reviewed)

    def settled(self, consensus: Labels, where: Sequence[Span], coder: str | None) -> Labels:
        """With that coder's labels in these stretches, or else `uncertain`."""
        if coder in self.coded:
            theirs = pieces(self.frames, {coder: self.coded[coder]})
            labels = _with_neighbours_targets(self._take(consensus, theirs, where), where)
        else:
            labels = paint(consensus, where, UNCERTAIN)
        return replace(labels, reviewed=spans.union([*labels.reviewed, *where]))

    def _take(self, into: Labels, timeline: list[Piece], where: Sequence[Span]) -> Labels:
        ids = {meaning(target): target.id for target in reversed(into.targets)}
        ids |= self.decisions.target_ids
        for target in (target for labels in self.coded.values() for target in labels.targets):
            if meaning(target) not in ids:
                ids[meaning(target)] = into.next_target_id()
                added = target._replace(id=ids[meaning(target)])
                into = replace(into, targets=(*into.targets, added))
        return splice(into, where, _intervals(timeline, ids))


def _intervals(timeline: list[Piece], ids: Mapping[Meaning, str]) -> Iterator[Interval]:
    def label(piece: Piece) -> tuple[str | None, str]:
        (_, state, target), note = piece.merged()
        return ids[target.casefold(), state == State.CONTACT] if target else _VALUES[state], note

    for (value, note), alike in groupby(timeline, label):
        run = [piece.span for piece in alike]
        if value:
            yield Interval(run[0].start_ms, run[-1].end_ms, value, note)


def _with_neighbours_targets(labels: Labels, where: Sequence[Span]) -> Labels:
    """Contact with no target in `where` takes that of the bout that it lengthens."""
    ids = labels.contact_values - {CONTACT}
    named = [row for row in labels.intervals if row.value in ids]
    ending, starting = ({row[side]: row.value for row in named} for side in (1, 0))
    renamed = []
    for row in crop(labels.intervals, where):
        beside = set(filter(None, [ending.get(row.start_ms), starting.get(row.end_ms)]))
        if row.value == CONTACT and len(beside) == 1:
            renamed.append(row._replace(value=beside.pop()))
    return splice(labels, [row.span for row in renamed], renamed)
