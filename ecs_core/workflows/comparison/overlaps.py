"""Counting what two coders have both reviewed of one person."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ecs_core.labels import State
from ecs_core.metrics import Counts, count
from ecs_core.metrics.agreement import Votes, event_table, judged_by_both, votes
from ecs_core.metrics.scores import Numbers
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, codings, videos
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.persons import Person


@dataclass(frozen=True, eq=False)
class Overlap:
    """Two codings of one person, in the order of their coders' names."""

    video_id: int
    codings: tuple[Coding, Coding]
    counts: Counts
    events: Numbers
    compared_ms: int
    revised: bool
    """Whether one of them was edited after the consensus was begun."""


def overlaps(
    workspace: Workspace, person: Person, theirs: list[Coding]
) -> tuple[list[Overlap], Votes]:
    """Each pair of these codings that share a reviewed frame, and the votes of them all."""
    frames = videos.frame_table(workspace, person.video_id)
    states = {
        coding: sources.reviewed_states(frames, codings.labels(workspace, coding.id))
        for coding in sorted(theirs, key=lambda coding: coding.coder)
    }
    consensus = codings.find(workspace, person.id, CONSENSUS)
    begun_at = codings.history(workspace, consensus.id)[0].made_at if consensus else None
    found = []
    for a, b in combinations(states, 2):
        reference = judged_by_both(states[a], states[b])
        if (reference <= State.NOT_VISIBLE).any():
            overlap = Overlap(
                person.video_id,
                (a, b),
                count([(reference, states[b])]),
                event_table(states[a], states[b]),
                compared_ms=int(np.diff(frames.edges_ms)[reference <= State.CONTACT].sum()),
                revised=bool(begun_at and max(a.updated_at, b.updated_at) > begun_at),
            )
            found.append(overlap)
    return found, votes(list(states.values()))
