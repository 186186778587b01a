"""Runs against a coder: the choice of both, the leaderboard, and the ways to look closer."""

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.metrics import Convention
from ecs_core.web.compare import breakdowns, tables
from ecs_core.web.compare.mistakes import mistakes
from ecs_core.web.compare.timeline import timeline
from ecs_core.web.compare.view import View
from ecs_core.web.results import remembered
from ecs_core.web.text import plain
from ecs_core.workflows.compare import Leaderboard, leaderboard
from ecs_core.workflows.comparison.contest import Contest, contest
from ecs_core.workflows.wording import counted, coverage
from ecs_core.workspace import Workspace, runs

_CONVENTIONS: dict[Convention, str] = {"default": "Default", "paper": "As in Wu and Sugano's paper"}
_MOST_RUNS_WITH_LANES = 5
"""A longer leaderboard fills the screen, and loading the charts would only hold it up."""
_VIEWS = {
    "Timeline": timeline,
    "Mistakes": mistakes,
    "By video": breakdowns.by_video,
    "By tracklet length": breakdowns.by_length,
    "By head pose": breakdowns.by_pose,
    "Two runs": breakdowns.two_runs,
}


def runs_panel(workspace: Workspace, coders: list[str]) -> None:
    names = runs.names(workspace)
    if not coders or not names:
        _nothing_yet(coders)
        return
    coder, chosen, convention = _choices(coders, names)
    try:
        planned = _with_training_choice(contest(workspace, coder, chosen))
    except EcsError as error:
        st.info(plain(error), icon=":material/rule:")
        return
    board = remembered(
        "leaderboard",
        (planned, convention),
        lambda progress: leaderboard(workspace, planned, convention, progress),
    )
    shown = _leaderboard(board)
    if shown:
        _VIEWS[shown](View(workspace, planned, convention, board))


def _nothing_yet(coders: list[str]) -> None:
    if coders:
        st.info(
            "There is no run to score yet. Analyse a video, or load a model's predictions above.",
            icon=":material/rule:",
        )
        st.page_link("pages/videos.py", label="Go to Videos", icon=":material/video_library:")
    else:
        st.info(
            "Runs are scored against labels that a person has checked, and there are none yet."
            " Load an ELAN file above, or check some labels in Review.",
            icon=":material/rule:",
        )
        st.page_link("pages/review.py", label="Go to Review", icon=":material/edit:")


def _choices(coders: list[str], names: list[str]) -> tuple[str, list[str], Convention]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"compare_coder_{coders[0]}"  # a fuller reference, once loaded, takes over
        coder = st.selectbox("Reference coder", coders, key=key, persist_state="session", width=220)
        chosen = st.multiselect(
            "Runs",
            names,
            placeholder="All that label this coder's videos",
            key="compare_runs",
            persist_state="session",
        )
        with st.popover("Options", icon=":material/tune:"):
            convention = st.radio(
                "Scoring rules",
                _CONVENTIONS,
                format_func=_CONVENTIONS.__getitem__,
                key="compare_convention",
                persist_state="session",
                captions=[
                    "Uncertain and not visible frames are left out.",
                    "They count as no contact; each tracklet is scored apart, at 25 fps.",
                ],
            )
    return coder, chosen, convention


def _with_training_choice(planned: Contest) -> Contest:
    seen = len(planned.trained_on())
    if not seen:
        return planned
    total = len({entry.person.video_id for entry in planned.entries})
    with st.container(horizontal=True, vertical_alignment="center"):
        only_unseen = seen < total and st.toggle(
            f"Only the {counted(total - seen, 'video')} that no run was trained on",
            key="compare_unseen",
            persist_state="session",
        )
        if not only_unseen:
            st.markdown(
                f":orange[:material/warning:] A model was trained on {seen} of these"
                f" {counted(total, 'video')}, and is likely to do worse on new ones."
            )
    return planned.unseen() if only_unseen else planned


def _leaderboard(board: Leaderboard) -> str | None:
    """Which of `_VIEWS` is chosen under it."""
    for warning in board.warnings:
        st.warning(plain(warning), icon=":material/warning:")
    table = st.container()
    scored = coverage(board.baseline.scores, board.scores)
    st.caption(plain(" ".join([f"{counted(len(board.videos), 'video')}.", scored, *board.notes])))
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = st.segmented_control(
            "Look closer",
            _VIEWS,
            default="Timeline" if len(board.standings) <= _MOST_RUNS_WITH_LANES else None,
            required=True,
            key="compare_view",
            persist_state="session",
            label_visibility="collapsed",
        )
        st.space("stretch")
        with_intervals = st.toggle(
            "All 95% intervals",
            disabled=not tables.can_resample(board),
            help="From resampling the videos. It takes at least three.",
        )
        st.download_button(
            "Leaderboard",
            board.to_csv,
            "leaderboard.csv",
            icon=":material/download:",
            on_click="ignore",
        )
    with table:
        tables.leaderboard(board, with_intervals)
    return shown
