"""Learning from corrections: new labels for the stretches that nobody has reviewed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecs_core.labels import CONTACT, FrameTable, Labels, Span, State, spans, splice
from ecs_core.labels.frames import segments
from ecs_core.targets.aids.beliefs import Beliefs, Looks
from ecs_core.tracks import Bools

_SURE = 0.55
"""A label is turned over when it is this likely to be wrong."""
_SHORTEST_MS = 100
_NAMING_MS = 500
"""A place takes the coder's value once they have reviewed this much of it."""


@dataclass(frozen=True)
class Proposal:
    """The labels as they would be, and the stretches in which they differ."""

    labels: Labels
    changed: tuple[Span, ...]


def propose(looks: Looks, frames: FrameTable, labels: Labels, beliefs: Beliefs) -> Proposal:
    """Reviewed stretches, intervals with a note, `uncertain` and `not_visible` stay as they are."""
    old, states = frames.values(labels), frames.states(labels)
    reviewed = frames.mask(labels.reviewed)
    turned = (beliefs.wrong > _SURE) & ~reviewed
    wanted = np.where(turned, State.CONTACT - states, states)
    new = np.where(turned, np.where(wanted == State.CONTACT, CONTACT, ""), old)
    for clearly, roughly in _frames_by_place(looks, len(frames)):
        for state, near in ((State.CONTACT, roughly), (State.AWAY, clearly)):
            looked = clearly & (wanted == state)
            coded = old[looked & reviewed]
            value, count = _commonest(coded if len(coded) else old[looked & ~turned])
            if count:
                new[near & turned & (wanted == state)] = value
            if len(coded) and count >= max(_NAMING_MS / frames.step_ms, 0.8 * len(coded)):
                new[looked] = value

    starts, ends = segments(np.where(reviewed, old, new))
    lasts = np.repeat(
        frames.edges_ms[ends] - frames.edges_ms[starts] >= _SHORTEST_MS, ends - starts
    )
    kept = [*labels.reviewed, *(interval.span for interval in labels.intervals if interval.note)]
    changed = spans.subtract(frames.spans((new != old) & lasts & ~reviewed), kept)
    return Proposal(splice(labels, changed, frames.intervals(new)), changed)


def _frames_by_place(looks: Looks, count: int) -> Iterator[tuple[Bools, Bools]]:
    """For each place, the frames that clearly rest on it, and those nearer to it than to others."""
    for on_place in looks.on_place.T:
        likeliest = (on_place == looks.on_place.max(axis=1)) & (on_place > 0.05)
        clearly, roughly = np.zeros((2, count), bool)
        clearly[looks.frame] = (on_place > 0.5)[looks.fixation]
        roughly[looks.frame] = likeliest[looks.fixation]
        yield clearly, roughly


def _commonest(values: NDArray[np.str_]) -> tuple[str, int]:
    names, counts = np.unique(values, return_counts=True)
    return (str(names[counts.argmax()]), int(counts.max())) if len(values) else ("", 0)
