"""The scatter check of one coding, and the ranking of all of them by it."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from ecs_core.labels import Labels
from ecs_core.progress import Progress, silent
from ecs_core.targets.aids import scatter
from ecs_core.targets.aids.scatter import Scatter
from ecs_core.tracks import Track
from ecs_core.workflows.gaze import kept
from ecs_core.workspace import Workspace, codings, derived, persons, videos
from ecs_core.workspace import scatter as checks
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_STORE_EVERY = 50


class Ranked(NamedTuple):
    """One coding's scatter check."""

    coding_id: int
    person_id: int
    video_id: int
    coder: str
    score: float
    spread_deg: float
    too_scattered: bool


@dataclass(frozen=True)
class Ranking:
    """The codings, the most scattered first."""

    rows: list[Ranked]
    pending: int
    """How many are left out because there was no time to check them."""


def scatter_check(workspace: WorkspaceLike, person_id: int, labels: Labels) -> Scatter | None:
    """How scattered the gaze is in the frames labelled contact; `None` with too few to tell."""
    workspace = Workspace.of(workspace)
    person = persons.get(workspace, person_id)
    return _check(workspace, person, kept.track(workspace, person), labels)


def scatter_ranking(
    workspace: WorkspaceLike, *, progress: Progress = silent, budget_s: float | None = None
) -> Ranking:
    """The scatter check of every coding. Results are kept until their labels or gaze change.

    With `budget_s`, no new check is begun after that many seconds.
    """
    workspace, started = Workspace.of(workspace), time.monotonic()
    found = checks.every(workspace)
    stale = [check for check in found if not check.current]
    fresh: list[checks.Check] = []
    stored = 0
    for check in stale:
        if budget_s is not None and time.monotonic() - started >= budget_s:
            break
        progress(len(fresh) / len(stale), "Checking the gaze scatter")
        fresh.append(_checked(workspace, check))
        if len(fresh) - stored == _STORE_EVERY:
            checks.store(workspace, fresh[stored:])
            stored = len(fresh)
    checks.store(workspace, fresh[stored:])
    rows = [
        Ranked(
            c.coding_id,
            c.person_id,
            c.video_id,
            c.coder,
            c.score,
            c.spread_deg,
            c.score > scatter.LIMIT,
        )
        for c in [*fresh, *(check for check in found if check.current)]
        if c.score is not None and c.spread_deg is not None
    ]
    rows.sort(key=lambda row: (-row.score, -row.spread_deg, row.coding_id))
    return Ranking(rows, len(stale) - len(fresh))


def _checked(workspace: Workspace, check: checks.Check) -> checks.Check:
    person, labels = (
        persons.get(workspace, check.person_id),
        codings.labels(workspace, check.coding_id),
    )
    found = _check(workspace, person, derived.load_track(workspace, person), labels)
    score, spread_deg = (found.score, found.spread_deg) if found else (None, None)
    return check._replace(score=score, spread_deg=spread_deg)


def _check(
    workspace: Workspace, person: Person, track: Track | None, labels: Labels
) -> Scatter | None:
    if track is None:
        return None
    return scatter.check(track, videos.frame_table(workspace, person.video_id), labels)
