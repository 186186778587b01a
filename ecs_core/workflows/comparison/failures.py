"""Where runs fail: by tracklet length, by head pose, and by kind of mistake."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ecs_core.metrics import Convention
from ecs_core.metrics.mistakes import KINDS, Mistake, mistakes
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Ints
from ecs_core.workflows.comparison.cases import Case, Tally, cases, tally
from ecs_core.workflows.comparison.contest import Contest
from ecs_core.workspace import Workspace, derived
from ecs_core.workspace.persons import Person

LENGTHS_S = (0, 4, 10, 30, 60)
"""From 4 on, the rows of Wu and Sugano's Table 3."""
POSE_STEP_DEG = 10


class Failure(NamedTuple):
    """A run's mistake, and whose labels it is in."""

    person: Person
    mistake: Mistake


class Failures(NamedTuple):
    """A run's mistakes of one kind."""

    number: int
    total_ms: int
    worst: list[Failure]


def by_length(
    workspace: Workspace,
    contest: Contest,
    convention: Convention = "default",
    progress: Progress = silent,
) -> Tally[int]:
    """For each of `LENGTHS_S`, the tracklets that last at least that long."""

    def cut(case: Case) -> Iterator[tuple[int, slice]]:
        for rows in case.tracklets:
            length_ms = case.frames.edges_ms[rows.stop] - case.frames.edges_ms[rows.start]
            yield from ((least, rows) for least in LENGTHS_S if length_ms >= 1000 * least)

    return tally(workspace, contest, cut, convention, progress)


def by_pose(
    workspace: Workspace, contest: Contest, progress: Progress = silent
) -> Tally[tuple[int, int]]:
    """By head yaw and pitch in degrees, rounded to `POSE_STEP_DEG`, where a face was measured.

    The frames of one pose are not consecutive, so only the scores per frame mean anything.
    """

    def cut(case: Case) -> Iterator[tuple[tuple[int, int], Ints]]:
        if track := derived.load_track(workspace, case.entry.person):
            track = track.take(np.isfinite(track.head_deg.sum(axis=1)))
            yaw, pitch = np.rint(track.head_deg[:, :2].T / POSE_STEP_DEG) * POSE_STEP_DEG
            poses = yaw + 1j * pitch
            for pose in np.unique(poses):
                yield (int(pose.real), int(pose.imag)), track.frame[poses == pose]

    return tally(workspace, contest, cut, progress=progress)


def by_kind(
    workspace: Workspace, contest: Contest, most: int, progress: Progress = silent
) -> dict[str, dict[str, Failures]]:
    """For each run and each of `KINDS`, its mistakes, with the `most` longest."""
    found = {name: dict.fromkeys(KINDS, Failures(0, 0, [])) for name in contest.runs}
    for case in cases(workspace, contest, progress=progress):
        for name, kinds in found.items():
            wrong = mistakes(case.reference, case.predictions[name], case.frames)
            for kind, (number, total_ms, worst) in kinds.items():
                own = [Failure(case.entry.person, one) for one in wrong if one.kind == kind]
                total_ms += sum(failure.mistake.length_ms for failure in own)
                kinds[kind] = Failures(number + len(own), total_ms, longest([*worst, *own], most))
    return found


def longest(failures: Iterable[Failure], most: int) -> list[Failure]:
    return heapq.nlargest(most, failures, key=lambda failure: failure.mistake.length_ms)
