"""Keeping workers busy with many jobs, each a generator of the calls it needs next."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ecs_core.errors import EcsError, explain
from ecs_core.progress import Progress
from ecs_core.workflows.analysis.workers import Workers


class Call(NamedTuple):
    """Work for a worker, and the share of its job that it is."""

    run: Callable[[], Any]
    share: float = 0.0


Steps = Generator[list[Call], None, None]
"""Yields calls that may run side by side, and is resumed, in this process, once all are done."""


@dataclass(eq=False)
class Job:
    """`weight` is its size beside the other jobs; `done` is its own share done."""

    name: str
    weight: float
    steps: Steps
    done: float = 0.0
    failure: EcsError | None = None
    waiting_for: int = field(default=0, init=False)

    def fail(self, error: Exception) -> None:
        """Keep the first failure. Not even a fault of ours may stop the other jobs."""
        if not isinstance(error, EcsError | OSError):
            cause = f"an unexpected error stopped it ({error!r})"
            error = EcsError(self.name, cause, "Try again, and report it if it comes back.")
        self.failure = self.failure or explain(error)


def run_jobs(jobs: list[Job], workers: Workers, progress: Progress, doing: str) -> None:
    """Run jobs in order, overlapping where there is room. One that fails is given its `failure`."""
    total = sum(job.weight for job in jobs) or 1

    def report(job: Job) -> None:
        progress(schedule.weight_done / total, f"{doing} {job.name}")

    schedule = _Schedule(jobs, workers, report)
    try:
        while active := schedule.fill():
            report(active)
            schedule.collect()
    finally:
        workers.close()  # before a job lets go of the folders that its calls write to
        for job in jobs:
            job.steps.close()


class _Schedule:
    def __init__(
        self, jobs: Iterable[Job], workers: Workers, report: Callable[[Job], None]
    ) -> None:
        self.weight_done = 0.0
        self._workers, self._report = workers, report
        self._unstarted = deque(jobs)
        self._ready: deque[Job] = deque()
        self._queued: deque[tuple[Job, Call]] = deque()
        self._running: dict[Future[Any], tuple[Job, Call]] = {}
        # A dying worker takes all running calls with it. They are tried again one at a time,
        # so that only the video that kills its worker fails.
        self._suspects: deque[tuple[Job, Call]] = deque()
        self._on_trial: Future[Any] | None = None

    def fill(self) -> Job | None:
        """Start what there is room for. Gives the oldest job still running, if there is any."""
        room = 2 * self._workers.count() + 2
        while True:
            if self._suspects and not self._running:
                self._on_trial = self._submit(*self._suspects.popleft())
            paused = self._suspects or self._on_trial in self._running
            has_room = not paused and len(self._running) < room
            if has_room and self._queued:
                self._submit(*self._queued.popleft())
            elif self._ready:
                self._advance(self._ready.popleft())
            elif has_room and self._unstarted:
                self._advance(job := self._unstarted.popleft())
                self._report(job)  # thousands in a row may need no worker
            else:
                return next((job for job, _ in self._running.values()), None)

    def collect(self) -> None:
        """Wait a moment for calls to end."""
        for future in wait(self._running, timeout=0.3, return_when=FIRST_COMPLETED).done:
            job, call = self._running.pop(future)
            try:
                future.result()
            except self._workers.deaths:
                if future is not self._on_trial:
                    self._suspects.append((job, call))
                    continue
                remedy = "Check that it plays and that there is enough memory, then try again."
                job.fail(EcsError(job.name, "the process that read it died twice", remedy))
            except Exception as error:
                job.fail(error)
            self._credit(job, job.done + call.share)
            job.waiting_for -= 1
            if job.failure:
                kept = deque(entry for entry in self._queued if entry[0] is not job)
                job.waiting_for -= len(self._queued) - len(kept)
                self._queued = kept
            if not job.waiting_for:
                self._ready.append(job)

    def _submit(self, job: Job, call: Call) -> Future[Any]:
        future = self._workers.submit(call.run)
        self._running[future] = job, call
        return future

    def _advance(self, job: Job) -> None:
        calls: list[Call] = []
        try:
            if not job.failure:
                calls = next(filter(None, job.steps), [])
        except Exception as error:
            job.fail(error)
        if not calls:
            job.steps.close()
        self._credit(job, max(1 - sum(call.share for call in calls), job.done))
        job.waiting_for = len(calls)
        self._queued.extendleft(reversed([(job, call) for call in calls]))

    def _credit(self, job: Job, done: float) -> None:
        self.weight_done += job.weight * (done - job.done)
        job.done = done
