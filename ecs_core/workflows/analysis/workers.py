"""Running calls in worker processes, on this machine or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import Any, Protocol

import loky
import psutil

from ecs_core.workflows.analysis.cluster import Cluster

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workers(Protocol):
    """Where calls run."""

    deaths: tuple[type[BaseException], ...]
    """What a call raises when its worker died under it."""

    def count(self) -> int:
        """How many calls run at once."""

    def submit(self, call: Callable[[], Any]) -> Future[Any]: ...

    def close(self) -> None:
        """Stop whatever is still running."""


def open_workers(cluster: str | None) -> Workers:
    """One process for each core, or the workers of the Dask scheduler at this address."""
    return Cluster(cluster) if cluster else _Local()


class _Local:
    """Loky starts its workers without importing `__main__`, so scripts need no guard."""

    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self) -> None:
        self._count: int = loky.cpu_count()
        self._pool = self._new_pool()

    def count(self) -> int:
        return self._count

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        try:
            return self._pool.submit(call)
        except BrokenExecutor:
            self._pool = self._new_pool()
            return self._pool.submit(call)

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _new_pool(self) -> Any:
        return loky.ProcessPoolExecutor(
            self._count, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )


def work_behind(parent_pid: int, niceness: int) -> None:
    """Make this process give way to the editor, and end when its parent does, even if killed."""
    me = psutil.Process()
    if sys.platform == "win32":  # priorities are classes there, not numbers to compare
        me.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        me.nice(max(me.nice(), niceness))

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _start_worker(parent_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl+C for all
    work_behind(parent_pid, niceness=5)
