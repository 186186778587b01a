"""Long lists, a page at a time."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

Item = TypeVar("Item")


def paged(items: Sequence[Item], size: int, key: str) -> Sequence[Item]:
    """Draw the page numbers if there are several, and return the chosen page's items."""
    pages = -(-len(items) // size)
    page = st.pagination(pages, key=key) if pages > 1 else 1
    return items[(page - 1) * size : page * size]
