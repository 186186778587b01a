"""Naming each wrong stretch of a prediction by what it does to the bouts."""

from typing import NamedTuple

import numpy as np

from ecs_core.labels import FrameTable, Span, State
from ecs_core.labels.frames import segments
from ecs_core.metrics.counting import States

KINDS = {
    "missed": "a bout that the run does not have",
    "extra": "a bout that the reference does not have",
    "split": "the run breaks one bout in two",
    "merged": "the run joins two bouts",
    "shifted": "a bout starts or ends at the wrong time",
}


class Mistake(NamedTuple):
    """An unbroken stretch of wrong frames."""

    start_ms: int
    end_ms: int
    kind: str
    says_contact: bool
    """What the prediction says there."""

    @property
    def span(self) -> Span:
        return Span(self.start_ms, self.end_ms)

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms


def mistakes(reference: States, prediction: States, frames: FrameTable) -> list[Mistake]:
    """In time order. Together they hold every frame that the default convention scores wrong."""
    scored = np.flatnonzero(reference <= State.CONTACT)
    truth, guess = reference[scored] == State.CONTACT, prediction[scored] == State.CONTACT
    starts, ends = segments(truth + 2 * guess.astype(np.int8))
    truth, guess = truth[starts], guess[starts]
    shared = np.pad(truth & guess, 1).astype(np.int8)
    shared_sides = shared[:-2] + shared[2:]
    names = ("", "missed", "shifted", "split", "extra", "shifted", "merged")
    kinds = np.zeros(len(reference), np.int8)
    kinds[scored] = np.repeat((truth != guess) * (1 + shared_sides + 3 * guess), ends - starts)
    starts, ends = segments(kinds)
    rows = np.stack([frames.edges_ms[starts], frames.edges_ms[ends], kinds[starts]], axis=1)
    return [Mistake(start, end, names[n], n > 3) for start, end, n in rows.tolist() if n]
