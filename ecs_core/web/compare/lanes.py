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

_MISTAKE_COLOURS = dict(zip(KINDS, (TARGETS[i] for i in (5, 1, 2, 3, 4)), strict=True))

_LANE_PX = 40
_CLICK_GRID, _CLICK_MISTAKES = 400, 600
_LONGEST_IN_SECONDS_MS = 300_000


def lanes(
    frames: FrameTable,
    named: Sequence[Lane],
    within: Span,
    highlight: Span | None = None,
) -> go.Figure:
    """A lane for each name, with its mistakes just under it. A click selects a time in ms."""
    shown = frames.frames_in(*within)
    edges_ms = frames.edges_ms[shown.start : shown.stop + 1]
    bars: dict[str, list[tuple[int, int, float]]] = {}
    for lane, (_, states, wrong) in enumerate(named):
        starts, ends = segments(states[shown])
        for state, (name, _) in STATE_COLOURS.items():
            own = states[shown][starts] == state
            spans = zip(edges_ms[starts[own]].tolist(), edges_ms[ends[own]].tolist(), strict=True)
            bars.setdefault(name, []).extend((start, end, lane) for start, end in spans)
        for start, end, kind, _ in wrong:
            bars.setdefault(kind, []).append((start, end, lane + 0.38))
    unit, unit_ms = (
        (" min", 60_000)
        if within.end_ms - within.start_ms > _LONGEST_IN_SECONDS_MS
        else (" s", 1000)
    )
    traces = [_bars(bars[name], unit_ms, name, fill, 20) for name, fill in STATE_COLOURS.values()]
    traces += [
        _bars(bars.get(kind, []), unit_ms, kind.title(), fill, 8)
        for kind, fill in _MISTAKE_COLOURS.items()
    ]
    longest = sorted((m for *_, wrong in named for m in wrong), key=lambda m: -m.length_ms)
    grid = np.linspace(*within, _CLICK_GRID, endpoint=False, dtype=int).tolist()
    stops = sorted({*grid, *(mistake.start_ms for mistake in longest[:_CLICK_MISTAKES])})
    traces.append(
        {
            "x": np.divide(stops, unit_ms),
            "y": [-0.4] * len(stops),
            "customdata": [[stop] for stop in stops],
            "mode": "markers",
            "marker": {"color": "rgba(0,0,0,0)"},
            "showlegend": False,
            "hovertemplate": "Open in Review<extra></extra>",
        }
    )
    figure = go.Figure(
        traces,
        {
            "height": _LANE_PX * len(named) + 76,
            "margin": {"l": 0, "r": 10, "t": 36, "b": 30},
            "hovermode": "x",
            "dragmode": "zoom",
            "hoverdistance": -1,
            "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
            "xaxis": {
                "range": np.divide(within, unit_ms),
                "ticksuffix": unit,
                "hoverformat": ".2f",
                "zeroline": False,
                "showspikes": True,
                "spikemode": "across",
                "spikethickness": 1,
            },
            "yaxis": {
                "tickvals": list(range(len(named))),
                "ticktext": [chart_text(name) for name, *_ in named],
                "range": [len(named) - 0.4, -0.5],
                "fixedrange": True,
                "showgrid": False,
                "zeroline": False,
            },
        },
    )
    if highlight:
        figure.add_vrect(*np.divide(highlight, unit_ms), line={"color": TARGETS[5], "width": 2})
    return figure


def _bars(
    rows: Sequence[tuple[int, int, float]], unit_ms: int, name: str, fill: str, thickness_px: int
) -> dict[str, object]:
    """One broken line draws thousands of bars as quickly as one."""
    start, end, lane = np.array(rows, float).reshape(-1, 3).T
    gap = np.full(len(rows), np.nan)
    return {
        "x": np.column_stack([start, end, gap]).ravel() / unit_ms,
        "y": np.column_stack([lane, lane, gap]).ravel(),
        "name": name,
        "mode": "lines",
        "line": {"color": fill, "width": thickness_px, "simplify": False},
        "hoverinfo": "skip",
    }
