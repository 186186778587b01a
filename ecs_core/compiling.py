"""Numba's compiler, for the few loops that no library has."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit` without the interpreter's lock, cached on disk where there is a place for that."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = njit(nogil=True, **options)(function)
        # Raised where both the installation and the home folder are read-only, as in a container.
        with suppress(RuntimeError):
            dispatcher.enable_caching()
        return dispatcher

    return decorate
