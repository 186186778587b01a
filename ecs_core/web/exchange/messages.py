"""The errors and notes of an import or export, in the app's words and alike ones only once."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.web.exchange.import_fields import FIELDS
from ecs_core.web.text import plain

FLAG = re.compile(r"--[a-z-]+( all)?")
_LABELS = {
    **{flag: field.label for flag, field in FIELDS.items()},
    "--reviewed all": "What was reviewed",
    "--not-sliced": "Rows are slices: no",
    "--contact": "Eye contact",
    "--uncertain": "Uncertain",
    "--person": "Whose gaze",
    "--coder": "Name",
    "--run": "Name",
    "--ignore": "leave out",
}
_MOST_SHOWN = 4


def show(messages: Sequence[EcsError | str], box: Callable[[str], object]) -> None:
    """A box for each kind, and all of them behind a button."""
    alike = defaultdict(list)
    for message in messages:
        gist = message.remedy if isinstance(message, EcsError) else message.rpartition(": ")[2]
        alike[re.sub(r"\d|'.*'|\".*\"", "", gist)].append(message)
    for first, *rest in list(alike.values())[:_MOST_SHOWN]:
        box(plain(_in_app_words(first)) + f" **And {len(rest)} more like it.**" * bool(rest))
    if len(messages) > min(len(alike), _MOST_SHOWN):
        with st.popover(f"All {len(messages)}", type="tertiary"):
            st.text("\n\n".join(map(_in_app_words, messages)))


def _in_app_words(message: EcsError | str) -> str:
    """With the names of the fields in place of the command's options."""
    text = re.sub(r'(--person) "[^"]*"', r"\1", str(message)).replace("pass --", "use --")
    text = re.sub(r"(--coder|--run) name", r"\1", text)
    return FLAG.sub(lambda flag: f"“{_LABELS[flag[0]]}”" if flag[0] in _LABELS else flag[0], text)
