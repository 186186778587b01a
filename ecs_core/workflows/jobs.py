"""Handing a workflow to a background runner. Jobs of one kind run one after another."""

import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from ecs_core.workspace import Workspace, jobs

KINDS = {
    "analysis": "library.background",
    "labelled_video": "reports.video",
    "predict": "predict",
    "run_gaze_network": "gaze_network",
    "scatter_ranking": "assist",
    "train": "train",
    "try_sample": "sample",
}
"""The workflows that may run as jobs, and their modules. A copied database can start no other."""

_runners: dict[str, subprocess.Popen[bytes]] = {}


def submit(
    workspace: Workspace,
    function: Callable[..., object],
    title: str,
    **params: Any,
) -> int:
    """Queue `function(workspace, progress=..., **params)` and return the job's id.

    The parameters must be JSON. A job that was cut short is called again with the same ones.
    """
    job_id = jobs.add(workspace, function.__name__, title, params)
    _start_runner(workspace, function.__name__)
    return job_id


def resume(workspace: Workspace, job_id: int) -> None:
    """Take up a cancelled or failed job."""
    jobs.requeue(workspace, job_id)
    wake(workspace)


def wake(workspace: Workspace) -> None:
    """Start a runner for each kind of unfinished job that has none."""
    for kind in {job.kind for job in jobs.pending(workspace)} & KINDS.keys():
        known = _runners.get(lock(workspace, kind).lock_file)
        if known is None or known.poll() is not None:
            _start_runner(workspace, kind)


def lock(workspace: Workspace, kind: str) -> BaseFileLock:
    """Held by the runner of that kind; the system frees it when the runner dies."""
    return FileLock(workspace.root / "locks" / kind)


def _start_runner(workspace: Workspace, kind: str) -> None:
    held = lock(workspace, kind)
    try:
        held.acquire(blocking=False)
    except Timeout:
        return
    held.release()
    arguments = [str(workspace.root), kind, str(os.getpid())]
    _runners[held.lock_file] = subprocess.Popen(
        [sys.executable, "-P", "-m", "ecs_core.workflows.runner", *arguments],
        stdin=subprocess.DEVNULL,
    )
