import sys
import time
from types import SimpleNamespace

import pytest

from ecs_core.errors import EcsError
from ecs_core.workflows import runner
from ecs_core.workflows.assist import scatter_ranking
from ecs_core.workflows.jobs import KINDS, submit, wake
from ecs_core.workflows.library import scatter
from ecs_core.workspace import jobs


@pytest.fixture
def run(workspace, monkeypatch):
    """Run a function as a job, in this process, and return the job as it ended."""

    def run(function):
        monkeypatch.setitem(sys.modules, "ecs_core.workflows.mock", SimpleNamespace(work=function))
        monkeypatch.setitem(KINDS, "work", "mock")
        job_id = jobs.add(workspace, "work", "Work", {})
        runner.drain(workspace, "work")
        return jobs.get(workspace, job_id)

    return run


def ended(workspace, job_id):
    while (job := jobs.get(workspace, job_id)).active:
        time.sleep(0.05)
    return job


def test_a_submitted_job_runs_in_another_process(workspace):
    assert ended(workspace, submit(workspace, scatter_ranking, "Checking")).state == "done"


def test_a_job_whose_runner_died_is_taken_up_again_but_not_for_ever(workspace):
    for deaths, state in [(1, "done"), (runner.MOST_STARTS, "failed")]:
        job_id = jobs.add(workspace, "scatter_ranking", "Checking", {})
        for _ in range(deaths):
            jobs.begin(workspace, job_id)
        runner.drain(workspace, "scatter_ranking") if deaths > 1 else wake(workspace)
        assert ended(workspace, job_id).state == state


def test_asking_twice_makes_one_job(workspace):
    ids = {jobs.add(workspace, "work", "Work", {"n": 1}) for _ in range(2)}
    assert len(ids) == len(jobs.pending(workspace)) == 1


def test_cancel_stops_a_job_at_its_next_report(workspace, run):
    reached = []

    def work(workspace, progress):
        jobs.cancel(workspace, jobs.pending(workspace)[0].id)
        progress(0.5, "Working")
        reached.append("the end")

    assert (run(work).state, reached) == ("cancelled", [])


def test_failures_keep_their_lines(run):
    failure = EcsError("a.mp4", "it is empty", "Copy it again.")
    job = run(lambda workspace, progress: SimpleNamespace(failures=[failure]))
    assert (job.state, job.errors) == ("failed", ["a.mp4: it is empty. Copy it again."])
    assert "ZeroDivisionError" in run(lambda workspace, progress: 1 / 0).errors[0]


def test_a_job_of_an_unknown_kind_is_not_started(workspace):
    jobs.add(workspace, "export", "Odd", {})
    wake(workspace)
    assert not (workspace.root / "locks" / "export").exists()


@pytest.mark.parametrize("state", ["done", "failed", "cancelled"])
def test_the_scatter_check_is_not_started_again_as_soon_as_it_ends(workspace, state, monkeypatch):
    monkeypatch.setattr(scatter, "_REST_S", 3600 if state == "done" else 0)
    jobs.end(workspace, jobs.add(workspace, scatter.JOB, "Checking", {}), state, [])
    scatter.catch_up(workspace)
    assert [(job.id, job.state) for job in jobs.latest(workspace, scatter.JOB)] == [(1, state)]
    assert scatter.checked_since(workspace, 0)
