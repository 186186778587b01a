"""Labels along the length of the video, as coloured bars."""

from collections.abc import Mapping
from html import escape

import numpy as np
import streamlit as st

from ecs_core.labels import FrameTable, Labels
from ecs_core.labels.colours import colour
from ecs_core.labels.frames import segments
from ecs_core.web.text import clock

_CELLS = 600


def strip(frames: FrameTable, lanes: Mapping[str, Labels]) -> None:
    """A lane for each name. Looks that are no contact are pale."""
    rows = "".join(
        f'<small>{escape(name)}</small><div style="display: flex">{_bars(frames, labels)}</div>'
        for name, labels in lanes.items()
    )
    st.html(
        f'<div style="display: grid; grid-template-columns: auto 1fr; gap: 3px 8px">{rows}'
        '<small style="grid-column: 2; display: flex; justify-content: space-between; opacity: .6">'
        f"<span>0:00</span><span>{clock(frames.duration_ms)}</span></small></div>"
    )


def _bars(frames: FrameTable, labels: Labels) -> str:
    times_ms = (np.arange(_CELLS) + 0.5) * frames.duration_ms / _CELLS
    values = frames.values(labels)[frames.frame_at(times_ms)]
    opacity = {"": 0.15} | {target.id: 0.35 for target in labels.targets if not target.contact}
    starts, ends = segments(values)
    return "".join(
        f'<i title="{escape(labels.name_of(value) or "looking away")}" style="flex: {cells};'
        f' background: {colour(value)}; opacity: {opacity.get(value, 1)}"></i>'
        for value, cells in zip(values[starts].tolist(), (ends - starts).tolist(), strict=True)
    )
