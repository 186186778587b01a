"""Having the browser load the other pages' code while the user looks at the first."""

from itertools import count

import numpy as np
import streamlit as st

from ecs_core.labels import Labels
from ecs_core.web import context, warmup
from ecs_core.web.pickers import usual_person
from ecs_core.web.review import component

_TIMER = """export default ({ setTriggerValue }) => {
  const idle = () => document.querySelector("[data-test-script-state=notRunning]");
  const timer = setInterval(() => idle() && setTriggerValue("tick", true), 250);
  return () => clearInterval(timer);
};"""
"""Only a rerun of the whole page stops a `run_every`, and that would wipe an error message."""
_DRAW, _LOAD_GAZE, _STOP = 1, 2, 4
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
div:has(> .st-key-preloaded) {position: fixed; right: 100%; width: 200px}
.st-key-preloaded * {visibility: hidden !important}
</style>"""
"""Labels would unhide themselves for screen readers, and a hidden chart still takes clicks."""


def preload() -> None:
    """Once a session, draw the other pages' elements out of sight, so the browser has their code.

    It waits for a timer, as that code would otherwise hold up the page that is being drawn.
    """
    if st.session_state.get("preloaded"):
        return
    ticks = count()

    @st.fragment
    def unseen() -> None:
        tick = next(ticks)
        if tick >= _STOP:
            return
        st.components.v2.component("ecs_timer", js=_TIMER)(key="timer")
        if tick >= _DRAW:
            st.session_state["preloaded"] = True
            with warmup.held_back():
                _one_of_each()
                if tick == _LOAD_GAZE:
                    _load_gaze()

    st.html(_UNSEEN)
    with st.container(key="preloaded"):
        unseen()


def _one_of_each() -> None:
    """The elements whose code Streamlit fetches only on first use, behind a placeholder."""
    component.preload()
    st.plotly_chart(_CHART)
    st.dataframe({"text": ["unseen"], "number": [0.5]})
    for widget in (st.slider, st.toggle, st.number_input):
        widget("unseen")
    st.multiselect("unseen", [])
    st.download_button("unseen", "")
    st.page_link("pages/review.py", label="unseen")


def _load_gaze() -> None:
    """Reading a long video's gaze, and building a first figure, would slow the Gaze page."""
    from ecs_core.web.gaze import figures
    from ecs_core.workflows.gaze.view import load

    person = usual_person(context.workspace())
    if view := person and load(context.workspace(), person):
        figures.around_body(view, figures.by_labels(view, np.arange(1), Labels()), "degrees")
