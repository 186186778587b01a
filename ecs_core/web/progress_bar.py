"""A progress bar for work that a page waits for."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from ecs_core.progress import Progress
from ecs_core.web.text import plain

_EVERY_S = 0.3
"""Each drawing is a message to the browser, and quick work needs no bar at all."""


@contextmanager
def progress_bar() -> Iterator[Progress]:
    bar, drawn_at = st.empty(), time.monotonic()

    def report(share: float, doing: str) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at >= _EVERY_S:
            bar.progress(share, plain(doing))
            drawn_at = time.monotonic()

    yield report
    bar.empty()
