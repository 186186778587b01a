"""Counting where a prediction meets its reference, for many sequences in one pass."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_core.labels import State
from ecs_core.metrics.scores import COLUMNS, OVERLAPS, Counts, Numbers, Scores

Convention = Literal["default", "paper"]
States = NDArray[Any]
"""(n,) a `State` for each frame. Booleans do too: true is contact."""
Indices = NDArray[np.intp]

UNREVIEWED = 4
"""A further state for a reference: no human has checked the frame, so it is never scored."""

CONSTANTS = {"always contact": State.CONTACT, "never contact": State.AWAY}
"""The trivial baselines."""


class Pair(NamedTuple):
    """Two labellings of one sequence of n frames."""

    reference: States
    prediction: States
    edges_ms: NDArray[np.int64] | None = None
    """(n + 1,) the frames' boundaries. Without them the boundary error is undefined."""


def score(
    reference: States,
    prediction: States,
    edges_ms: NDArray[np.int64] | None = None,
    convention: Convention = "default",
) -> Scores:
    """The scores of one sequence."""
    return count([Pair(reference, prediction, edges_ms)], convention).scores()


def count(pairs: Iterable[tuple[Any, ...]], convention: Convention = "default") -> Counts:
    """A row of counts for each `Pair`, or plain (reference, prediction).

    By default the reference's `uncertain` and `not_visible` frames are removed from both sides
    and equal neighbours then join. The paper's convention counts them as no contact, and ends
    each sequence's last segment one frame short, as the authors' evaluator does.
    """
    sequences = [Pair(*pair) for pair in pairs]
    if any(len(pair.reference) != len(pair.prediction) for pair in sequences):
        raise ValueError("a reference and its prediction differ in length")
    return _count(_cut(sequences), len(sequences), convention)


def count_constants(pairs: Sequence[Pair], convention: Convention) -> dict[str, Counts]:
    """The counts of both answers that ignore the video, against the pairs' references."""
    pieces = _cut([Pair(pair.reference, pair.reference) for pair in pairs])
    return {
        name: _count(
            pieces._replace(prediction=np.full_like(pieces.reference, state)),
            len(pairs),
            convention,
        )
        for name, state in CONSTANTS.items()
    }


def baseline(constants: Mapping[str, Counts]) -> str:
    """Which of `count_constants` is harder to beat: the reference's commoner answer."""
    return max(constants, key=lambda name: constants[name].scores().accuracy or 0)


class _Pieces(NamedTuple):
    """The stretches within which neither side changes, in order through all sequences."""

    sequence: Indices
    reference: NDArray[np.int8]
    prediction: NDArray[np.int8]
    frames: Indices
    length_ms: Numbers
    """Zero in a sequence that came without times."""


class _Segments(NamedTuple):
    """One side's runs of contact and of no contact."""

    of_piece: Indices
    start: Indices
    """The first piece; `end` is the one past the last."""
    end: Indices


def _count(pieces: _Pieces, sequences: int, convention: Convention) -> Counts:
    if not len(pieces.frames):
        return Counts(np.zeros((sequences, len(COLUMNS))))

    def frames(where: NDArray[np.bool_]) -> NDArray[Any]:
        return np.bincount(pieces.sequence, pieces.frames * where, sequences)

    scored = pieces.reference <= (State.NOT_VISIBLE if convention == "paper" else State.CONTACT)
    columns = {"reference_unclear": frames(~scored & (pieces.reference != UNREVIEWED))}
    pieces = _Pieces._make(column[scored] for column in pieces)
    truth, guess = pieces.reference == State.CONTACT, pieces.prediction == State.CONTACT
    columns |= {
        "both_contact": frames(truth & guess),
        "reference_only": frames(truth & ~guess),
        "prediction_only": frames(~truth & guess),
        "both_away": frames(~truth & ~guess),
        "prediction_unclear": frames(pieces.prediction > State.CONTACT),
        **_segment_counts(pieces, truth, guess, sequences, convention),
    }
    return Counts(np.stack([columns[name] for name in COLUMNS], axis=1, dtype=np.float64))


