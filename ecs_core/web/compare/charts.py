"""The charts of scores: paired differences, and accuracy by head pose."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from ecs_core.labels.colours import TARGETS
from ecs_core.metrics import Counts
from ecs_core.metrics.resampling import Estimate
from ecs_core.metrics.scores import figures
from ecs_core.workflows.comparison.failures import POSE_STEP_DEG

FEWEST_POSE_FRAMES = 10

_MARGIN = {"l": 0, "r": 10, "t": 10, "b": 0}


def difference(rows: Mapping[str, Estimate]) -> go.Figure:
    """Paired differences with their intervals, around a line at zero."""
    known = {name: row for name, row in rows.items() if row.value is not None}
    values, lows, highs = np.array(list(known.values()), float).reshape(-1, 3).T
    points = {
        "x": values,
        "y": list(known),
        "mode": "markers",
        "marker": {"size": 10, "color": TARGETS[1]},
        "error_x": {"array": highs - values, "arrayminus": values - lows},
        "hovertemplate": "%{y}: %{x:+.1f}<extra></extra>",
    }
    layout = {
        "height": 320,
        "margin": _MARGIN,
        "xaxis": {"title": "Difference in percentage points", "rangemode": "tozero"},
        "yaxis": {"autorange": "reversed"},
    }
    return go.Figure([points], layout).add_vline(0, line={"color": "grey", "dash": "dot"})


def pose_map(poses: Sequence[tuple[int, int]], counts: Counts) -> go.Figure:
    """Accuracy for each yaw and pitch with at least `FEWEST_POSE_FRAMES`."""
    scores = figures(counts.table)
    enough = scores["frames"] >= FEWEST_POSE_FRAMES
    yaw, pitch = np.array(poses)[enough].T // POSE_STEP_DEG
    shape = (np.ptp(pitch) + 1, np.ptp(yaw) + 1)
    accuracy, frames = np.full(shape, np.nan), np.zeros(shape)
    cells = pitch - pitch.min(), yaw - yaw.min()
    accuracy[cells], frames[cells] = scores["accuracy"][enough], scores["frames"][enough]
    heatmap = go.Heatmap(
        z=accuracy,
        x=(np.arange(shape[1]) + yaw.min()) * POSE_STEP_DEG,
        y=(np.arange(shape[0]) + pitch.min()) * POSE_STEP_DEG,
        customdata=frames,
        text=[["" if np.isnan(cell) else f"{cell:.0f}" for cell in row] for row in accuracy],
        texttemplate="%{text}",
        hovertemplate="%{z:.1f}% of %{customdata:,} frames<extra></extra>",
        hoverongaps=False,
        colorscale="Cividis",
        zmin=0,
        zmax=100,
        xgap=2,
        ygap=2,
        showscale=False,
    )
    axis = {"dtick": POSE_STEP_DEG, "ticksuffix": "°", "showgrid": False, "zeroline": False}
    layout = {
        "height": 300,
        "margin": _MARGIN,
        "xaxis": {**axis, "title": "Head yaw, to the picture's right"},
        "yaxis": {**axis, "title": "Head pitch, down", "autorange": "reversed"},
    }
    return go.Figure([heatmap], layout)
