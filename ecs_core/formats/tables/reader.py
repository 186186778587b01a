"""Telling from its rows which kind of table a file is."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ecs_core.formats import clock
from ecs_core.formats.document import Document, Medium, NotAnnotationsError, ReadOptions
from ecs_core.formats.tables import boris, elan_text, headed, predictions
from ecs_core.formats.tables.rows import Row, split

_LINES_ABOVE_HEADER = 200
_TIMED_LINES_ABOVE_HEADER = 5
_TOTALS = ("total", "totals", "grand total", "sum")


def parse(path: Path, text: str, options: ReadOptions) -> Document:
    rows, media = split(path, text)
    summed = len(rows) > 1 and _is_total(rows[-1]) and not any(map(_is_total, rows[:-1]))
    document = _with_media(_parse_table(path, rows[: len(rows) - summed], options), media, options)
    if not summed:
        return document
    note = f"Line {rows[-1].line} was taken for a row of totals, and left out."
    return replace(document, notes=(*document.notes, note))


def _is_total(row: Row) -> bool:
    return row.cells[0].casefold().rstrip(":") in _TOTALS


def _parse_table(path: Path, rows: Sequence[Row], options: ReadOptions) -> Document:
    if not rows:
        raise NotAnnotationsError(path, "it is empty")
    timed = 0
    for index, header in enumerate(rows[:_LINES_ABOVE_HEADER]):
        times = list(map(clock.is_time, header.cells))
        timed += sum(times) > 1
        if timed > _TIMED_LINES_ABOVE_HEADER or (any(times[:2]) and times[2:]):
            break
        # Joined exports repeat the header.
        body = (row for row in rows[index + 1 :] if row.cells != header.cells)
        if boris.is_header(header):
            return boris.parse(path, rows[:index], header, list(body))
        if headed.is_header(header):
            return headed.parse(path, header, list(body), options)
        if predictions.is_lone_header(header) and all(len(row.cells) < 3 for row in rows[-9:]):
            return predictions.parse(path, *predictions.numbered(path, header, list(body)), options)
        if predictions.is_header(header) and not any(times):
            return predictions.parse(path, header, list(body), options)
    return _parse_headless(path, rows, options)


def _parse_headless(path: Path, rows: Sequence[Row], options: ReadOptions) -> Document:
    data = (n for n, row in enumerate(rows) if row.cells[1:] and any(map(clock.is_time, row.cells)))
    first = next(data, 0)
    titles, rows = rows[:first], rows[first:]
    if titles and len(titles[-1].cells) >= max(len(rows[0].cells), 2):
        raise NotAnnotationsError(
            path,
            f"line {titles[-1].line} is neither an annotation nor a header that names"
            " start_ms and end_ms, or frame",
        )
    if header := predictions.implied_header(rows):
        document = predictions.parse(path, header, rows, options)
    else:
        document = elan_text.parse(path, rows, options)
    if not titles:
        return document
    title = f"What stands above line {rows[0].line} was taken for a title."
    return replace(document, notes=(title, *document.notes))


def _with_media(document: Document, media: tuple[Medium, ...], options: ReadOptions) -> Document:
    if not media:
        return document
    master_ms, notes = media[0].origin_ms, document.notes
    if options.offset_added:
        media = tuple(medium._replace(origin_ms=medium.origin_ms - master_ms) for medium in media)
    elif options.offset_added is None and master_ms:
        notes += (
            f"It does not say whether ELAN added the offset of {master_ms} ms to its times."
            " They were read as without it; otherwise pass --offset-added.",
        )
    return replace(document, media=media, notes=notes)
