"""The import's rarely needed options as fields, under the command's flags.

Their values are read before they are drawn, so that a field can stand beside the message that
asks for it.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple, get_args

import streamlit as st

from ecs_core.formats import ReadOptions
from ecs_core.formats.document import TimecodeRate, Times, Unit
from ecs_core.workflows.imports.choices import Choices
from ecs_core.workspace import Workspace, videos


class Field(NamedTuple):
    label: str
    widget: Callable[..., object]


def _one_of(options: Sequence[Any], **more: Any) -> Callable[..., object]:
    return partial(st.selectbox, options=options, index=None, placeholder="Automatic", **more)


_YES_OR_NO = _one_of([True, False], format_func=lambda yes: "yes" if yes else "no")
FIELDS = {
    "--video": Field("Video", _one_of([], accept_new_options=True)),
    "--offset-ms": Field("Offset in ms", partial(st.number_input, value=None, step=1)),
    "--fps": Field(
        "Frames a second", partial(st.number_input, min_value=1.0, max_value=240.0, value=None)
    ),
    "--times": Field("The two times", _one_of(get_args(Times))),
    "--unit": Field("Unit of times", _one_of(get_args(Unit))),
    "--timecode-rate": Field("Time-code rate", _one_of(get_args(TimecodeRate))),
    "--offset-added": Field("Offset was added", _YES_OR_NO),
    "--sliced": Field("Rows are slices", _YES_OR_NO),
    "--first-frame": Field("First frame number", partial(st.number_input, min_value=0, value=None)),
    "--column": Field("Label column", st.text_input),
    "--recording": Field("Only this recording", st.text_input),
    "--without-videos": Field("Import without videos", st.checkbox),
    "--crop": Field("Crop to the video", st.checkbox),
    "--replace": Field(
        "Replace earlier labels", partial(st.checkbox, help="One edit, which can be undone.")
    ),
}


def values() -> tuple[Choices, ReadOptions]:
    given = {_name(flag): _value(flag) for flag in FIELDS if _value(flag) is not None}
    reading = {one.name: given.pop(one.name, None) for one in fields(ReadOptions)}
    return Choices(**given), ReadOptions(**reading)


def draw(workspace: Workspace, flags: Sequence[str]) -> None:
    for first in range(0, len(flags), 4):
        row = st.columns(4, vertical_alignment="bottom")
        for column, flag in zip(row, flags[first : first + 4], strict=False):
            label, widget = FIELDS[flag]
            if flag == "--video":
                widget = partial(widget, options=list(videos.display_names(workspace).values()))
            with column:
                widget(label, key=f"import_{_name(flag)}")


def is_set(flag: str) -> bool:
    value = _value(flag)
    return value is not None and (value is not False or FIELDS[flag].widget is _YES_OR_NO)


def _name(flag: str) -> str:
    return flag[2:].replace("-", "_")


def _value(flag: str) -> Any:
    value = st.session_state.get(f"import_{_name(flag)}")
    return None if value == "" else value
