"""A report's tables on the page."""

from typing import Any, NamedTuple

import streamlit as st

from ecs_core.workflows.reports.tables import Table


class Shown(NamedTuple):
    title: str
    about: str


_PAIRS = (
    "**mutual_gaze**: each looks at the other. **both_in_contact**: both have eye contact, with"
    " whomever. Shares are of the time in which both are visible."
)
_TARGETS = (
    "The **total** rows add up to the visible time. The **target** rows are parts of them, so"
    " choose one level before you sum or average."
)
TABLES = {
    "persons": Shown(
        "Per person",
        "One row a person. Shares are of visible time. In a video of two, **partner** is looking"
        " at the other and **mutual gaze** is both doing so.",
    ),
    "gaze": Shown("Per target", _TARGETS),
    "mutual_gaze": Shown("Mutual gaze", _PAIRS),
    "gaze_by_bin": Shown("By time bin", _TARGETS),
    "mutual_gaze_by_bin": Shown("Mutual, by bin", _PAIRS),
    "gaze_by_episode": Shown("By episode", _TARGETS),
    "mutual_gaze_by_episode": Shown("Mutual, by episode", _PAIRS),
}
_SHARES = {
    "contact_pct": "Contact",
    "partner_pct": "At the partner",
    "mutual_gaze_pct": "Mutual gaze",
    "share_pct": "Share of visible time",
}
_NUMBERS = {
    "visible_s": "Visible, s",
    "rate_per_min": "Per minute",
    "mean_s": "Mean, s",
    "contact_mean_s": "Mean bout, s",
    "median_s": "Median, s",
    "latency_s": "Latency, s",
    "bin_start_s": "From, s",
    "bin_end_s": "To, s",
    "duration_s": "Length, s",
}
_OF_PERSONS = (
    *("video", "person", "contact_pct", "contact_bouts", "contact_mean_s"),
    *("partner_pct", "mutual_gaze_pct", "duration_s", "visible_s", "source"),
)
_MOST_ROWS = 2000


def preview(name: str, table: Table) -> None:
    """The columns that fit a screen, leaving out those that are empty throughout."""
    rows = table.rows[:_MOST_ROWS]
    wanted = _OF_PERSONS if name == "persons" else table.columns
    cells = {
        key: [row[key] for row in rows] for key in wanted if key not in ("contact", "looking_s")
    }
    filled = {key: own for key, own in cells.items() if any(cell is not None for cell in own)}
    config = {key: _column(key) for key in filled}
    st.dataframe(filled, hide_index=True, column_config=config, placeholder="undefined")
    more = f" These are the first {_MOST_ROWS:,} rows." if len(table.rows) > _MOST_ROWS else ""
    st.caption(f"{TABLES[name].about}{more} The file has every row and more columns.")


def _column(key: str) -> Any:
    if key in _SHARES:
        return st.column_config.ProgressColumn(
            _SHARES[key], format="%.1f%%", min_value=0, max_value=100, color="green"
        )
    if key in _NUMBERS:
        return st.column_config.NumberColumn(_NUMBERS[key], format="%.2f")
    if key == "reviewed_pct":
        return st.column_config.NumberColumn("Reviewed", format="%.0f%%")
    return key.replace("_", " ").capitalize()
