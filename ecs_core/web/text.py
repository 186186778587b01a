"""Keeping users' text as text, and writing times."""

import html
import re
from collections.abc import Sequence


def plain(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions, messages, headings."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).splitlines()))
    # Links and icons are recognised after escapes are read; a word joiner hides them.
    return re.sub(r"(www|\\:|\\@)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def plain_lines(lines: Sequence[object], most: int = 20) -> str:
    """`plain` for a message of many lines, of which only the first are shown."""
    more = [f"... and {len(lines) - most:,} more."] * (len(lines) > most)
    return "  \n".join([*map(plain, lines[:most]), *more])


def chart_text(text: object) -> str:
    """For Plotly, which reads a subset of HTML and `%{...}` templates."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


def clock(time_ms: float) -> str:
    """`1:05`, or `1:02:05` from an hour on."""
    minutes, seconds = divmod(round(time_ms / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
