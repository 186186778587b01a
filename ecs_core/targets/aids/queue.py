"""The review queue: a person's unreviewed time, the stretches most likely wrong first."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecs_core.labels import FrameTable, Labels, Span, State, spans
from ecs_core.labels.frames import segments
from ecs_core.targets.aids.beliefs import Beliefs
from ecs_core.tracks import Floats, Ints, Track

SHORTEST_MS = 200
LONGEST_MS = 20_000
_LEVELS = (0.05, 0.12, 0.25, 0.5)
"""Neighbouring frames share a stretch while their doubts lie between the same two of these."""
_DISAGREEMENT = 0.3
"""The doubt when all other runs disagree, if they seldom do."""
_POOR_TRACKING = 0.3
_TELLING = 0.6
"""Such a look is seldom wrong, but when it is, so are all the others at its spot."""


class Doubt(NamedTuple):
    """A stretch to review."""

    start_ms: int
    end_ms: int
    score: float
    """From 0 to 1. Mostly it is the share of the frames that are expected to be wrong."""
    reason: str


def rank(
    frames: FrameTable,
    labels: Labels,
    track: Track | None,
    beliefs: Beliefs,
    runs: Mapping[str, Labels],
) -> list[Doubt]:
    """Separate stretches that cover all unreviewed time. Equal doubts keep their order in time."""
    unreviewed = spans.subtract([Span(0, frames.duration_ms)], labels.reviewed)
    if not unreviewed:
        return []
    causes = _causes(frames, labels, track, beliefs, runs)
    doubts = np.array(list(causes.values()))
    level = np.digitize(doubts.sum(axis=0), _LEVELS)
    # A doubtful stretch keeps to one label, so that one key corrects it.
    label = frames.rows(labels.intervals) + 2
    kind = level + (level > 0) * label * (len(_LEVELS) + 1)
    starts, ends = np.array(_stretches(frames, kind, unreviewed)).T

    first = np.minimum(np.searchsorted(frames.midpoints_ms, starts), len(frames) - 1)
    last = np.maximum(np.searchsorted(frames.midpoints_ms, ends), first + 1)
    totals = np.pad(doubts.cumsum(axis=1), [(0, 0), (1, 0)])
    means = (totals[:, last] - totals[:, first]) / (last - first)
    scores = means.sum(axis=0).clip(0, 1).round(3)
    reasons = np.array(list(causes))[means.argmax(axis=0) * (scores >= _LEVELS[0])]
    rows = zip(starts.tolist(), ends.tolist(), scores.tolist(), reasons.tolist(), strict=True)
    return sorted(map(Doubt._make, rows), key=lambda stretch: -stretch.score)


def _causes(
    frames: FrameTable,
    labels: Labels,
    track: Track | None,
    beliefs: Beliefs,
    runs: Mapping[str, Labels],
) -> dict[str, Floats]:
    """What each reason adds to each frame's doubt."""
    states = frames.states(labels)
    untaught = beliefs.wrong - beliefs.taught
    causes: dict[str, Floats] = {
        "Not reviewed yet": np.zeros(len(frames)),
        "A typical look: it settles others": _TELLING * beliefs.telling,
        "Your reviews suggest another label": beliefs.taught,
        "The gaze is at the edge of a target": untaught * beliefs.at_edge,
        "Low confidence in this label": untaught * ~beliefs.at_edge,
    }
    for name, theirs in runs.items():
        other = frames.states(theirs)
        differs = (other != states) & (np.maximum(other, states) <= State.CONTACT)
        weight = max(1 - 2 * differs.mean(), 0.3) ** 2 / max(len(runs) - 1, 1)
        causes[f"The run “{name}” disagrees"] = differs * _DISAGREEMENT * weight
    if track is not None:
        # Highest where the eyes are only just seen or unseen, or are labelled though unseen.
        quality = np.zeros(len(frames))
        quality[track.frame] = track.quality
        margin = np.where(states == State.NOT_VISIBLE, 1 - 2 * quality, 2 * quality - 1)
        causes["The eyes are hard to make out"] = _POOR_TRACKING * (1 - margin.clip(0, 1)) ** 3
    return causes


def _stretches(frames: FrameTable, kind: Ints, unreviewed: Sequence[Span]) -> list[Span]:
    """The spans, cut where the kind of frame changes, into pieces of a length fit to judge."""
    firsts, lasts = segments(kind)
    long = frames.edges_ms[lasts] - frames.edges_ms[firsts] > LONGEST_MS
    extra = [
        frames.frame_at(np.linspace(start, end, (end - start) // LONGEST_MS + 2)[1:-1])
        for start, end in zip(
            frames.edges_ms[firsts[long]], frames.edges_ms[lasts[long]], strict=True
        )
    ]
    cuts_ms = frames.edges_ms[np.unique(np.concatenate([firsts, *extra]))]
    pieces: list[Span] = []
    for start, end in unreviewed:
        kept = [start]
        for cut in cuts_ms[slice(*np.searchsorted(cuts_ms, [start, end]))].tolist():
            if min(cut - kept[-1], end - cut) >= SHORTEST_MS:
                kept.append(cut)
        pieces += map(Span._make, pairwise([*kept, end]))
    return pieces
