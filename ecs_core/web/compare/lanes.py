"""Labels as lanes on one time axis."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ecs_core.labels import FrameTable, Span
from ecs_core.labels.colours import TARGETS
from ecs_core.labels.frames import segments
from ecs_core.metrics import States
from ecs_core.metrics.mistakes import KINDS, Mistake
from ecs_core.web.text import chart_text
from ecs_core.workflows.wording import STATE_COLOURS

Lane = tuple[str, States, Sequence[Mistake]]
"""A name, its labels, and their mistakes."""

_Look = tuple[str, str, int]
"""A name in the legend, a colour, and a thickness in pixels."""
_Bar = tuple[int, int, float]
"""A start and an end in ms, and how far down it is in lanes."""

_STATES = {int(state): (name, fill, 20) for state, (name, fill) in STATE_COLOURS.items()}
_KINDS = {
    kind: (kind.title(), TARGETS[i], 8) for kind, i in zip(KINDS, (5, 1, 2, 3, 4), strict=True)
}

_LANE_PX, _LETTER_PX, _MOST_LETTERS = 40, 7, 60
_CLICK_GRID, _CLICK_MISTAKES = 200, 300
_LONGEST_IN_SECONDS_MS = 300_000
_LAYOUT = {
    "datarevision": 1,
    "hovermode": "closest",
    "clickmode": "event+select",
    "dragmode": "zoom",
    "hoverdistance": -1,
    "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
}
"""Streamlit draws the chart once more for each of the first four that it has to set itself."""
_AXIS = {"zeroline": False, "automargin": False}


def lanes(
    frames: FrameTable, named: Sequence[Lane], within: Span, highlight: Span | None = None
) -> go.Figure:
    """A lane for each name, with its mistakes just under it.

    Without a `highlight`, a click selects a time in ms.
    """
    long = within.end_ms - within.start_ms > _LONGEST_IN_SECONDS_MS
    unit, unit_ms = (" min", 60_000) if long else (" s", 1000)
    traces = [
        _line(rows, unit_ms, *look) for look, rows in _bars(frames, named, within).items() if rows
    ]
    if not highlight:
        traces.append(_click_points(named, within, unit_ms))
    names = [name for name, *_ in named]
    left_px = _LETTER_PX * min(max(map(len, names)), _MOST_LETTERS) + 10
    layout = {
        **_LAYOUT,
        "height": _LANE_PX * len(named) + 76,
        "margin": {"l": left_px, "r": 20, "t": 36, "b": 30, "autoexpand": False},
        "xaxis": {
            **_AXIS,
            "range": np.divide(within, unit_ms),
            "ticksuffix": unit,
            "hoverformat": ".2f",
            "showspikes": True,
            "spikemode": "across",
            "spikethickness": 1,
        },
        "yaxis": {
            **_AXIS,
            "tickvals": list(range(len(named))),
            "ticktext": list(map(chart_text, names)),
            "range": [len(named) - 0.4, -0.5],
            "fixedrange": True,
            "showgrid": False,
        },
    }
    figure = go.Figure(traces, layout)
    if highlight:
        figure.add_vrect(*np.divide(highlight, unit_ms), line={"color": TARGETS[5], "width": 2})
    return figure


def _bars(frames: FrameTable, named: Sequence[Lane], within: Span) -> dict[_Look, list[_Bar]]:
    shown = frames.frames_in(*within)
    edges_ms = frames.edges_ms[shown.start : shown.stop + 1]
    bars: dict[_Look, list[_Bar]] = {look: [] for look in (*_STATES.values(), *_KINDS.values())}
    for lane, (_, states, wrong) in enumerate(named):
        starts, ends = segments(states[shown])
        rows = np.column_stack([edges_ms[starts], edges_ms[ends], states[shown][starts]])
        for start_ms, end_ms, state in rows.tolist():
            if state in _STATES:
                bars[_STATES[state]].append((start_ms, end_ms, lane))
        for mistake in wrong:
            bars[_KINDS[mistake.kind]].append((*mistake.span, lane + 0.38))
    return bars


def _line(
    bars: list[_Bar], unit_ms: int, name: str, fill: str, thickness_px: int
) -> dict[str, object]:
    """One broken line draws thousands of bars as quickly as one."""
    start, end, height = np.array(bars, float).T
    gap = np.full(len(bars), np.nan)
    return {
        "x": np.column_stack([start, end, gap]).ravel() / unit_ms,
        "y": np.column_stack([height, height, gap]).ravel(),
        "name": name,
        "showlegend": True,
        "mode": "lines",
        "line": {"color": fill, "width": thickness_px, "simplify": False},
        "hoverinfo": "skip",
    }


def _click_points(named: Sequence[Lane], within: Span, unit_ms: int) -> dict[str, object]:
    """Unseen points at the longest mistakes and on a grid: Plotly reports no other clicks."""
    longest = sorted((m for *_, wrong in named for m in wrong), key=lambda m: -m.length_ms)
    grid = np.linspace(*within, _CLICK_GRID, endpoint=False, dtype=int).tolist()
    stops = sorted({*grid, *(mistake.start_ms for mistake in longest[:_CLICK_MISTAKES])})
    return {
        "x": np.divide(stops, unit_ms),
        "y": np.full(len(stops), -0.4),
        "customdata": [[stop] for stop in stops],
        "mode": "markers",
        "marker": {"color": "rgba(0,0,0,0)"},
        "showlegend": False,
        "hovertemplate": "%{x}: open in Review<extra></extra>",
    }
