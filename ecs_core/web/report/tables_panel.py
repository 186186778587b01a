"""A report's tables and methods paragraph, and its files as downloads."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from ecs_core.web.label_picker import pick_labels
from ecs_core.web.report.preview import TABLES, preview
from ecs_core.web.results import remembered
from ecs_core.web.text import plain
from ecs_core.workflows.agreement import DRAWS, double_coded
from ecs_core.workflows.report import HTML, Report, report
from ecs_core.workflows.reports.account import account
from ecs_core.workflows.reports.subjects import Subject, by_video, subjects
from ecs_core.workflows.reports.tables import Table, measure, missing_mutual_gaze
from ecs_core.workflows.reports.timelines import timelines
from ecs_core.workflows.reports.windows import Windows
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, imports, settings

_MOST_PERSONS, _MOST_HOURS = 150, 24
"""What the page measures to show. The downloads are made when asked for, and hold everyone."""


def tables_panel(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = pick_labels(workspace, "report_labels")
        bin_s = st.number_input(
            "Time bins, s", 1, value=None, step=10, placeholder="None", width=170
        )
        episodes: list[str] = []
        if tiers := imports.tier_names(workspace):
            episodes = st.multiselect(
                "Episodes from an imported tier",
                tiers,
                placeholder="Such as speaking and listening",
                width=340,
            )
    everyone, windows = subjects(workspace, *choice), Windows.asked(workspace, bin_s, episodes)
    first = _first(everyone)
    told = remembered(
        "account",
        (everyone, double_coded(workspace), settings.get(workspace, DRAWS)),
        lambda progress: account(workspace, everyone, progress),
    )
    tables = remembered(
        "tables",
        (first, windows),
        lambda progress: measure(timelines(workspace, first, progress), windows),
    )
    st.info(plain(f"{told.provenance} {told.definition}"), icon=":material/rule:")
    with st.container():
        for warning in told.warnings:
            st.warning(plain(warning), icon=":material/warning:")
    name = _table_and_downloads(
        tables,
        lambda name: measure(timelines(workspace, everyone), windows)[name].to_csv(),
        partial(report, workspace, **choice._asdict(), bin_s=bin_s, episodes=episodes),
    )
    preview(name, tables[name])
    if len(first) < len(everyone):
        st.caption(f"The first {len(first):,} of {counted(len(everyone), 'person')}.")
    for note in missing_mutual_gaze(tables):
        st.caption(f":orange[:material/warning:] {plain(note)}")
    st.markdown("**Methods paragraph**")
    st.container(border=True).text(told.methods)


def _first(everyone: Sequence[Subject]) -> list[Subject]:
    """Those of the first videos, of which there is at least one."""
    taken: list[Subject] = []
    hours = 0.0
    for present in by_video(everyone):
        if len(taken) >= _MOST_PERSONS or hours >= _MOST_HOURS:
            break
        taken += present
        hours += len(present) * present[0].video.duration_ms / 3_600_000
    return taken


def _table_and_downloads(
    tables: dict[str, Table], csv: Callable[[str], str], whole: Callable[[], Report]
) -> str:
    """The name of the table that is chosen."""
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.segmented_control(
            "Table",
            [name for name in TABLES if name in tables and tables[name].rows],
            default="persons",
            required=True,
            format_func=lambda name: TABLES[name].title,
            label_visibility="collapsed",
        )
        st.space("stretch")
        for label, file, content in (
            ("This table, for R or SPSS", f"{name}.csv", lambda: csv(name)),
            ("Report with figures", HTML, lambda: whole().files[HTML]),
            ("All files", "report.zip", lambda: whole().zipped()),
        ):
            st.download_button(
                label,
                content,
                file,
                type="primary" if file.endswith(".csv") else "secondary",
                icon=":material/download:",
                on_click="ignore",
            )
    return name
