"""Each video's worst scatter check. A job makes the checks, so that no page waits for them."""

import time
from contextlib import suppress

from ecs_core.errors import StorageError
from ecs_core.workflows import jobs
from ecs_core.workflows.assist import Ranked, scatter_ranking
from ecs_core.workspace import Workspace
from ecs_core.workspace import jobs as queue

JOB = scatter_ranking.__name__
_REST_S = 10
"""Between two jobs, since every edit of a team at work outdates a check."""


def worst(workspace: Workspace) -> tuple[dict[int, Ranked], int]:
    """The most scattered coding by video id, and how many codings are still to be checked."""
    ranking = scatter_ranking(workspace, budget_s=0)
    return {row.video_id: row for row in reversed(ranking.rows)}, ranking.pending


def catch_up(workspace: Workspace) -> None:
    """Start a job for the missing checks, unless the last one failed or was cancelled."""
    last = next(iter(queue.latest(workspace, JOB)), None)
    if last is None or (last.state == "done" and abs(time.time() - last.heard_at) > _REST_S):
        with suppress(StorageError):  # a read-only workspace can still be looked at
            jobs.submit(workspace, scatter_ranking, "Scatter check")
    elif last.stalled:
        jobs.wake(workspace)


def checked_since(workspace: Workspace, moment: float) -> bool:
    """Whether a job has ended after this `time.time()`."""
    return any(not job.active and job.heard_at > moment for job in queue.latest(workspace, JOB))
