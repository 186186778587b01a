"""The parts of the Report page: the tables with their downloads, and the labelled video."""

import io
import zipfile
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from ecs_core.web import context
from ecs_core.web.job_panel import job_panel
from ecs_core.web.results import is_slow, remembered
from ecs_core.web.text import plain
from ecs_core.workflows import jobs
from ecs_core.workflows.agreement import DRAWS
from ecs_core.workflows.report import HTML, Report, labelled, report
from ecs_core.workflows.reports.methods import provenance
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, codings, imports, persons, runs, settings, videos

_TITLES = {
    "gaze": "Gaze",
    "mutual_gaze": "Pairs",
    "gaze_by_bin": "By time bin",
    "gaze_by_episode": "By episode",
    "persons": "Coverage",
}
_HEADINGS = {
    "visible_s": "Visible, s",
    "rate_per_min": "Per minute",
    "mean_s": "Mean, s",
    "median_s": "Median, s",
    "latency_s": "Latency, s",
    "bin_start_s": "From, s",
    "bin_end_s": "To, s",
    "duration_s": "Length, s",
    "uncertain_s": "Uncertain, s",
    "not_visible_s": "Not visible, s",
    "uncoded_s": "Not coded, s",
}
_MOST_ROWS = 2000


class Choice(NamedTuple):
    """Whose labels; the best there are where both are `None`."""

    run: str | None = None
    coder: str | None = None

    def __str__(self) -> str:
        if self.run:
            return f"Run: {self.run}"
        return f"Coder: {self.coder}" if self.coder else "The best there are"


def has_labels(workspace: Workspace) -> bool:
    return bool(runs.names(workspace) or codings.coders(workspace))


def tables_panel(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = _pick_labels(workspace)
        bin_s = st.number_input(
            "Time bins, s", 1, value=None, step=10, placeholder="None", width=170
        )
        tiers = imports.tier_names(workspace)
        episodes = st.multiselect(
            "Episodes from an imported tier",
            tiers,
            placeholder="Such as speaking and listening" if tiers else "No tier has been imported",
            disabled=not tiers,
            width=340,
        )
    chosen, everyone = labelled(workspace, *choice), persons.every(workspace)
    recordings = {video.id: video for video in videos.every(workspace)}
    lengths_ms = [recordings[p.video_id].duration_ms for p in everyone if p.id in chosen]
    absent = len(everyone) - len(chosen)
    left_out = f" Left out, as they have no such labels: {counted(absent, 'person')}." * (
        absent > 0
    )
    st.info(plain(provenance(chosen.values(), sum(lengths_ms)) + left_out), icon=":material/rule:")
    slow = is_slow(lengths_ms, 10) or bool(bin_s and sum(lengths_ms) / bin_s > 2_000_000)
    labels = (
        chosen,
        everyone,
        recordings,
        codings.every(workspace),
        settings.get(workspace, DRAWS),
    )
    windows = (bin_s, {name: imports.tiers_named(workspace, name) for name in episodes})
    made = remembered(
        "report",
        (labels, windows),
        lambda progress: report(
            workspace, **choice._asdict(), bin_s=bin_s, episodes=episodes, progress=progress
        ),
        ask=f"Make the report for {counted(len(chosen), 'person')}" if slow else None,
    )
    if made:
        _downloads(made)
        _preview(made)
        st.markdown("**Methods paragraph**")
        st.code(made.methods, language=None, wrap_lines=True)


def video_panel(workspace: Workspace) -> None:
    from ecs_core.workflows.reports.video import drawable, kept_copy, labelled_video

    names = videos.display_names(workspace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = _pick_labels(workspace)
        ready = drawable(workspace, *choice)
        video_id = st.selectbox("Video", ready, format_func=names.__getitem__, width=340)
    if video_id is None:
        st.info("These labels have no video file. Add the recordings on the Videos page.")
        return
    if kept_copy(workspace, video_id, *choice).exists():
        query = urlencode({key: name for key, name in choice._asdict().items() if name})
        address = f"/ecs/videos/{video_id}/labelled?{query}"
        st.link_button("Download the video", address, type="primary", icon=":material/download:")
        st.html(f'<video src="{address}" controls style="max-width: 100%; height: 420px"></video>')
    elif not context.viewer().owner:
        st.info("The owner has not drawn these labels on this video yet.")
    else:
        st.caption("A copy with each person's label at their face and their timeline underneath.")
        if st.button("Draw the labels on it", type="primary", icon=":material/movie:"):
            title = f"Labels on {names[video_id]}"
            jobs.submit(workspace, labelled_video, title, **choice._asdict(), video=video_id)
    job_panel(workspace, labelled_video.__name__)


def _pick_labels(workspace: Workspace) -> Choice:
    choices = [
        Choice(),
        *(Choice(coder=coder) for coder in codings.coders(workspace)),
        *(Choice(run=run) for run in runs.names(workspace)),
    ]
    return st.selectbox(
        "Labels",
        choices,
        key="report_labels",
        persist_state="session",
        help="The best are the consensus, else the most reviewed coding, else the automatic run.",
        width=260,
    )


def _downloads(made: Report) -> None:
    def zipped() -> bytes:
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
            for name, text in made.files.items():
                files.writestr(name, text)
        return archive.getvalue()

    with st.container(horizontal=True):
        for label, name, content in (
            ("Table for R, SPSS or pandas", "gaze.csv", lambda: made.files["gaze.csv"]),
            ("Report with figures", HTML, lambda: made.files[HTML]),
            (f"All {len(made.files)} files", "report.zip", zipped),
        ):
            st.download_button(
                label,
                content,
                name,
                type="primary" if name == "gaze.csv" else "secondary",
                icon=":material/download:",
                on_click="ignore",
            )


def _preview(made: Report) -> None:
    present = [name for name in _TITLES if name in made.tables and made.tables[name].rows]
    name = st.segmented_control(
        "Table",
        present,
        default="gaze",
        required=True,
        format_func=_TITLES.__getitem__,
        label_visibility="collapsed",
    )
    columns, rows = made.tables[name]
    config = {column: column.capitalize() for column in columns} | {
        **{
            key: st.column_config.NumberColumn(text, format="%.2f")
            for key, text in _HEADINGS.items()
        },
        "share_pct": st.column_config.ProgressColumn(
            "Share of visible time", format="%.1f%%", min_value=0, max_value=100, color="green"
        ),
        "reviewed_pct": st.column_config.NumberColumn("Reviewed", format="%.0f%%"),
        **dict.fromkeys(("level", "contact", "looking_s")),
    }
    st.dataframe(rows[:_MOST_ROWS], hide_index=True, column_config=config, placeholder="undefined")
    if len(rows) > _MOST_ROWS:
        st.caption(f"The first {_MOST_ROWS:,} of {len(rows):,} rows. The files hold them all.")
