"""Importing what the other pages need while the user looks at the first, so they open at once.

One thread imports, a step at a time. It never does so while a page is drawn: Plotly and Streamlit
look into `sys.modules` for pandas, and would find it there half made.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from ecs_core import web

_ALSO = ("ecs_core.workflows.review.measurements", "ecs_core.workflows.playback", "pandas")
"""What routes and tables import only once they are used."""
_FIRST_PAGE_S = 0.4
"""For this long the browser still fetches parts of the first page, which imports would slow."""

_turn = threading.Condition()
_drawing: set[int] = set()


@contextmanager
def held_back() -> Iterator[None]:
    """Wait for the step under way, and hold the next back. The first page's end starts them."""
    _drawing.add(threading.get_ident())
    try:
        with _turn:
            pass
        yield
    finally:
        with _turn:
            _drawing.discard(threading.get_ident())
            _start()
            _turn.notify()


@cache
def _start() -> None:
    threading.Thread(target=_import_all, daemon=True).start()


def _import_all() -> None:
    time.sleep(_FIRST_PAGE_S)
    parts_of_pages = [module.name for module in walk_packages(web.__path__, f"{web.__name__}.")]
    for name in [*parts_of_pages, *_ALSO]:
        with _turn:
            _turn.wait_for(lambda: not _drawing)
            import_module(name)
