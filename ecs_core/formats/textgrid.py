"""Praat's TextGrids, long and short.

praatio writes them. Its reader drops minus signs, takes a cut-off file for a whole one and knows
no line numbers, so reading follows Praat's rule instead: only numbers and quoted text count.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import clock, limits
from ecs_core.formats.document import (
    Annotation,
    Document,
    NotAnnotationsError,
    Tier,
    at,
    distinct_names,
)

# The first line passes over comments and names such as `xmin =`.
_TOKEN = re.compile(
    r"""(?: [\s=]++ | ![^\n]* | \[(?:[^\]\n]{0,20}\])? | [^\s="\[0-9+.-][^\s="\[]*+ )*+
    (?: ( "(?:[^"]++|"")*+" | [0-9+.-][^\s="\[]*+ ) | " | \Z )""",
    re.VERBOSE,
)


class _Tokens:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.line = path, 1
        self._tokens = self._scan(text)

    def text(self) -> str:
        token = self._next()
        if not token.startswith('"'):
            raise self.fault(f"quoted text should stand where {token[:40]!r} does")
        return token[1:-1].replace('""', '"').strip()

    def time_ms(self) -> int:
        token = self._next()
        if (time_ms := clock.to_ms(token, "s")) is None:
            raise self.fault(f"a number should stand where {token[:40]!r} does")
        return time_ms

    def count(self) -> int:
        return self.time_ms() // 1000

    def finish(self) -> None:
        if next(self._tokens, None):
            raise self.fault("there are more items than the sizes say")

    def fault(self, cause: str) -> EcsError:
        return EcsError(at(self.path, self.line), cause, "Save it again in Praat, or use a backup.")

    def _next(self) -> str:
        if (token := next(self._tokens, None)) is None:
            raise self.fault("the TextGrid is cut short")
        return token

    def _scan(self, text: str) -> Iterator[str]:
        position = 0
        for match in _TOKEN.finditer(text):
            if token := match[1]:
                self.line += text.count("\n", position, position := match.start(1))
                yield token


def parse(path: Path, text: str) -> Document:
    limits.LINES.check(path, text.count("\n"))
    limits.CELLS.check(path, text.count('"'))
    tokens = _Tokens(path, text)
    tokens.text()
    if tokens.text().casefold() != "textgrid":
        raise NotAnnotationsError(path, "it is from Praat, but no TextGrid")
    tokens.time_ms(), tokens.time_ms()
    count = tokens.count()
    limits.TIERS.check(path, count)
    tiers = tuple(_tier(tokens) for _ in range(count))
    tokens.finish()
    return Document(path, tiers)


def render(document: Document) -> str:
    """Empty text is a gap in Praat, so an empty value is written as the tier's name."""
    from praatio.utilities.textgrid_io import getTextgridAsStr

    extent = {"xmin": 0, "xmax": max(document.end_ms, 1) / 1000}
    tiers = []
    for tier, name in zip(document.tiers, distinct_names(document.tiers), strict=True):
        rows = [
            (row[0] / 1000, row[1] / 1000, row.value.strip() or name) for row in tier.annotations
        ]
        intervals = [row for row in rows if row[0] < row[1]]
        points = [row[1:] for row in rows if row[0] == row[1]]
        if intervals or not points:
            tiers.append({"class": "IntervalTier", "name": name, "entries": intervals, **extent})
        if points:
            name = f"{name} (points)" if intervals else name
            tiers.append({"class": "TextTier", "name": name, "entries": points, **extent})
    return getTextgridAsStr({"tiers": tiers, **extent}, "long_textgrid", includeBlankSpaces=True)


def _tier(tokens: _Tokens) -> Tier:
    kind = tokens.text().casefold()
    if kind not in ("intervaltier", "texttier"):
        raise tokens.fault(f"a tier should begin where {kind[:40]!r} stands")
    name = tokens.text()
    tokens.time_ms(), tokens.time_ms()
    annotations = []
    for _ in range(tokens.count()):
        start, line = tokens.time_ms(), tokens.line
        end = tokens.time_ms() if kind == "intervaltier" else start
        if value := tokens.text():
            annotations.append(Annotation(start, end, value, line))
    return Tier(name, tuple(sorted(annotations)))