def _cut(pairs: list[Pair]) -> _Pieces:
    if not any(len(pair.reference) for pair in pairs):
        return _Pieces._make(np.zeros((len(_Pieces._fields), 0), np.intp))
    reference = np.concatenate([pair.reference for pair in pairs]).astype(np.int8, copy=False)
    prediction = np.concatenate([pair.prediction for pair in pairs]).astype(np.int8, copy=False)
    offsets = np.cumsum([0, *(len(pair.reference) for pair in pairs)])
    change = np.ones(len(reference) + 1, bool)
    change[1:-1] = (reference[1:] != reference[:-1]) | (prediction[1:] != prediction[:-1])
    change[offsets] = True
    edges = np.flatnonzero(change)
    starts = edges[:-1]
    firsts = np.searchsorted(edges, offsets).tolist()
    length_ms = np.zeros(len(starts))
    for pair, offset, first, last in zip(pairs, offsets, firsts, firsts[1:], strict=False):
        if pair.edges_ms is not None and first < last:
            length_ms[first:last] = np.diff(pair.edges_ms[edges[first : last + 1] - offset])
    sequence = np.repeat(np.arange(len(pairs)), np.diff(firsts))
    return _Pieces(sequence, reference[starts], prediction[starts], np.diff(edges), length_ms)


def _join(contact: NDArray[np.bool_], opens: NDArray[np.bool_]) -> _Segments:
    new = opens | (contact != np.roll(contact, 1))
    edges = np.flatnonzero(np.append(new, True))
    return _Segments(np.cumsum(new) - 1, edges[:-1], edges[1:])


def _segment_counts(
    pieces: _Pieces,
    truth: NDArray[np.bool_],
    guess: NDArray[np.bool_],
    sequences: int,
    convention: Convention,
) -> dict[str, Numbers]:
    def total(rows: Indices, weights: NDArray[Any] | None = None) -> Numbers:
        return np.bincount(pieces.sequence[rows], weights, sequences).astype(np.float64)

    seams = np.diff(pieces.sequence, prepend=-1, append=-1) != 0
    opens, closes = seams[: len(truth)], seams[1:]
    true, guessed = _join(truth, opens), _join(guess, opens)

    # Two-class segments alternate, so their Levenshtein distance has a closed form.
    n_true, n_guessed = total(true.start), total(guessed.start)
    out_of_step = total(np.flatnonzero(opens & (truth != guess))) * np.minimum(n_true, 2)
    distance = np.where(n_true == n_guessed, out_of_step, np.abs(n_true - n_guessed))
    longer = np.maximum(n_true, n_guessed)
    counts = {
        "sequences": np.minimum(longer, 1),
        "edit_sum": 100 * (longer - distance) / np.maximum(longer, 1),
        "segments": n_true + n_guessed,
    }

    frames = pieces.frames - closes if convention == "paper" else pieces.frames
    t, g, overlap = _best_matches(true, guessed, truth == guess, frames)
    for k in OVERLAPS:
        counts[f"hits_{k}"] = total(true.start[np.unique(t[overlap >= k / 100])])

    bouts = (overlap >= 0.5) & truth[true.start[t]]
    t, g = t[bouts], g[bouts]
    clock = np.append(0, np.cumsum(pieces.length_ms))
    true_edges = np.concatenate([true.start[t], true.end[t]])
    guessed_edges = np.concatenate([guessed.start[g], guessed.end[g]])
    error_ms = np.abs(clock[true_edges] - clock[guessed_edges])
    bout = np.tile(true.start[t], 2)
    # Where a sequence starts or ends, the reference has no boundary to be missed.
    real = ~seams[true_edges] & (clock[np.tile(true.end[t], 2)] > clock[bout])
    # With contact on both sides between the two edges, one of them is a split's or a merge's.
    shared_so_far = np.append(0, np.cumsum(truth & guess))
    real &= shared_so_far[true_edges] == shared_so_far[guessed_edges]
    counts["boundaries"] = total(bout[real])
    counts["boundary_sum_ms"] = total(bout[real], error_ms[real])
    return counts


def _best_matches(
    true: _Segments, guessed: _Segments, alike: NDArray[np.bool_], frames: Indices
) -> tuple[Indices, Indices, Numbers]:
    """Each guessed segment's first best true one of its class: both numbers, and their IoU."""
    position = np.append(0, np.cumsum(frames))
    t, g = true.of_piece[alike], guessed.of_piece[alike]
    starts = position[[true.start[t], guessed.start[g]]]
    ends = position[[true.end[t], guessed.end[g]]]
    union = np.maximum(ends.max(axis=0) - starts.min(axis=0), 1)
    overlap = (ends.min(axis=0) - starts.max(axis=0)) / union
    highest = np.zeros(len(guessed.start))
    np.maximum.at(highest, g, overlap)
    best = np.flatnonzero(overlap == highest[g])
    best = best[np.diff(g[best], prepend=-1) != 0]
    return t[best], g[best], overlap[best]
