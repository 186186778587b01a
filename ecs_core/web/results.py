"""Results that a page works out once, and keeps for its visitor."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import streamlit as st

from ecs_core.progress import Progress
from ecs_core.web.progress_bar import progress_bar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


def remembered(slot: str, stamp: Any, compute: Callable[[Progress], Result]) -> Result:
    """What `compute` gives, kept until `stamp` changes."""
    kept = st.session_state.setdefault("results", {})
    with progress_bar() as progress:
        if slot not in kept or kept[slot][0] != stamp:
            kept[slot] = (stamp, compute(progress))
    return kept[slot][1]


def remembered_each(
    slot: str, keys: Sequence[Key], compute: Callable[[Key], Result], doing: str
) -> list[Result]:
    """What `compute` gives for each key. Only keys that were not there last time cost anything."""
    kept = st.session_state.setdefault("results", {})
    earlier = kept.get(slot, {})
    known = kept[slot] = {key: earlier[key] for key in keys if key in earlier}
    missing = [key for key in keys if key not in known]
    with progress_bar() as progress:
        for done, key in enumerate(missing):
            progress(done / len(missing), doing)
            known[key] = compute(key)
    return [known[key] for key in keys]
