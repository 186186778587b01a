"""What several coders said of each stretch of one person's timeline, and what that adds up to."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ecs_core.labels import NOT_VISIBLE, UNCERTAIN, FrameTable, Labels, Span, State

_UNCLEAR = {UNCERTAIN: State.UNCERTAIN, NOT_VISIBLE: State.NOT_VISIBLE}


class Answer(NamedTuple):
    """One coder's label."""

    coder: str
    state: State
    target: str = ""
    """The name of whom or what was looked at, where the coder said."""


class Piece(NamedTuple):
    """Frames over which no coder's label changes."""

    span: Span
    answers: tuple[Answer, ...]
    """Of those who reviewed it. Where nobody did, the first coder's unreviewed label."""
    notes: tuple[str, ...]
    """One for each answer."""
    reviewed: bool
    disputed: bool

    def merged(self) -> tuple[Answer, str]:
        """The first answer, with a target from whoever named one and everybody's notes."""
        if self.disputed:
            return self.answers[0], self.notes[0]
        fullest = next((answer for answer in self.answers if answer.target), self.answers[0])
        return fullest, "; ".join(dict.fromkeys(filter(None, self.notes)))


def pieces(frames: FrameTable, coded: Mapping[str, Labels]) -> list[Piece]:
    """The whole timeline in order, from each coder's labels."""
    rows = np.stack([frames.rows(labels.intervals) for labels in coded.values()])
    reviewed = np.stack([frames.mask(labels.reviewed) for labels in coded.values()])
    changes = np.ones(len(frames), bool)
    changes[1:] = ((rows[:, 1:] != rows[:, :-1]) | (reviewed[:, 1:] != reviewed[:, :-1])).any(0)
    starts = np.flatnonzero(changes)
    edges_ms = frames.edges_ms[np.append(starts, len(frames))].tolist()
    said = [_said(coder, labels) for coder, labels in coded.items()]
    distinct = _distinct_names(coded.values())
    found = []
    for start_ms, end_ms, own_rows, checked in zip(
        edges_ms, edges_ms[1:], rows.T[starts].tolist(), reviewed.T[starts].tolist(), strict=False
    ):
        given = [own[row] for own, row, seen in zip(said, own_rows, checked, strict=True) if seen]
        answers, notes = zip(*(given or [said[0][own_rows[0]]]), strict=True)
        disputed = any(_clash(*two, distinct) for two in combinations(answers, 2))
        found.append(Piece(Span(start_ms, end_ms), answers, notes, bool(given), disputed))
    return found


def _said(coder: str, labels: Labels) -> list[tuple[Answer, str]]:
    """The answer and note of each interval, and last those of a gap."""
    answers = {value: Answer(coder, State.CONTACT) for value in labels.contact_values}
    answers |= {value: Answer(coder, state) for value, state in _UNCLEAR.items()}
    answers |= {t.id: Answer(coder, State(t.contact), t.name) for t in labels.targets}
    gap = (Answer(coder, State.AWAY), "")
    return [*((answers[row.value], row.note) for row in labels.intervals), gap]


def _distinct_names(coded: Iterable[Labels]) -> set[frozenset[str]]:
    """The pairs of targets that some coder tells apart. Other names may mean the same thing."""
    known = ({target.name.casefold() for target in labels.targets} for labels in coded)
    return {frozenset(two) for names in known for two in combinations(names, 2)}


def _clash(first: Answer, second: Answer, distinct: set[frozenset[str]]) -> bool:
    """`uncertain` and `not_visible` both say that it can't be judged, so they agree."""
    if first.state != second.state:
        return min(first.state, second.state) <= State.CONTACT
    return frozenset([first.target.casefold(), second.target.casefold()]) in distinct
