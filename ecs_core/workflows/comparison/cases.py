"""A contest's persons frame by frame, and counting their runs against the reference."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic, TypeVar

import numpy as np

from ecs_core.labels import FrameTable, Labels
from ecs_core.metrics import UNREVIEWED, Convention, Counts, Pair, States, count
from ecs_core.metrics.counting import baseline, count_constants
from ecs_core.metrics.paper import PAPER_FPS, paper_states
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Ints
from ecs_core.workflows import sources
from ecs_core.workflows.comparison.contest import Contest, Entry
from ecs_core.workspace import Workspace, codings, persons, runs, videos

Key = TypeVar("Key", bound=Hashable)

_BATCH = 64
"""How many persons' frames are in memory at once."""


@dataclass(frozen=True, eq=False)
class Case:
    """An entry frame by frame."""

    entry: Entry
    frames: FrameTable
    reference: States
    predictions: dict[str, States]
    tracklets: list[slice]
    """The whole timeline, for a person whose face was never tracked."""


@dataclass(frozen=True, eq=False)
class Tally(Generic[Key]):
    """For each run and for the trivial baseline, one row of counts a key."""

    keys: list[Key]
    runs: dict[str, Counts]
    baseline_name: str
    baseline: Counts


def tally(
    workspace: Workspace,
    contest: Contest,
    cut: Callable[[Case], Iterable[tuple[Key, slice | Ints]]],
    convention: Convention = "default",
    progress: Progress = silent,
) -> Tally[Key]:
    """Count the sequences that `cut` makes of each case, and add up those with the same key."""
    numbers: dict[Key, int] = {}
    groups: list[int] = []
    of_runs = dict.fromkeys(contest.runs, Counts.empty())
    constants = count_constants([], convention)
    remaining = cases(workspace, contest, convention, progress)
    while batch := list(islice(remaining, _BATCH)):
        parts = [(case, key, rows) for case in batch for key, rows in cut(case)]
        groups += [numbers.setdefault(key, len(numbers)) for _, key, _ in parts]
        for name in contest.runs:
            pairs = [_pair(case, name, rows) for case, _, rows in parts]
            of_runs[name] += count(pairs, convention)
        for name, counts in count_constants(pairs, convention).items():
            constants[name] += counts
    trivial = baseline(constants)
    return Tally(
        list(numbers),
        {name: counts.grouped(groups, len(numbers)) for name, counts in of_runs.items()},
        trivial,
        constants[trivial].grouped(groups, len(numbers)),
    )


def cases(
    workspace: Workspace,
    contest: Contest,
    convention: Convention = "default",
    progress: Progress = silent,
) -> Iterator[Case]:
    for done, entry in enumerate(contest.entries):
        progress(done / len(contest.entries), "Scoring")
        frames = videos.frame_table(workspace, entry.person.video_id)
        coded = codings.labels(workspace, entry.coding.id)
        made = {name: runs.labels(workspace, run.id) for name, run in entry.runs.items()}
        tracklets = persons.tracklets(workspace, entry.person.id)
        case = Case(
            entry,
            frames,
            sources.reviewed_states(frames, coded),
            {name: frames.states(labels) for name, labels in made.items()},
            [slice(t.start_frame, t.end_frame) for t in tracklets] or [slice(0, len(frames))],
        )
        yield _on_paper_frames(case, coded, made) if convention == "paper" else case


def _on_paper_frames(case: Case, coded: Labels, made: dict[str, Labels]) -> Case:
    frames, edges_ms = FrameTable.regular(PAPER_FPS, case.frames.duration_ms), case.frames.edges_ms
    return replace(
        case,
        frames=frames,
        reference=np.where(
            frames.mask(coded.reviewed), paper_states(coded, len(frames)), np.int8(UNREVIEWED)
        ),
        predictions={
            # A run that was made frame by frame would be lengthened by the paper's rule.
            name: paper_states(labels, len(frames))
            if case.entry.runs[name].settings.get("intervals")
            else frames.states(labels)
            for name, labels in made.items()
        },
        tracklets=[frames.frames_in(edges_ms[t.start], edges_ms[t.stop]) for t in case.tracklets],
    )


def _pair(case: Case, run: str, rows: slice | Ints) -> Pair:
    edges_ms = case.frames.edges_ms[rows.start : rows.stop + 1] if isinstance(rows, slice) else None
    return Pair(case.reference[rows], case.predictions[run][rows], edges_ms)
