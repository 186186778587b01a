"""The list of videos: search, filter, order and paging."""

import re
from collections.abc import Callable

import streamlit as st

from ecs_core.web.videos import rows
from ecs_core.workflows import jobs, review
from ecs_core.workflows.assist import Ranked, scatter_ranking
from ecs_core.workflows.library import background, entries
from ecs_core.workflows.library.entries import FINISHED
from ecs_core.workspace import Workspace, overview, team, videos
from ecs_core.workspace import jobs as queue
from ecs_core.workspace.overview import Standing
from ecs_core.workspace.team import Viewer

PAGE_SIZE = 12
_NEWEST, _NAME, _SCATTER = "Newest first", "By name", "Most stray gaze first"
_FILTERS: dict[str, Callable[[Standing], bool]] = {
    "All": lambda video: True,
    "To analyse": lambda video: video.has_file and not video.analysed,
    "To review": lambda video: video.analysed and video.reviewed < FINISHED,
    "Reviewed": lambda video: video.reviewed >= FINISHED,
}


def video_list(workspace: Workspace, viewer: Viewer) -> None:
    blind = viewer.blind or review.prefers_blind(workspace, viewer)
    names = videos.display_names(workspace)
    standings = overview.standings(workspace, viewer.name, own=blind or not viewer.owner)
    kinds = {
        kind: [id_ for id_, standing in standings.items() if id_ in names and fits(standing)]
        for kind, fits in _FILTERS.items()
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        words = st.text_input(
            "Search", placeholder="Search by name", type="search", label_visibility="collapsed"
        )
        kind = st.segmented_control(
            "Show",
            kinds,
            default="All",
            format_func=lambda kind: f"{kind} :gray[{len(kinds[kind]):,}]",
            label_visibility="collapsed",
            key="videos_kind",
        )
        orders = [_NEWEST, _NAME] + [_SCATTER] * (not blind)
        order = st.selectbox("Order", orders, label_visibility="collapsed", width=200)
        waiting = kinds["To analyse"]
        idle = viewer.owner and len(waiting) > 1 and not queue.pending(workspace)
        if idle and st.button(f"Analyse all {len(waiting):,}"):
            background.start_analysis(workspace, waiting)
            st.rerun()

    scatter = {} if blind else _worst_scatter(workspace, viewer, ranked=order == _SCATTER)
    assigned = team.assigned(workspace, viewer.name)
    wanted = words.casefold().split()
    found = [i for i in kinds[kind or "All"][::-1] if all(w in names[i].casefold() for w in wanted)]
    if order == _SCATTER:
        found.sort(key=lambda id_: -scatter[id_].score if id_ in scatter else 1)
    else:
        if order == _NAME:
            found.sort(key=lambda id_: _natural(names[id_]))
        found.sort(key=lambda id_: id_ not in assigned)
    if not found:
        st.info("No video fits this search.")

    st.html(rows.STYLE)
    place, pages = st.container(gap="xsmall"), -(-len(found) // PAGE_SIZE)
    page = st.pagination(pages, key=f"videos_{kind}_{order}_{words}") if pages > 1 else 1
    with place:
        for id_ in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            reviewed, worst = standings[id_].reviewed, scatter.get(id_)
            entry = entries.entry(workspace, id_, viewer, reviewed)
            told = worst and not review.is_blind(workspace, worst.person_id, viewer)
            rows.video_row(
                workspace,
                viewer,
                entry,
                name=names[id_],
                reviewed=reviewed,
                assigned=id_ in assigned,
                scatter=worst
                if worst and told and (order == _SCATTER or worst.too_scattered)
                else None,
            )


def follow_jobs(workspace: Workspace) -> None:
    """While a job works through many videos, show each as it is added or becomes ready."""
    seen = overview.stamp(workspace)

    @st.fragment(run_every=3 if queue.pending(workspace) else None)
    def watch() -> None:
        if overview.stamp(workspace) != seen:
            st.rerun()

    watch()


def _worst_scatter(workspace: Workspace, viewer: Viewer, *, ranked: bool) -> dict[int, Ranked]:
    """Each video's most scattered coding. A job checks those that there is no time for."""
    ranking = scatter_ranking(workspace, budget_s=0.5 if ranked else 0.05)
    if ranked:
        note = "The share of each coding’s contact in which the measured gaze is off the target."
        if ranking.pending:
            note += f" {ranking.pending:,} codings are still to be checked."
        elif not ranking.rows:
            note += " There is no coding of an analysed video yet."
        st.caption(note)
        latest = queue.latest(workspace, scatter_ranking.__name__)
        if ranking.pending and viewer.owner and all(job.state == "done" for job in latest):
            jobs.submit(workspace, scatter_ranking, "Gaze scatter")
            st.rerun()
    return {row.video_id: row for row in reversed(ranking.rows)}


def _natural(name: str) -> str:
    """Sorts P2 before P10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())
