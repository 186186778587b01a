"""Importing what the other pages need while the user looks at the first, so they open at once.

One thread imports, a step at a time. It never does so while a page is drawn: Plotly and Streamlit
look into `sys.modules` for pandas, and would find it there half made.
"""

import ast
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

_ALSO = (
    "import ecs_core.workflows.review.measurements",
    "import ecs_core.workflows.playback",
    "import pandas",
)
"""What routes and tables import only once they are used."""
_FIRST_PAGE_S = 0.4
"""For this long the browser still fetches parts of the first page, which imports would slow."""

_turn = threading.Condition()
_drawing: set[int] = set()


@contextmanager
def held_back(folder: Path) -> Iterator[None]:
    """Wait for the step under way, and hold the next back. The first page's end starts them."""
    _drawing.add(threading.get_ident())
    try:
        with _turn:
            pass
        yield
    finally:
        with _turn:
            _drawing.discard(threading.get_ident())
            _start(folder)
            _turn.notify()


@cache
def _start(folder: Path) -> None:
    threading.Thread(target=_import_all, args=[folder], daemon=True).start()


def _import_all(folder: Path) -> None:
    time.sleep(_FIRST_PAGE_S)
    steps = [
        ast.unparse(statement)
        for page in sorted(folder.glob("*.py"))
        for statement in ast.parse(page.read_bytes()).body
        if isinstance(statement, ast.Import | ast.ImportFrom)
    ]
    for step in [*steps, *_ALSO]:
        with _turn:
            _turn.wait_for(lambda: not _drawing)
            exec(step, {})
