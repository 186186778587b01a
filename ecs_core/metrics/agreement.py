"""Agreement between coders beyond the kappa per frame, which `Scores` has."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ecs_core.labels import State
from ecs_core.labels.frames import segments
from ecs_core.metrics.counting import States
from ecs_core.metrics.scores import Numbers

EVENT_OVERLAP = 0.6
"""The share of the longer of two events that they must have in common, as in ELAN."""

Votes = Counter[tuple[int, ...]]
"""How many frames got each split of votes: (coders for no contact, coders for contact)."""

_UNLINKED = 2


def judged_by_both(first: States, second: States) -> States:
    """`first` as a reference that leaves out whatever either coder left unreviewed or unclear."""
    worse = np.maximum(first, second)
    return np.where(worse > State.CONTACT, worse, first)


def event_table(first: States, second: States) -> Numbers:
    """(3, 3) events of the first coder by those of the second: no contact, contact, unlinked.

    An event is a run of contact or of no contact among the frames that both judged.
    """
    kept = judged_by_both(first, second) <= State.CONTACT
    sides = [np.asarray(states[kept], np.int8) for states in (first, second)]
    starts, ends = segments(sides[0] + 2 * sides[1])
    events = [segments(side) for side in sides]
    owners = [np.searchsorted(begins, starts, "right") - 1 for begins, _ in events]
    lengths = [(stops - begins)[own] for (begins, stops), own in zip(events, owners, strict=True)]
    linked = starts[(ends - starts) / np.maximum(*lengths) >= EVENT_OVERLAP]
    table = np.zeros((3, 3))
    np.add.at(table, (sides[0][linked], sides[1][linked]), 1)
    table[:2, _UNLINKED] = np.bincount(sides[0][events[0][0]], minlength=2) - table[:2].sum(1)
    table[_UNLINKED, :2] = np.bincount(sides[1][events[1][0]], minlength=2) - table[:, :2].sum(0)
    return table


def event_kappa(table: Numbers) -> float | None:
    """Cohen's kappa of an `event_table`.

    No event is unlinked on both sides, so the table expected by chance is fitted to the margins
    with that cell held at zero (iterative proportional fitting).
    """
    expected = np.ones_like(table)
    expected[_UNLINKED, _UNLINKED] = 0
    for axis in (0, 1) * 200:
        margin = np.maximum(expected.sum(axis, keepdims=True), 1e-12)
        expected *= table.sum(axis, keepdims=True) / margin
    room = table.sum() - expected.trace()
    return float((table.trace() - expected.trace()) / room) if room > 1e-9 else None


def votes(coders: Sequence[States]) -> Votes:
    """The splits of votes in one sequence, where at least two coders judged the frame."""
    stack = np.stack(coders)
    size = len(coders) + 1
    splits = (stack == State.AWAY).sum(axis=0) * size + (stack == State.CONTACT).sum(axis=0)
    counted = {divmod(split, size): int(n) for split, n in enumerate(np.bincount(splits))}
    return Counter({split: n for split, n in counted.items() if n and sum(split) > 1})


def alpha(splits: Votes) -> float | None:
    """Krippendorff's alpha for nominal values, from how many units got each split of votes."""
    if not splits:
        return None
    given, units = np.array(list(splits), float), np.array(list(splits.values()), float)
    coders, totals = given.sum(axis=1), units @ given
    observed = units @ (_unlike_pairs(given) / (coders - 1))
    by_chance = _unlike_pairs(totals) / (totals.sum() - 1)
    return float(1 - observed / by_chance) if by_chance else None


def _unlike_pairs(given: Numbers) -> Numbers:
    """How many ordered pairs of votes differ, from the (..., values) number for each value."""
    return (given * (given.sum(axis=-1, keepdims=True) - given)).sum(axis=-1)
