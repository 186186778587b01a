"""The Gaze page's Plotly figures."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from ecs_core.labels import FrameTable, Labels
from ecs_core.labels.colours import PLAIN, colour
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats, Ints
from ecs_core.web.text import chart_text, clock
from ecs_core.workflows.discover_view import View, thin

if TYPE_CHECKING:
    from ecs_core.targets.optics import Clustering

MOST_POINTS = 2500
_STRIP_CELLS = 1200
_MARGIN = {"l": 0, "r": 0, "t": 28, "b": 0}
_LEAST_SPAN = {"degrees": 40, "mm": 700}


class Group(NamedTuple):
    """Points of one colour, as indices into the view's. With no colour, time gives it."""

    name: str
    colour: str | None
    points: Ints


def by_labels(view: View, shown: Ints, labels: Labels) -> list[Group]:
    values = view.frames.values(labels)[view.frame[shown]]
    return [
        Group(labels.name_of(value) or "looking away", colour(value), shown[values == value])
        for value in np.unique(values).tolist()
    ]


def by_cluster(shown: Ints, numbers: Ints) -> list[Group]:
    """`numbers` has each shown point's cluster, −1 for none."""
    return [
        Group(f"cluster {n + 1}", colour(f"t{n + 1}"), shown[numbers == n])
        if n >= 0
        else Group("no cluster", PLAIN[""], shown[numbers == n])
        for n in np.unique(numbers).tolist()
    ]


def cylinder_figure(view: View, groups: Sequence[Group], labels: Labels, units: str) -> go.Figure:
    convert = cylinder.to_degrees if units == "degrees" else np.asarray
    figure = _scatter(view, convert(view.cylinder_mm), convert(view.camera_mm), groups, units)
    for target in labels.targets:
        if target.outline_mm:
            corners = "L".join(f"{x:.2f},{y:.2f}" for x, y in convert(target.outline_mm))
            line = {"color": colour(target.id), "dash": "solid" if target.contact else "dot"}
            figure.add_shape(type="path", path=f"M{corners}Z", line={**line, "width": 1.5})
    return figure.update_layout(title_text="Around the body (cylinder plane)")


def plane_figure(view: View, groups: Sequence[Group], units: str) -> go.Figure:
    points = view.plane_deg if units == "degrees" else view.plane_mm
    figure = _scatter(view, points, np.zeros(2), groups, units)
    return figure.update_layout(title_text="Around the camera (camera plane)")


def _scatter(
    view: View, points: Floats, camera: Floats, groups: Sequence[Group], units: str
) -> go.Figure:
    traces = [
        go.Scatter(
            x=points[group.points, 0].astype(np.float32),
            y=points[group.points, 1].astype(np.float32),
            customdata=view.frame[group.points].tolist(),
            text=[clock(time_ms) for time_ms in view.time_ms[group.points].tolist()],
            name=chart_text(group.name),
            mode="markers",
            marker={"size": 5, "opacity": 0.6, **_paint(view, group)},
            unselected={"marker": {"opacity": 0.5}},
            selected={"marker": {"size": 12, "opacity": 1}},
            showlegend=group.colour is not None,
            hovertemplate="%{text}",
        )
        for group in groups
    ]
    mark = {"symbol": "cross-thin", "size": 12, "line": {"width": 2, "color": "#888"}}
    traces.append(
        go.Scatter(
            x=camera[:1], y=camera[1:], mode="markers", marker=mark, name="lens", hoverinfo="skip"
        )
    )
    # A grazing ray meets the camera's plane very far out, so the ends do not set the range.
    low, high = np.quantile(
        np.vstack([points[np.isfinite(points[:, 0])], camera]), [0.005, 0.995], 0
    )
    middle, half = (low + high) / 2, np.maximum(1.15 * (high - low), _LEAST_SPAN[units]) / 2
    axis = {"zeroline": False, "title_standoff": 4}
    layout = {
        "height": 340,
        "margin": _MARGIN,
        "title": {"font": {"size": 14}},
        "legend": {"orientation": "h", "y": -0.18, "itemsizing": "constant"},
        "xaxis": {
            **axis,
            "title_text": f"to the picture's right ({units})",
            "range": [middle[0] - half[0], middle[0] + half[0]],
        },
        "yaxis": {
            **axis,
            "title_text": f"down ({units})",
            "range": [middle[1] + half[1], middle[1] - half[1]],
            "scaleanchor": "x",
        },
    }
    return go.Figure(traces, layout)


def _paint(view: View, group: Group) -> dict[str, Any]:
    if group.colour:
        return {"color": group.colour}
    bar = {"title": "s", "thickness": 8}
    return {"color": view.time_ms[group.points] / 1000, "colorscale": "Viridis", "colorbar": bar}


def strip_figure(frames: FrameTable, lanes: Mapping[str, Labels]) -> go.Figure:
    """Each set of labels along the video; looks that are no contact are pale."""
    times_ms = (np.arange(_STRIP_CELLS) + 0.5) * frames.duration_ms / _STRIP_CELLS
    traces = []
    for name, labels in lanes.items():
        values = frames.values(labels)[frames.frame_at(times_ms)]
        cells = FrameTable(np.linspace(0, frames.edges_us[-1], _STRIP_CELLS + 1).astype(np.int64))
        bars = cells.intervals(values)
        pale = {target.id for target in labels.targets if not target.contact}
        traces.append(
            go.Bar(
                y=[chart_text(name)] * len(bars) or [chart_text(name)],
                base=[bar.start_ms / 1000 for bar in bars],
                x=[(bar.end_ms - bar.start_ms) / 1000 for bar in bars] or [0],
                hovertext=[chart_text(labels.name_of(bar.value)) for bar in bars],
                hoverinfo="text",
                orientation="h",
                marker={
                    "color": [colour(bar.value) for bar in bars],
                    "opacity": [0.35 if bar.value in pale else 1 for bar in bars],
                    "line_width": 0,
                },
            )
        )
    layout = {
        "height": 30 + 24 * len(lanes),
        "margin": {**_MARGIN, "t": 0},
        "showlegend": False,
        "barmode": "overlay",
        "xaxis": {"range": [0, frames.duration_ms / 1000], "ticksuffix": " s"},
        "yaxis": {"type": "category", "autorange": "reversed", "fixedrange": True},
    }
    return go.Figure(traces, layout)


def reachability_figure(clustering: "Clustering") -> go.Figure:
    """Valleys are dense places. Points out of reach are drawn at `max_eps`."""
    reach = np.minimum(clustering.reachability[clustering.ordering], clustering.max_eps)
    shown = thin(np.arange(len(reach)), _STRIP_CELLS)
    traces = []
    for group in by_cluster(np.arange(len(shown)), clustering.labels[clustering.ordering][shown]):
        heights = np.zeros(len(shown), np.float32)
        heights[group.points] = reach[shown[group.points]]
        traces.append(
            go.Scatter(
                x=shown,
                y=heights,
                name=group.name,
                mode="lines",
                line={"width": 0, "shape": "hvh"},
                fill="tozeroy",
                fillcolor=group.colour,
            )
        )
    layout = {
        "height": 300,
        "margin": _MARGIN,
        "title": {"text": "Reachability plot", "font": {"size": 14}},
        "xaxis_title": "points in the order of OPTICS",
        "yaxis_title": "reachability (mm)",
    }
    return go.Figure(traces, layout)
