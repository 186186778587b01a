"""Choosing single frames of examples. Picks are (n, 2): an example's index, then a row of it."""

from collections.abc import Iterable, Sequence

import numpy as np

from ecs_core.models.learning.examples import Example
from ecs_core.tracks import Ints


def labelled(examples: Sequence[Example], indices: Iterable[int] | None = None) -> Ints:
    """The frames that carry a loss, in all the examples or in those with these indices."""
    found = [np.zeros((0, 2), int)]
    for index in range(len(examples)) if indices is None else indices:
        rows = np.flatnonzero(examples[index].classes >= 0)
        found.append(np.column_stack([np.full(len(rows), index), rows]))
    return np.concatenate(found)


def end_to_end(examples: Sequence[Example], picks: Ints) -> Ints:
    """(n,) each pick's row when the examples are joined."""
    starts = np.cumsum([0, *(len(example.classes) for example in examples)])
    return starts[picks[:, 0]] + picks[:, 1]


def classes_at(examples: Sequence[Example], picks: Ints) -> Ints:
    every = np.concatenate([example.classes for example in examples])
    return every[end_to_end(examples, picks)].astype(np.int64)


def persons_at(examples: Sequence[Example], picks: Ints) -> Ints:
    return np.array([example.person for example in examples])[picks[:, 0]]
