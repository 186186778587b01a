"""The low-priority process that works through the queued jobs of one kind.

It ends with the app that started it, and the next start takes its job up again.
"""

import importlib
import signal
import sys
import time
import traceback
from contextlib import suppress

from filelock import Timeout

from ecs_core.errors import CancelledError, EcsError, StorageError, explain
from ecs_core.workflows.analysis.workers import work_behind
from ecs_core.workflows.jobs import KINDS, lock
from ecs_core.workspace import Workspace, jobs
from ecs_core.workspace.jobs import Job, JobState

MOST_STARTS = 4
"""A job that dies this often without getting further is given up."""


class _Reporter:
    """A `Progress` that stores a report twice a second at most, and notices a cancel."""

    def __init__(self, workspace: Workspace, job_id: int) -> None:
        self.workspace, self.job_id = workspace, job_id
        self.stored_at = 0.0
        self.first: tuple[float, float] | None = None

    def __call__(self, share: float, doing: str) -> None:
        now = time.monotonic()
        if now - self.stored_at < 0.5:
            return
        self.stored_at, share = now, min(max(share, 0), 1)
        job = jobs.get(self.workspace, self.job_id)
        if job is None or job.cancel:
            raise CancelledError
        left_s = None
        if self.first is None or not self.first[1]:  # a resumed job starts with a leap
            self.first = now, share
        elif share > self.first[1]:
            left_s = (now - self.first[0]) / (share - self.first[1]) * (1 - share)
        jobs.report(self.workspace, self.job_id, share, doing, left_s)


def drain(workspace: Workspace, kind: str) -> None:
    """Run jobs until none is left, unless another runner is doing so."""
    # The queue is read again after each release: a job added while the lock was held
    # started no runner of its own.
    with suppress(Timeout):
        while _next(workspace, kind):
            with lock(workspace, kind).acquire(timeout=2):
                while job := _next(workspace, kind):
                    jobs.end(workspace, job.id, *_outcome(workspace, job))


def _next(workspace: Workspace, kind: str) -> Job | None:
    return next((job for job in jobs.pending(workspace) if job.kind == kind), None)


def _outcome(workspace: Workspace, job: Job) -> tuple[JobState, list[str]]:
    if job.cancel:
        return "cancelled", []
    if job.starts >= MOST_STARTS:
        return "failed", [f"{job.title}: it keeps dying at one point. Check the free memory."]
    jobs.begin(workspace, job.id)
    try:
        module = importlib.import_module(f"ecs_core.workflows.{KINDS[job.kind]}")
        function = getattr(module, job.kind)
        result = function(workspace, progress=_Reporter(workspace, job.id), **job.params)
    except CancelledError:
        return "cancelled", []
    except (EcsError, OSError) as error:
        return "failed", [str(explain(error))]
    except Exception as error:
        traceback.print_exc()
        return "failed", [f"{job.title}: {error!r}. The app's terminal has the details."]
    failures = [str(failure) for failure in getattr(result, "failures", ())]
    return "failed" if failures else "done", failures


def main(root: str, kind: str, app_pid: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    work_behind(int(app_pid), niceness=19)
    try:
        drain(Workspace(root, create=False), kind)
    except StorageError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
