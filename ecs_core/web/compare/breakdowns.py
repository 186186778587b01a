"""The scores by video, by tracklet length and by head pose, and two runs side by side."""

import numpy as np
import streamlit as st

from ecs_core.metrics.scores import defined, figures
from ecs_core.web.compare import charts, tables
from ecs_core.web.compare.view import View
from ecs_core.web.text import plain
from ecs_core.workflows.comparison import failures
from ecs_core.workflows.wording import FIGURES, baseline_title, counted
from ecs_core.workspace import videos

_MAPS_IN_A_ROW = 3
_NO_TOOLS = {"displayModeBar": False}


def by_video(view: View) -> None:
    figure = st.selectbox(
        "Figure",
        FIGURES,
        index=list(FIGURES).index("accuracy"),
        format_func=lambda name: FIGURES[name][0],
        label_visibility="collapsed",
        width=260,
    )
    board, digits = view.board, FIGURES[figure][1]
    values = {title: figures(one.counts.table)[figure] for title, one in board.lines.items()}
    frames = figures(board.baseline.counts.table)["frames"]
    mean = np.mean([values[run] for run in view.runs], axis=0)
    order = np.argsort(-mean if figure == "boundary_ms" else mean, kind="stable").tolist()
    names, trained = videos.display_names(view.workspace), view.contest.trained_on()
    # Runs may have any name, so their columns are numbered and the names are only headings.
    columns = {
        "Video, worst first": [names[board.videos[row]] for row in order],
        "Frames": frames[order].astype(int).tolist(),
        **{
            str(n): [tables.rounded(defined(value), digits) for value in own[order]]
            for n, own in enumerate(values.values())
        },
    }
    if trained:
        columns["In the training of"] = [
            ", ".join(trained.get(board.videos[row], ())) for row in order
        ]
    config = {
        str(n): st.column_config.NumberColumn(title, format=f"%.{digits}f")
        for n, title in enumerate(values)
    }
    st.dataframe(columns, hide_index=True, column_config=config, placeholder="undefined")


def by_length(view: View) -> None:
    tally = view.work_out(
        "lengths",
        lambda progress: failures.by_length(
            view.workspace, view.contest, view.convention, progress
        ),
    )
    lines = {run: tally.runs[run] for run in view.runs}
    lines[baseline_title(tally.baseline_name)] = tally.baseline
    frames = figures(tally.baseline.table)["frames"].astype(int).tolist()
    st.caption(
        "A tracklet is one face followed without a break. Each is scored on its own."
        " Of lengths that select the same frames, the longest is shown."
    )
    tables.show(
        [
            {
                "Tracklets": f"{least_s} s or longer" if least_s else "All",
                "Run": name,
                "Frames": frames[row],
                **tables.cells(counts[row].scores()),
            }
            for row, least_s in enumerate(tally.keys)
            if frames[row] not in frames[row + 1 :]
            for name, counts in lines.items()
        ]
    )


def by_pose(view: View) -> None:
    tally = view.work_out(
        "poses", lambda progress: failures.by_pose(view.workspace, view.contest, progress)
    )
    if not (figures(tally.baseline.table)["frames"] >= charts.FEWEST_POSE_FRAMES).any():
        st.info("Head pose comes from analysing a video, and none of these has been analysed.")
        return
    st.caption(
        "Accuracy in percent."
        f" Poses with fewer than {charts.FEWEST_POSE_FRAMES} reviewed frames are blank."
    )
    maps = [(run, tally.runs[run]) for run in view.runs]
    maps.append((baseline_title(tally.baseline_name), tally.baseline))
    for number, (name, counts) in enumerate(maps):
        if number % _MAPS_IN_A_ROW == 0:
            columns = st.columns(min(len(maps), _MAPS_IN_A_ROW))
        with columns[number % _MAPS_IN_A_ROW]:
            st.markdown(f"**{plain(name)}**")
            chart = charts.pose_map(tally.keys, counts)
            st.plotly_chart(chart, key=f"pose_{number}", config=_NO_TOOLS)


def two_runs(view: View) -> None:
    lines = view.board.lines
    with st.container(horizontal=True):
        first = st.selectbox("This run", lines, width=260)
        second = st.selectbox("minus this one", [n for n in lines if n != first], width=260)
    gaps = lines[first].minus(lines[second])
    left, right = st.columns([2, 3])
    rows = [
        {"Figure": heading, "Difference (95% interval)": tables.interval(gaps[name], digits)}
        for name, (heading, digits) in FIGURES.items()
    ]
    left.dataframe(rows, hide_index=True, row_height=28)
    percent = {head: gaps[name] for name, (head, digits) in FIGURES.items() if digits == 1}
    right.plotly_chart(charts.difference(percent), config=_NO_TOOLS)
    right.caption(
        f"Both are scored on the same resamples of {counted(len(view.board.videos), 'video')}."
        " Where an interval crosses zero, the difference may be chance."
        if tables.can_resample(view.board)
        else "With fewer than three videos there is no interval, and a difference may be chance."
    )
    for name in (first, second):
        if any(name in runs for runs in view.contest.trained_on().values()):
            right.warning(plain(f"In training, {name} {lines[name].training}, which favours it."))
