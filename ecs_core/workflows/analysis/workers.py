"""Running calls in worker processes, on this machine or on a Dask cluster."""

import ipaddress
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import Any, Protocol
from urllib.parse import urlsplit

import loky
import psutil

from ecs_core.errors import EcsError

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
    return _Cluster(cluster) if cluster else _Local()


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


class _Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            remedy = 'In the checkout, run: pip install ".[cluster]".'
            raise EcsError(address, "Dask is not installed", remedy) from error
        _require_tls_beyond_loopback(address)
        self.deaths: tuple[type[BaseException], ...] = (distributed.KilledWorker,)
        self._address = address
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            cause = f"no connection to the scheduler ({error})"
            raise EcsError(address, cause, "Check the address and the TLS settings.") from error
        self._executor = self._client.get_executor(pure=False, retries=2)

    def count(self) -> int:
        if self._client.status != "running":
            remedy = "Start it again and repeat the command: finished parts are kept."
            raise EcsError(self._address, "the scheduler is gone", remedy)
        return max(sum(self._client.nthreads().values()), 1)

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        return self._executor.submit(call)

    def close(self) -> None:
        from distributed.utils import silence_logging_cmgr

        with silence_logging_cmgr(logging.CRITICAL):  # it logs a traceback for a lost scheduler
            self._executor.shutdown(wait=False)
            self._client.close()


def _require_tls_beyond_loopback(address: str) -> None:
    """Dask runs whatever it is sent, so an open port lets anyone read the recordings."""
    with suppress(ValueError):
        url = urlsplit(address if "://" in address else f"tcp://{address}")
        host = url.hostname or ""
        if url.scheme == "tls" or host == "localhost" or ipaddress.ip_address(host).is_loopback:
            return
    cause = "a scheduler beyond this machine must use TLS"
    raise EcsError(address, cause, "Give a tls:// address and set up Dask's certificates.")
