"""Scores as tables on the page."""

from collections.abc import Sequence
from typing import Any, Literal

import streamlit as st

from ecs_core.metrics import Scores
from ecs_core.metrics.resampling import FEWEST_VIDEOS, Estimate
from ecs_core.workflows.compare import Leaderboard, Standing
from ecs_core.workflows.wording import FIGURES, number

_MOST_UNSCROLLED = 20
_HELP = {
    "kappa": "Cohen's kappa per frame: 1 is perfect, 0 is no better than chance. In brackets,"
    " the 95% interval from resampling the videos.",
    "accuracy": "The share of frames that are right, in percent.",
    "balanced_accuracy": "The mean of the accuracies on contact and on no contact. A constant"
    " answer gets 50.",
    "edit": "How close the number of bouts is, in percent. It ignores when they happen.",
    **{
        f"f1_{k}": f"How many bouts and look-aways are found with at least {k}% overlap."
        for k in (10, 25, 50)
    },
    "precision": "Of the frames that the run calls contact, the percentage that are.",
    "recall": "Of the frames of contact, the percentage that the run finds.",
    "boundary_ms": "The mean error of the starts and ends of the bouts that were found."
    " Splitting or merging bouts does not count here; Edit and F1 show that.",
}


def cells(scores: Scores) -> dict[str, float | None]:
    return {head: rounded(getattr(scores, name), n) for name, (head, n) in FIGURES.items()}


def rounded(value: float | None, digits: int) -> float | None:
    """The browser would round a half up, and so differ from the terminal."""
    return None if value is None else round(value, digits)


def show(rows: Sequence[dict[str, Any]]) -> None:
    """Rows with figures under their headings. Those that are numbers sort as numbers."""
    config = {
        heading: st.column_config.TextColumn(help=_HELP[name])
        if rows and isinstance(rows[0][heading], str)
        else st.column_config.NumberColumn(format=f"%.{digits}f", help=_HELP[name])
        for name, (heading, digits) in FIGURES.items()
    }
    longest = max((len(row.get("Run", "")) for row in rows), default=0)
    config["Run"] = st.column_config.TextColumn(width=min(7 * longest + 20, 300))
    height: Literal["content", "auto"] = "content" if len(rows) <= _MOST_UNSCROLLED else "auto"
    st.dataframe(
        rows, height=height, hide_index=True, column_config=config, placeholder="undefined"
    )


def leaderboard(board: Leaderboard, with_intervals: bool) -> None:
    """Kappa, by which the runs are ranked, always has its interval."""
    rows = [{"Run": title, **_row(one, with_intervals)} for title, one in board.lines.items()]
    if any(standing.training for standing in board.standings):
        for row, standing in zip(rows, board.lines.values(), strict=True):
            row["In training"] = standing.training
    show(rows)


def interval(estimate: Estimate, digits: int) -> str:
    """`0.81 (0.75 to 0.86)`"""
    value, low, high = (number(part, digits) for part in estimate)
    return value if estimate.low is None else f"{value} ({low} to {high})"


def can_resample(board: Leaderboard) -> bool:
    return len(board.videos) >= FEWEST_VIDEOS


def _row(standing: Standing, with_intervals: bool) -> dict[str, Any]:
    spelled = {head: interval(standing.estimates[name], n) for name, (head, n) in FIGURES.items()}
    if with_intervals:
        return spelled
    return {**cells(standing.scores), "Frame kappa": spelled["Frame kappa"]}
