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
# Or glibc hands the frames' memory back after each part, and takes it again page by page.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


class Workers(Protocol):
    """Where calls run."""

    deaths: tuple[type[BaseException], ...]
    """What a call raises when its worker died under it."""

    def count(self) -> int:
        """How many calls run at once."""

    def submit(self, call: Callable[[], Any]) -> Future[Any]: ...

    def close(self) -> None:
        """Stop whatever is still running."""


def open_workers(cluster: str | None, most: int = sys.maxsize) -> Workers:
    """One process for each core, up to `most`, or the workers of this Dask scheduler."""
    return Cluster(cluster) if cluster else _Local(min(loky.cpu_count(), most))


class _Local:
    """Loky starts its workers without importing `__main__`, so scripts need no guard."""

    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: Any = None

    def count(self) -> int:
        return self._count

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        if self._pool:
            with suppress(BrokenExecutor):
                return self._pool.submit(call)
        self._pool = loky.ProcessPoolExecutor(
            self._count,
            initializer=_start_worker,
            initargs=(os.getpid(),),
            env=_ONE_THREAD | _KEEP_MEMORY,
        )
        return self._pool.submit(call)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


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
