"""Times as tables spell them: hh:mm:ss.ms, seconds, milliseconds and SMPTE time codes."""

import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Literal

from ecs_core.formats.document import TimecodeRate

Spelling = Literal["clock", "s", "ms", "grouped ms", "timecode"]
"""In `grouped ms`, `1,234` and `1.234` are over a thousand."""

_NUMBER = re.compile(r"[-+]?(?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:[eE][-+]?0?\d)?", re.ASCII)
_GROUPED = re.compile(
    r"[1-9]\d{0,2}([ ,.'’\xa0\u202f])\d{3}(?:\1\d{3}){0,2}([.,]\d{1,9})?", re.ASCII
)
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):([0-5]\d)(?:[.,](\d{1,9}))?", re.ASCII)
_PLAIN = re.compile(r"(\d{1,12})(?:[.,](\d{0,20}))?", re.ASCII)
_TIMECODE = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d)[:;](\d\d)", re.ASCII)
FRAMES_A_SECOND: dict[TimecodeRate, int] = {"25": 25, "29.97": 30, "50": 50}


def is_time(cell: str) -> bool:
    return shape(cell) is not None


@lru_cache(maxsize=4096)
def shape(cell: str) -> Literal["clock", "timecode", "whole", "decimal"] | None:
    if ":" in cell:
        return (
            "clock" if _CLOCK.fullmatch(cell) else "timecode" if _TIMECODE.fullmatch(cell) else None
        )
    if _NUMBER.fullmatch(cell):
        return "whole" if cell.lstrip("+-").isdigit() else "decimal"
    if grouped := _GROUPED.fullmatch(cell):
        return "decimal" if grouped[2] else "whole"
    return None


def number(cell: str, *, whole: bool = False) -> Decimal | None:
    grouped = _GROUPED.fullmatch(cell)
    if _NUMBER.fullmatch(cell) and not (grouped and whole):
        return Decimal(cell.replace(",", "."))
    if not grouped or (grouped[2] or "").startswith(grouped[1]):
        return None
    return Decimal(cell.replace(grouped[1], "").replace(",", "."))


@lru_cache(maxsize=4096)
def to_ms(cell: str, spelling: Spelling, rate: TimecodeRate = "50") -> int | None:
    """Rounded half up; `None` if the cell is not spelled that way."""
    if spelling == "timecode":
        return _timecode_ms(cell, rate)
    if spelling == "clock":
        if not (match := _CLOCK.fullmatch(cell)):
            return None
        hours, minutes, seconds, fraction = match.groups("0")
        return (int(hours) * 60 + int(minutes)) * 60_000 + _thousandths(seconds, fraction)
    if plain := _PLAIN.fullmatch(cell):
        if spelling == "s":
            return _thousandths(*plain.groups(""))
        if plain[2] is None:
            return int(cell)
    value = number(cell, whole=spelling == "grouped ms")
    if value is None:
        return None
    return int((value * 1000 if spelling == "s" else value).to_integral_value(ROUND_HALF_UP))


def ms_spelling(cells: Iterable[str]) -> Spelling:
    """Whether a column of ms has separators between its thousands."""
    grouped = all((len(cell) < 4 and cell.isdigit()) or _GROUPED.fullmatch(cell) for cell in cells)
    return "grouped ms" if grouped else "ms"


def precision_ms(cell: str, spelling: Spelling) -> int:
    """How far the true time may be from the cell's. Spreadsheets cut clock times short."""
    if spelling == "clock":
        return 10 ** max(3 - len(cell.replace(",", ".").partition(".")[2]), 0)
    return {"timecode": 350, "s": 5}.get(spelling, 1)


def frame_of(timecode: str) -> int:
    return int(timecode[-2:])


def text(time_ms: int) -> str:
    """`00:01:05.360`"""
    minutes, ms = divmod(time_ms, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{ms // 1000:02}.{ms % 1000:03}"


def _timecode_ms(cell: str, rate: TimecodeRate) -> int | None:
    if not (match := _TIMECODE.fullmatch(cell)):
        return None
    hours, minutes, second, frame = map(int, match.groups())
    minutes += hours * 60
    if frame >= FRAMES_A_SECOND[rate]:
        return None
    frames = (minutes * 60 + second) * FRAMES_A_SECOND[rate] + frame
    if rate == "29.97":  # Drop-frame skips two numbers a minute, except in every tenth.
        return round((frames - 2 * (minutes - minutes // 10)) * 1001 / 30)
    return frames * 1000 // FRAMES_A_SECOND[rate]


def _thousandths(whole: str, fraction: str) -> int:
    return (int(whole + fraction[:4].ljust(4, "0")) + 5) // 10
