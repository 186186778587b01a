"""Turning a reference file and its prediction into pairs of frames."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import Document, Labelled, ReadOptions, TierMap
from ecs_core.labels import FrameTable, Labels, Span
from ecs_core.metrics import UNREVIEWED, Convention, Pair, States
from ecs_core.metrics.paper import paper_states
from ecs_core.workflows.comparison.matching import Match

MOST_FRAMES = 20_000_000


@dataclass(frozen=True)
class Reading:
    """How files become frames, and what the user should know of that."""

    fps: float
    duration_ms: int | None
    convention: Convention
    options: ReadOptions
    mapping: TierMap
    notes: list[str] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    """Those read, where the mapping has patterns that must be found in one of them."""


def file_pairs(match: Match, reading: Reading, windows: list[slice]) -> list[Pair]:
    """A pair for each person of the reference and, if any are given, each window of frames."""
    truth_file = _read(match.references, reading)
    path = truth_file.path
    if not match.predictions:
        raise EcsError(path, "no prediction has its name", "Put one in the other folder.")
    truth_file, guess_file = formats.on_one_clock(truth_file, _read(match.predictions, reading))
    whole = replace(reading, mapping=replace(reading.mapping, reviewed="all"))
    longest_ms = max(reading.duration_ms or 0, truth_file.end_ms, guess_file.end_ms)
    guesses = _labelled(guess_file, whole, longest_ms)
    # Only a run or one of our own exports says how long the recording is.
    stated_ms = guess_file.end_ms if any(guess.kind for guess in guesses) else 0
    truths = _labelled(truth_file, reading, max(stated_ms, truth_file.end_ms))
    alone = len(truths) == 1
    truths = [truth for truth in truths if truth.labels.reviewed or truth_file.predicted]
    if not truths:
        raise EcsError(
            path,
            "it holds no labels that a human has reviewed, so it is no reference",
            "Give the human labels first and the prediction second.",
        )
    pairs = []
    for truth in truths:
        guess = _counterpart(truth, alone, guesses, guess_file, reading)
        tracked_ms = math.ceil(max((w.stop for w in windows), default=0) * 1000 / reading.fps)
        end_ms = reading.duration_ms or max(longest_ms, tracked_ms)
        if end_ms * reading.fps / 1000 > MOST_FRAMES:
            raise EcsError(path, f"it has over {MOST_FRAMES:,} frames", "Give a lower --fps.")
        frames = FrameTable.regular(reading.fps, end_ms)
        reviewed = frames.mask(_reviewed(truth, truth_file, end_ms))
        reference = np.where(reviewed, _states(truth, frames, reading), np.int8(UNREVIEWED))
        predicted = _states(guess, frames, reading)
        pairs += [
            Pair(reference[rows], predicted[rows], frames.edges_ms[rows.start : rows.stop + 1])
            for rows in windows or [slice(0, len(frames))]
        ]
    return pairs


def _read(paths: list[Path], reading: Reading) -> Document:
    """The one file, or any of several that hold the same, such as an EAF and its text export."""
    documents = [formats.read(path, reading.options, fps=reading.fps) for path in paths]
    contents = {
        tuple(sorted((t.name, row[:3]) for t in document.tiers for row in t.annotations))
        for document in documents
    }
    if len(contents) > 1:
        subject = " and ".join(map(str, paths))
        raise EcsError(subject, "they are for one video and differ", "Keep one in the folder.")
    if reading.mapping.rules:
        reading.documents.append(documents[0])
    return documents[0]


def _labelled(document: Document, reading: Reading, duration_ms: int) -> list[Labelled]:
    found = formats.to_labels(
        document,
        reading.mapping,
        duration_ms=duration_ms,
        contact_wins=reading.convention == "paper",
    )
    reading.notes.extend(f"{document.path.name}: {note}" for one in found for note in one.notes)
    people = [(one.recording, one.person.casefold()) for one in found]
    if len(set(people)) < len(people):
        names = ", ".join(dict.fromkeys(one.name or "unnamed" for one in found))
        cause = f"it holds several labellings of one person ({names})"
        raise EcsError(document.path, cause, "Leave out the others' tiers with --ignore.")
    return found


def _counterpart(
    truth: Labelled, alone: bool, guesses: list[Labelled], document: Document, reading: Reading
) -> Labelled:
    """The prediction for the same person. A lone unnamed person is taken for `person1`."""
    if not guesses:
        reading.notes.append(f"{document.path.name}: it has no labels, so it predicts no contact.")
        return replace(truth, labels=Labels())
    if alone and len(guesses) == 1:
        named = guesses[0].person
        if named and truth.person and named.casefold() != truth.person.casefold():
            reading.notes.append(f"{document.path.name}: {named} was taken for {truth.person}.")
        return guesses[0]
    wanted = (truth.person or "person1").casefold()
    for guess in guesses:
        same_recording = guess.recording == truth.recording or not truth.recording
        if same_recording and (guess.person or "person1").casefold() == wanted:
            if not truth.person and guess.person:
                reading.notes.append(f"{document.path.name}: of its persons, {wanted} was scored.")
            return guess
    names = ", ".join(guess.person or "one unnamed" for guess in guesses)
    raise EcsError(
        document.path,
        f"it has no labels for {truth.person or 'the main person'}, only {names}",
        "Say whose tiers are whose with --person.",
    )


def _reviewed(truth: Labelled, document: Document, end_ms: int) -> tuple[Span, ...]:
    """Our own exports say what was reviewed; another file may have been watched to the end."""
    if document.predicted:
        return (Span(0, document.end_ms),)
    start_ms = max(document.start_ms, 0)
    to_the_end = not truth.kind and truth.labels.reviewed == (Span(start_ms, truth.end_ms),)
    return (Span(start_ms, end_ms),) if to_the_end else truth.labels.reviewed


def _states(one: Labelled, frames: FrameTable, reading: Reading) -> States:
    """A run's labels are frames already, which the paper's rule would lengthen by one."""
    if reading.convention == "paper" and one.kind != "run":
        return paper_states(one.labels, len(frames), reading.fps)
    return frames.states(one.labels)
