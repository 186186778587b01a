"""Training curves, and the look inside FSFNet."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import plotly.graph_objects as go

from ecs_core.labels import colours
from ecs_core.models.card import Point
from ecs_core.models.fsfnet.insight import Insight
from ecs_core.tracks import Ints

_MARGIN = {"l": 0, "r": 0, "t": 30, "b": 0}


def curve(points: Sequence[Point], figure: str, title: str) -> go.Figure:
    """A line for each round, of `loss` or `accuracy`."""
    chart = go.Figure()
    for number, group in groupby(points, lambda point: point.round):
        own = list(group)
        chart.add_scatter(
            x=[point.epoch for point in own],
            y=[getattr(point, figure) for point in own],
            name=f"round {number}",
            mode="lines+markers" if len(own) < 30 else "lines",
            line_color=colours.colour(f"t{number}"),
        )
    epochs = {"title": "Epoch", "dtick": 1 + max(point.epoch for point in points) // 11}
    return chart.update_layout(title=title, xaxis=epochs, height=230, margin=_MARGIN)


def confusion(insight: Insight, names: Sequence[str]) -> go.Figure:
    shares = insight.confusion / insight.confusion.sum(axis=1, keepdims=True).clip(min=1)
    cells = go.Heatmap(
        z=shares,
        x=names,
        y=names,
        text=insight.confusion,
        texttemplate="%{z:.0%} (%{text})",
        hoverinfo="skip",
        colorscale="Blues",
        zmin=0,
        zmax=1,
        showscale=False,
    )
    return go.Figure(cells).update_layout(
        title="Confusion matrix (frames)",
        xaxis_title="Predicted",
        yaxis={"title": "Labelled", "autorange": "reversed"},
        height=300,
        margin=_MARGIN,
    )


def embedding(insight: Insight, names: Sequence[str]) -> go.Figure:
    chart = go.Figure()
    for number, name in enumerate(names):
        x, y = insight.points[insight.point_classes == number].T
        colour = colours.colour(f"t{number}" if number else "")
        chart.add_scatter(
            x=x, y=y, name=name, mode="markers", marker_color=colour, hoverinfo="name"
        )
    hidden = {"visible": False}
    return chart.update_layout(
        title="Features by t-SNE",
        xaxis=hidden,
        yaxis=hidden,
        height=300,
        margin=_MARGIN,
        showlegend=True,
    )


def kept_tokens(insight: Insight, face: int, blocks: int) -> list[Ints]:
    """The face, enlarged, as it went in and after each block, with the dropped tokens dark."""
    image = insight.faces[face].repeat(2, axis=0).repeat(2, axis=1)
    side = len(image) // len(insight.survived[face])
    survived = insight.survived[face].repeat(side, axis=0).repeat(side, axis=1)[..., None]
    return [np.where(survived >= block, image, image // 6) for block in range(blocks + 1)]
