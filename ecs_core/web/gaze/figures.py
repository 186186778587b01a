"""The Gaze page's Plotly figures."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from ecs_core.labels import Labels, Target
from ecs_core.labels.colours import PLAIN, colour
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats, Ints
from ecs_core.web.text import chart_text, clock
from ecs_core.workflows.gaze.view import View, thin

MOST_POINTS = 1000
"""The browser draws each point as an element of its own."""
_MOST_BARS = 1200
_LEAST_SPAN = {"degrees": 40, "mm": 700}
_LAYOUT = {
    "height": 440,
    "margin": {"l": 56, "r": 0, "t": 28, "b": 50, "autoexpand": False},
    "title_font_size": 14,
    "datarevision": 1,
}
"""Without fixed margins and a `datarevision`, Plotly draws every point more than twice."""
_AXIS = {"zeroline": False, "automargin": False}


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


def around_body(
    view: View, groups: Sequence[Group], units: str, targets: Sequence[Target] = ()
) -> go.Figure:
    """The cylinder's plane, with the targets' outlines."""
    convert = cylinder.to_degrees if units == "degrees" else np.asarray
    clouds = [convert(view.cylinder_mm[group.points]) for group in groups]
    outlines = [
        {
            "type": "path",
            "path": f"M{'L'.join(f'{x:.2f},{y:.2f}' for x, y in convert(t.outline_mm))}Z",
            "line": {"color": colour(t.id), "dash": "solid" if t.contact else "dot", "width": 1.5},
        }
        for t in targets
        if t.outline_mm
    ]
    title = "Around the body (cylinder plane)"
    return _scatter(view, groups, clouds, convert(view.camera_mm), units, title, outlines)


def around_camera(view: View, groups: Sequence[Group], units: str) -> go.Figure:
    place = cylinder.camera_angles_deg if units == "degrees" else cylinder.camera_plane_points
    clouds = [place(view.track.take(view.rows[group.points])) for group in groups]
    return _scatter(view, groups, clouds, np.zeros(2), units, "Around the camera (camera plane)")


def reachability(in_order_mm: Floats, numbers: Ints) -> go.Figure:
    """Each point's reachability and cluster, in the order of OPTICS. Valleys are dense places."""
    shown = thin(np.arange(len(numbers)), _MOST_BARS)
    traces = [
        go.Scatter(
            x=shown,
            y=np.where(np.isin(shown, group.points), in_order_mm[shown], 0).astype(np.float32),
            name=group.name,
            mode="lines",
            line={"width": 0, "shape": "hvh"},
            fill="tozeroy",
            fillcolor=group.colour,
        )
        for group in by_cluster(shown, numbers[shown])
    ]
    layout = {
        **_LAYOUT,
        "title_text": "Reachability plot",
        "showlegend": False,
        "xaxis": {**_AXIS, "title_text": "points in the order of OPTICS"},
        "yaxis": {**_AXIS, "title_text": "reachability (mm)"},
    }
    return go.Figure(traces, layout)


def _scatter(
    view: View,
    groups: Sequence[Group],
    clouds: Sequence[Floats],
    lens: Floats,
    units: str,
    title: str,
    shapes: Sequence[dict[str, Any]] = (),
) -> go.Figure:
    """`clouds` has the (n, 2) points of each group."""
    traces = [
        go.Scatter(
            x=cloud[:, 0].astype(np.float32),
            y=cloud[:, 1].astype(np.float32),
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
        for group, cloud in zip(groups, clouds, strict=True)
    ]
    mark = {"symbol": "cross-thin", "size": 12, "line": {"width": 2, "color": "#888"}}
    traces.append(
        go.Scatter(
            x=lens[:1], y=lens[1:], mode="markers", marker=mark, name="lens", hoverinfo="skip"
        )
    )
    # A grazing ray meets the camera's plane very far out, so the ends do not set the range.
    low, high = np.nanquantile(np.vstack([*clouds, lens]), [0.005, 0.995], axis=0)
    middle, half = (low + high) / 2, np.maximum(1.15 * (high - low), _LEAST_SPAN[units]) / 2
    layout = {
        **_LAYOUT,
        "title_text": title,
        "shapes": shapes,
        "hovermode": "closest",
        "legend": {"orientation": "h", "y": 1, "yanchor": "top", "itemsizing": "constant"},
        "xaxis": {
            **_AXIS,
            "title_text": f"to the picture's right ({units})",
            "range": [middle[0] - half[0], middle[0] + half[0]],
        },
        "yaxis": {
            **_AXIS,
            "title_text": f"down ({units})",
            "range": [middle[1] + half[1], middle[1] - half[1]],
            "scaleanchor": "x",
        },
    }
    return go.Figure(traces, layout)


def _paint(view: View, group: Group) -> dict[str, Any]:
    if group.colour:
        return {"color": group.colour}
    bar = {"title": "s", "thickness": 8, "x": 1, "xanchor": "right"}
    return {"color": view.time_ms[group.points] / 1000, "colorscale": "Viridis", "colorbar": bar}
