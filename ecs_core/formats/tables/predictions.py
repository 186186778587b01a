"""Another model's output: a table with a row per frame, and a label or a probability."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.document import (
    PREDICTION,
    Annotation,
    Document,
    NotAnnotationsError,
    ReadOptions,
    Tier,
    at,
)
from ecs_core.formats.tables.rows import Row
from ecs_core.labels import CONTACT, NOT_VISIBLE

AWAY = "away"
_FRAME = re.compile(r"(video )?frames?[ -]?(index|idx|id|number|num|no\.?|nr\.?|#)?")
_TIME = re.compile(r"(?:time|timestamp|t)[ (\[]*(s|sec|seconds|ms|msec)?[)\]]?")
_LABEL = re.compile(
    r"(is |pred |predicted )?(label|prediction|pred|class|(eye ?)?contact)( label)?"
)
_PROBABILITY = re.compile(
    r"((eye ?)?contact )?(p|prob|proba|probability|score)( (of )?(eye ?)?contact)?"
)
_WORDS = {
    **dict.fromkeys(("true", "yes", "contact", "eye contact"), CONTACT),
    **dict.fromkeys(("false", "no", "away", "no contact", "no eye contact", "non contact"), AWAY),
    **dict.fromkeys(("", "na", "nan", "n/a", "null", "no face", "not visible"), NOT_VISIBLE),
}


class _Sample(NamedTuple):
    position: int
    """A frame number, or a time in ms."""
    line: int
    value: str
    confidence: float | None


def is_header(row: Row) -> bool:
    return bool(_matching(row, _FRAME) or _matching(row, _TIME)) and len(row.cells) > 1


def is_lone_header(row: Row) -> bool:
    """A table may hold the answers alone, one a frame."""
    return len(row.cells) == 1 and bool(_matching(row, _LABEL) or _matching(row, _PROBABILITY))


def numbered(path: Path, header: Row, rows: Sequence[Row]) -> tuple[Row, list[Row]]:
    """Such a table with a column of frame numbers."""
    for before, row in pairwise(rows):
        if row.line > before.line + 1:
            raise EcsError(
                at(path, before.line + 1),
                "the line is blank, and could be a frame without an answer or none at all",
                "Remove it, or add a column 'frame'.",
            )
    body = [Row(row.line, [str(frame), *row.cells]) for frame, row in enumerate(rows)]
    return Row(header.line, ["frame", *header.cells]), body


def implied_header(rows: Sequence[Row]) -> Row | None:
    """Some detectors write `frame,score` rows with no header."""
    sample = rows[:50]
    scores = [clock.number(row.get(1)) for row in sample]
    fits = all(len(row.cells) == 2 and row.cells[0].isdigit() for row in sample)
    fits = fits and len(sample) > 2 and all(s is not None and 0 <= s <= 1 for s in scores)
    return Row(0, ["frame", "probability"]) if fits else None


def parse(path: Path, header: Row, rows: Sequence[Row], options: ReadOptions) -> Document:
    """A tier for each person. With frame numbers, the result is still `in_frames`."""
    frame = next(iter(_matching(header, _FRAME)), None)
    place = _matching(header, _TIME)[0] if frame is None else frame
    label, probability = _answer_columns(path, header, options)
    person = header.find("participant", "person", "person id", "subject", "face id", "track id")
    recording = header.find("recording", "video", "video name", "video id")
    in_ms = options.unit == "ms" or header.names()[place].rstrip(")]").endswith(("ms", "msec"))
    if frame is None and not (in_ms or options.unit):
        _check_seconds(path, header, rows, place)
    groups = defaultdict(list)
    for row in rows:
        cell = row.get(place)
        spelling: clock.Spelling = "ms" if in_ms else "clock" if ":" in cell else "s"
        position = clock.to_ms(cell, spelling) if frame is None else _frame_number(cell)
        if position is None or len(row.cells) > len(header.cells):
            raise EcsError(
                at(path, row.line),
                f"it is no row for one frame: column {place + 1} has {cell[:40]!r}, among"
                f" {len(row.cells)} cells for {len(header.cells)} columns",
                "Correct or remove the line; with decimal commas, separate cells by semicolons.",
            )
        sample = _Sample(position, row.line, *_answer(path, row, label, probability))
        groups[row.get(recording), row.get(person)].append(sample)
    first, notes = options.first_frame or 0, []
    lowest = min((min(samples)[0] for samples in groups.values()), default=0) if rows else 0
    if frame is not None and options.first_frame is None and lowest == 1:
        first = 1
        notes.append("Its frames were taken to count from 1; if from 0, pass --first-frame 0.")
    tiers = tuple(
        replace(_tier(path, samples, first, frame is not None), recording=name, participant=who)
        for (name, who), samples in groups.items()
    )
    return Document(path, tiers, notes=tuple(notes), in_frames=frame is not None)


def _matching(header: Row, name: re.Pattern[str]) -> list[int]:
    return [place for place, own in enumerate(header.names()) if name.fullmatch(own)]


def _answer_columns(path: Path, header: Row, options: ReadOptions) -> tuple[int, int | None]:
    """The column that gives the label, and one that adds a probability to it."""
    labels, chances = _matching(header, _LABEL), _matching(header, _PROBABILITY)
    columns = ", ".join(header.cells[:20])
    if options.column:
        chosen = header.find(*Row(0, [options.column]).names())
        if chosen is None:
            raise EcsError(path, f"it has no column {options.column!r}", f"Choose among {columns}.")
        return chosen, None
    if len(labels or chances) == 1:
        return (labels or chances)[0], chances[0] if labels and len(chances) == 1 else None
    if labels or chances:
        raise EcsError(
            at(path, header.line),
            f"several of its columns ({columns}) could say which frames are contact",
            "Name one with --column.",
        )
    raise NotAnnotationsError(
        path, f"no column is called label or probability; name one of {columns} with --column"
    )


def _check_seconds(path: Path, header: Row, rows: Sequence[Row], place: int) -> None:
    times = sorted({clock.to_ms(row.get(place), "s") or 0 for row in rows[:200]})
    steps = [after - before for before, after in pairwise(times)]
    named = _TIME.fullmatch(header.names()[place])
    if named and not named[1] and steps and median_low(steps) > 2000:
        raise EcsError(
            at(path, header.line),
            f"the column {header.cells[place]!r} could be in seconds or milliseconds",
            "Say which with --unit s or --unit ms.",
        )


def _frame_number(cell: str) -> int | None:
    value = int(cell) if cell.isdecimal() and len(cell) < 12 else clock.number(cell, whole=True)
    return None if value is None or value % 1 else int(value)


def _answer(path: Path, row: Row, label: int, probability: int | None) -> tuple[str, float | None]:
    cell = row.get(label)
    chance = _chance(path, row, label)
    if chance is None:
        value = _WORDS.get(cell.casefold().replace("_", " ").replace("-", " "), cell)
    else:
        value = CONTACT if chance >= 0.5 else AWAY
    chance = chance if probability is None else _chance(path, row, probability)
    return value, None if chance is None else max(chance, 1 - chance)


def _chance(path: Path, row: Row, place: int) -> float | None:
    cell = row.get(place)
    try:
        chance = float(cell.removesuffix("%").replace(",", ".")) / (100 if "%" in cell else 1)
    except ValueError:
        return None
    if chance < 0 or chance > 1:
        raise EcsError(
            at(path, row.line),
            f"{cell!r} in column {place + 1} is neither 0, 1 nor a probability",
            "Give classes names, or choose another column with --column.",
        )
    return chance if chance >= 0 else None  # NaN


def _tier(path: Path, samples: list[_Sample], first: int, in_frames: bool) -> Tier:
    """Each row lasts until the next. Where rows are missing, the model saw no face."""
    samples.sort()
    steps = [after.position - before.position for before, after in pairwise(samples)]
    if samples[0].position < first or 0 in steps:
        row = samples[steps.index(0) + 1] if 0 in steps else samples[0]
        raise EcsError(
            at(path, row.line),
            "its frame comes twice, or before the video's first",
            "Give each frame one row, with a column 'person' for several people.",
        )
    step = median_low(steps or [1])
    rows: list[Annotation] = []

    def extend(end: int, value: str, line: int) -> None:
        if rows and rows[-1].value == value:
            rows[-1] = Annotation(rows[-1].start_ms, end, value, line)
        elif end > 0:
            rows.append(Annotation(rows[-1].end_ms if rows else 0, end, value, line))

    extend(samples[0].position - first, NOT_VISIBLE, samples[0].line)
    for sample, gap in zip(samples, [*steps, step], strict=True):
        start, missing = sample.position - first, gap > (step if in_frames else 2.5 * step)
        extend(start + (step if missing else gap), sample.value, sample.line)
        if missing:
            extend(start + gap, NOT_VISIBLE, sample.line)
    confidence = [(s.position - first, s.confidence) for s in samples if s.confidence is not None]
    graded = any(chance < 1 for _, chance in confidence)
    return Tier(PREDICTION, tuple(rows), confidence=tuple(confidence) if graded else ())
