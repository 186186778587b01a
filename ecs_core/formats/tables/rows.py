"""Delimited text as rows of cells, however it was saved."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import clock, limits
from ecs_core.formats.document import Medium, at
from ecs_core.formats.spreadsheet import unguard

_MEDIUM = re.compile(r'"*#(.+) -- offset: (-?[0-9]{1,12})"*[\t,;| ]*', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_SAMPLE_ROWS = 200


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped; the last is not empty."""

    def get(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def names(self) -> list[str]:
        """The cells as column names, to compare in any letter case and spacing."""
        return [" ".join(cell.casefold().replace("_", " ").split()) for cell in self.cells]

    def find(self, *names: str) -> int | None:
        """The column with the first of the names that this header has."""
        own = self.names()
        return next((own.index(name) for name in names if name in own), None)


def split(path: Path, text: str) -> tuple[list[Row], tuple[Medium, ...]]:
    """The rows that hold anything, and the media that ELAN may list above them."""
    limits.LINES.check(path, text.count("\n"))
    lines, media = list(io.StringIO(text)), []
    for index, line in enumerate(lines[:_SAMPLE_ROWS]):
        if len(line) < 5000 and (match := _MEDIUM.fullmatch(line.rstrip())):
            media.append(Medium(match[1], int(match[2])))
            lines[index] = "\n"
    sample = [line[:5000] for line in islice(filter(str.strip, lines), _SAMPLE_ROWS)]
    separator = max("\t;,|", key=lambda separator: _times_found(sample, separator))
    limits.CELLS.check(path, text.count(separator))
    limits.COLUMNS.check(path, max((line.count(separator) for line in lines), default=0))
    rows, guarded = [], "'" in text
    for number, raw in _records(path, lines, separator):
        cells = list(map(unguard, map(str.strip, raw)) if guarded else map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
    return rows, tuple(media)


def check_width(path: Path, header: Row, row: Row) -> None:
    if len(row.cells) > len(header.cells):
        raise EcsError(
            at(path, row.line),
            f"it has {len(row.cells)} cells, but the header names {len(header.cells)}",
            "Name every column, and quote cells that hold the separator.",
        )


def _times_found(lines: list[str], separator: str) -> tuple[int, int]:
    """In how many rows a separator sets a time apart, then in how many it occurs."""
    timed = [
        any(clock.is_time(cell.strip(' "\n')) for cell in line.split(separator))
        for line in lines
        if separator in line
    ]
    return sum(timed), len(timed)


def _records(path: Path, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    # ELAN does not quote between tabs, so there a quotation mark is usually part of the value.
    first_cells = [line.split("\t", 1)[0] for line in lines[:_SAMPLE_ROWS] if "\t" in line]
    if separator == "\t" and not all(_QUOTED.fullmatch(cell) for cell in first_cells):
        for number, line in enumerate(lines, 1):
            cells = line.rstrip("\n").split("\t")
            yield number, list(map(_unquote, cells)) if '"' in line else cells
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise EcsError(
            at(path, number),
            f"a cell's quotation marks do not pair up, or it is too long ({error})",
            'Correct the line; a quotation mark inside a quoted cell is written "".',
        ) from None


def _unquote(cell: str) -> str:
    """Undo only the quoting that a spreadsheet must have added."""
    inner = cell[1:-1]
    if _QUOTED.fullmatch(cell) and (not inner or '""' in inner or clock.is_time(inner)):
        return inner.replace('""', '"')
    return cell
