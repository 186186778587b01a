"""Loading what the other pages need while the user looks at the first, so that they open at once.

One thread imports, a step at a time. It never does so while a page is drawn: Plotly and Streamlit
look into `sys.modules` for pandas, and would find it there half made.
"""

import ast
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import streamlit as st

from ecs_core.web import context
from ecs_core.web.pickers import usual_person

_ALSO = (
    "import ecs_core.workflows.review.measurements",
    "import ecs_core.workflows.playback",
    "import pandas",
)
"""What routes and tables import only once they are used."""
_TICK_S = 0.25
_DRAW, _LOAD_GAZE, _STOP = 2, 3, 5
"""The timer's ticks. A browser that is still busy with the first page sends them later."""
_CHART = {
    "data": [{"y": list(range(300)), "mode": "markers", "marker": {"opacity": 0.5}}],
    "layout": {
        "showlegend": True,
        "title": {"text": "unseen"},
        "yaxis": {"scaleanchor": "x"},
        "shapes": [{"type": "path", "path": "M0,0L1,1"}],
    },
}
"""Like the Gaze page's, as Plotly's code is slow the first time that it runs."""
_UNSEEN = """<style>
div:has(> .st-key-preloaded) {position: fixed; top: 0; width: 200px; visibility: hidden}
</style>"""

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


def preload_charts(folder: Path) -> None:
    """Once a session, draw a chart and a table out of sight: the browser then has their code.

    It waits for a timer, as that code would otherwise hold up the page that is being drawn.
    """
    if st.session_state.get("preloaded"):
        return
    ticks = count()

    @st.fragment(run_every=_TICK_S)
    def unseen() -> None:
        tick = next(ticks)
        if tick >= _STOP:
            st.rerun()  # Nothing else stops the timer.
        if tick >= _DRAW:
            st.session_state["preloaded"] = True
            with held_back(folder):
                st.plotly_chart(_CHART)
                st.dataframe({"text": ["a"], "number": [0.5]})
        if tick == _LOAD_GAZE:
            _load_gaze()

    st.html(_UNSEEN)
    with st.container(key="preloaded"):
        unseen()


def _load_gaze() -> None:
    """Reading the gaze of a long video takes longer than opening a page should."""
    from ecs_core.workflows.gaze import view

    if person := usual_person(context.workspace()):
        view.load(context.workspace(), person)


@cache
def _start(folder: Path) -> None:
    threading.Thread(target=_import_all, args=[folder], daemon=True).start()


def _import_all(folder: Path) -> None:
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
