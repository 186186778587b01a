"""The list of videos: search, filter, order and paging."""

import re
import time
from collections.abc import Iterable

import streamlit as st

from ecs_core.web.job_panel import job_panel
from ecs_core.web.paging import paged
from ecs_core.web.videos import dialogs, hints, rows
from ecs_core.workflows import review
from ecs_core.workflows.assist import Ranked
from ecs_core.workflows.library import background, scatter
from ecs_core.workflows.library.entries import entry, groups
from ecs_core.workspace import Workspace, jobs, overview, team, videos
from ecs_core.workspace.team import Viewer

PAGE_SIZE = 12
_NAME, _NEWEST, _SCATTER = "By name", "Newest first", "Most stray gaze first"
_DIGITS = re.compile(r"\d+")


def video_list(workspace: Workspace, viewer: Viewer, *, only_assigned: bool) -> int:
    """Draw it, and return how many codings it lacks the scatter check of."""
    blind = viewer.blind or review.prefers_blind(workspace, viewer)
    names, assigned = videos.display_names(workspace), team.assigned(workspace, viewer.name)
    shown = names.keys() & assigned if only_assigned else names
    kinds = {
        kind: [id_ for id_ in ids if id_ in shown]
        for kind, ids in groups(workspace, viewer).items()
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        words, kind, order = _controls(kinds, [_NAME, _NEWEST] + [_SCATTER] * (not blind))
        if viewer.owner:
            _analyse_all(workspace, kinds["To analyse"])

    worst, unchecked = ({}, 0) if blind else scatter.worst(workspace)
    wanted = words.casefold().split()
    found = [id_ for id_ in kinds[kind] if all(word in names[id_].casefold() for word in wanted)]
    found = _ordered(found, order, names, worst, first=assigned)
    above, listed = st.container(), st.container(gap="xsmall")
    page = paged(found, PAGE_SIZE, f"videos_{kind}_{order}_{words}")
    entries = [entry(workspace, id_, viewer) for id_ in page]
    told = {
        id_: row
        for id_ in page
        if (row := worst.get(id_))
        and (row.too_scattered or order == _SCATTER)
        and not review.is_blind(workspace, row.person_id, viewer)
    }
    with above:
        if not found:
            st.info("No video fits this search.")
        if viewer.owner:
            hints.next_steps(workspace, entries)
        if told or order == _SCATTER:
            hints.stray_gaze(any_checked=bool(worst), unchecked=unchecked)
        if order == _SCATTER:
            job_panel(workspace, scatter.JOB)
    with listed:
        st.html(rows.STYLE)
        for id_, one in zip(page, entries, strict=True):
            marked = id_ in assigned and not only_assigned
            rows.video_row(workspace, viewer, one, names[id_], told.get(id_), assigned=marked)
    return unchecked


def follow_work(workspace: Workspace, seen: object, *, unchecked: bool) -> None:
    """Redraw as videos are added, analysed or checked. `seen` is the page's `overview.stamp`."""
    drawn_at = time.time()

    @st.fragment(run_every=1 if unchecked else 3 if jobs.pending(workspace) else None)
    def watch() -> None:
        news = overview.stamp(workspace) != seen or scatter.checked_since(workspace, drawn_at)
        if news and not dialogs.is_open():
            st.rerun()
        if unchecked and not news:
            scatter.catch_up(workspace)

    watch()


def _controls(kinds: dict[str, list[int]], orders: list[str]) -> tuple[str, str, str]:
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
    order = st.selectbox("Order", orders, label_visibility="collapsed", width=200)
    return words, kind or "All", order


def _analyse_all(workspace: Workspace, waiting: list[int]) -> None:
    busy = any(job.kind == background.analysis.__name__ for job in jobs.pending(workspace))
    if len(waiting) > 1 and not busy and st.button(f"Analyse all {len(waiting):,}"):
        background.start_analysis(workspace, waiting)
        st.rerun()


def _ordered(
    ids: Iterable[int], order: str, names: dict[int, str], worst: dict[int, Ranked], first: set[int]
) -> list[int]:
    if order == _SCATTER:
        return sorted(ids, key=lambda id_: -worst[id_].score if id_ in worst else 1)
    if order == _NEWEST:
        return sorted(ids, key=lambda id_: (id_ not in first, -id_))
    return sorted(ids, key=lambda id_: (id_ not in first, _natural(names[id_])))


def _natural(name: str) -> str:
    """Sorts P2 before P10."""
    return _DIGITS.sub(lambda number: number[0].zfill(20), name.casefold())
