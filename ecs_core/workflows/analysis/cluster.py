"""Running calls on the workers of a Dask scheduler."""

import ipaddress
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from ecs_core.errors import EcsError


class Cluster:
    """`Workers` that read the videos and write the files themselves, at the same paths."""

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
