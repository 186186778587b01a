import os
from functools import partial

import pytest

from ecs_core.errors import CancelledError, EcsError
from ecs_core.progress import silent
from ecs_core.video.probe import probe
from ecs_core.workflows.analysis.schedule import Call, Job, run_jobs
from ecs_core.workflows.analysis.workers import open_workers
from ecs_core.workflows.analyze import analyze
from ecs_core.workspace import derived, persons
from tests.support.portraits import sitter


@pytest.fixture(scope="module")
def scheduler():
    """The address of a real scheduler on loopback, with two worker processes."""
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["local", "cluster"])
def address(request):
    return request.getfixturevalue("scheduler") if request.param == "cluster" else None


def job(name, *rounds):
    return Job(name, 1, ([Call(call) for call in calls] for calls in rounds))


def test_a_workers_death_is_survived(address, tmp_path):
    def die_once():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)

    jobs = [job("a", [die_once, (tmp_path / "a1").touch], [(tmp_path / "a2").touch])]
    run_jobs(jobs, open_workers(address), silent, "Doing")
    assert jobs[0].failure is None
    assert {path.name for path in tmp_path.iterdir()} == {"died", "a1", "a2"}


def test_a_call_that_always_kills_its_worker_fails_only_its_own_job(tmp_path):
    jobs = [job("bad.mp4", [partial(os._exit, 1)]), job("good.mp4", [(tmp_path / "done").touch])]
    run_jobs(jobs, open_workers(None), silent, "Doing")
    assert "bad.mp4: the process that read it died" in str(jobs[0].failure)
    assert jobs[1].failure is None
    assert (tmp_path / "done").exists()


def test_an_error_in_a_worker_ends_its_job_with_that_line(address, tmp_path):
    jobs = [job("a", [partial(probe, tmp_path / "gone.mp4")], [(tmp_path / "later").touch])]
    run_jobs(jobs, open_workers(address), silent, "Doing")
    assert "gone.mp4: there is no such file" in str(jobs[0].failure)
    assert not (tmp_path / "later").exists()


def test_a_fault_in_one_job_does_not_stop_the_next(tmp_path):
    jobs = [job("a.mp4", [partial(int, "x")]), job("b.mp4", [(tmp_path / "done").touch])]
    run_jobs(jobs, open_workers(None), silent, "Doing")
    assert "a.mp4: an unexpected error stopped it (ValueError" in str(jobs[0].failure)
    assert (tmp_path / "done").exists()


def test_a_small_job_starts_no_more_workers_than_it_can_use(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    assert (open_workers(None, most=3).count(), open_workers(None).count()) == (3, 64)


def test_a_cluster_measures_what_this_machine_does(scheduler, workspace, tmp_path):
    there, here = (sitter(tmp_path / name, count=36, fps=2) for name in ("a.mp4", "b.mp4"))
    done = analyze(there, workspace, cluster=scheduler).videos + analyze(here, workspace).videos
    first, second = (
        derived.load_track(workspace, persons.of_video(workspace, v.id)[0]) for v in done
    )
    assert len(first) == 36
    assert first.gaze == pytest.approx(second.gaze, abs=1e-4)


@pytest.mark.parametrize("address", ["tcp://192.0.2.1:8786", "node.invalid:8786", "ws://[::2]:1"])
def test_a_scheduler_beyond_loopback_needs_tls(address, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("it tried to connect"))
    with pytest.raises(EcsError, match="must use TLS"):
        open_workers(address)


def test_jobs_that_need_no_worker_report_progress_and_can_be_cancelled():
    jobs, shares = [job(str(number)) for number in range(4)], []

    def cancel_half_way(share, doing):
        shares.append(share)
        if share >= 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        run_jobs(jobs, open_workers(None), cancel_half_way, "Doing")
    assert (shares, [job.done for job in jobs]) == ([0.25, 0.5], [1, 1, 0, 0])
