"""Dialogs that stay open while jobs rerun the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from ecs_core.errors import EcsError, explain
from ecs_core.web.text import plain

_KEY = "videos_dialog"


def open_dialog(
    title: str, draw: Callable[[], None], width: Literal["medium", "large"] = "medium"
) -> None:
    st.session_state[_KEY] = title, draw, width


def is_open() -> bool:
    return _KEY in st.session_state


def close_dialog() -> None:
    st.session_state.pop(_KEY, None)


def finish() -> None:
    """Close the open one from within."""
    close_dialog()
    st.rerun()


def show_dialog() -> None:
    """Draw the open one, if any. Call it last on the page."""
    if is_open():
        title, draw, width = st.session_state[_KEY]

        @st.dialog(plain(title), width=width, on_dismiss=close_dialog)
        def dialog() -> None:
            with errors_shown():
                draw()

        dialog()


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show bad input above the block, and go on drawing what follows it."""
    place = st.empty()
    try:
        yield
    except (EcsError, OSError) as error:
        place.error(plain(explain(error)))
