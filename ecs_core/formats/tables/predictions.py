"""Another model's output: a table with a row per frame, and a label or a probability."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import clock, words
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
from ecs_core.formats.words import AWAY
from ecs_core.labels import CONTACT, NOT_VISIBLE

_FRAME = re.compile(r"(video )?frames?[ -]?(index|idx|id|number|num|no\.?|nr\.?|#)?")
_TIME = re.compile(r"(?:time|timestamp|t)[ (\[]*(s|sec|seconds|ms|msec)?[)\]]?")
_LABEL = re.compile(
    r"(is |pred |predicted )?(label|prediction|pred|class|(eye ?)?contact)( label)?"
)
_PROBABILITY = re.compile(
    r"((eye ?)?contact )?(p|prob|proba|probability|score)( (of )?(eye ?)?contact)?"
)


class _Samples(NamedTuple):
    """One person's rows, as a list for each field."""

    positions: list[int]
    """Frame numbers, or times in ms."""
    lines: list[int]
    values: list[str]
    confidences: list[float | None]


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
    in_frames = bool(_matching(header, _FRAME))
    answer_columns = _answer_columns(path, header, options)
    positions = _positions(path, header, rows, options)
    every = _Samples(positions, [row.line for row in rows], *_answers(path, rows, *answer_columns))
    person = header.find("participant", "person", "person id", "subject", "face id", "track id")
    recording = header.find("recording", "video", "video name", "video id")
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        groups[row.get(recording), row.get(person)].append(index)
    first, notes = options.first_frame or 0, []
    if in_frames and options.first_frame is None and min(positions, default=0) == 1:
        first = 1
        notes.append("Its frames were taken to count from 1; if from 0, pass --first-frame 0.")
    tiers = []
    for (name, who), indices in groups.items():
        indices.sort(key=positions.__getitem__)
        samples = _Samples._make([field[index] for index in indices] for field in every)
        tier = _tier(path, samples, first, in_frames)
        tiers.append(replace(tier, recording=name, participant=who))
    return Document(path, tuple(tiers), notes=tuple(notes), in_frames=in_frames)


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
        path,
        "no column is called label or probability",
        f"If it holds a model's predictions, name one of {columns} with --column.",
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


def _positions(path: Path, header: Row, rows: Sequence[Row], options: ReadOptions) -> list[int]:
    frame_places = _matching(header, _FRAME)
    place = (frame_places or _matching(header, _TIME))[0]
    in_ms = options.unit == "ms" or header.names()[place].rstrip(")]").endswith(("ms", "msec"))
    if not (frame_places or in_ms or options.unit):
        _check_seconds(path, header, rows, place)
    positions = []
    for row in rows:
        cell = row.get(place)
        spelling: clock.Spelling = "ms" if in_ms else "clock" if ":" in cell else "s"
        position = _frame_number(cell) if frame_places else clock.to_ms(cell, spelling)
        if position is None or len(row.cells) > len(header.cells):
            raise EcsError(
                at(path, row.line),
                f"it is no row for one frame: column {place + 1} has {cell[:40]!r}, among"
                f" {len(row.cells)} cells for {len(header.cells)} columns",
                "Correct or remove the line; with decimal commas, separate cells by semicolons.",
            )
        positions.append(position)
    return positions


def _frame_number(cell: str) -> int | None:
    if cell.isdecimal() and len(cell) < 12:
        return int(cell)
    value = clock.number(cell, whole=True)
    return None if value is None or value % 1 else int(value)


def _answers(
    path: Path, rows: Sequence[Row], label: int, probability: int | None
) -> tuple[list[str], list[float | None]]:
    """Each row's value, and how likely that is right."""
    chances = [_chance(path, row, label) for row in rows]
    values = [
        _class(row.get(label)) if chance is None else CONTACT if chance >= 0.5 else AWAY
        for row, chance in zip(rows, chances, strict=True)
    ]
    if probability is not None:
        chances = [_chance(path, row, probability) for row in rows]
    return values, [chance if chance is None or chance >= 0.5 else 1 - chance for chance in chances]


@lru_cache(maxsize=256)
def _class(cell: str) -> str:
    return words.answer(cell) or cell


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


def _tier(path: Path, samples: _Samples, first: int, in_frames: bool) -> Tier:
    """Each row lasts until the next. Where rows are missing, the model saw no face."""
    starts = [position - first for position in samples.positions]
    gaps = [after - before for before, after in pairwise(starts)]
    if starts[0] < 0 or 0 in gaps:
        raise EcsError(
            at(path, samples.lines[gaps.index(0) + 1 if 0 in gaps else 0]),
            "its frame comes twice, or before the video's first",
            "Give each frame one row, with a column 'person' for several people.",
        )
    step = median_low(gaps or [1])
    longest = step if in_frames else 2.5 * step
    ends = [(starts[0], NOT_VISIBLE, samples.lines[0])] if starts[0] else []
    for start, gap, value, line in zip(
        starts, [*gaps, step], samples.values, samples.lines, strict=True
    ):
        if gap > longest:
            ends += [(start + step, value, line), (start + gap, NOT_VISIBLE, line)]
        else:
            ends.append((start + gap, value, line))
    rows: list[Annotation] = []
    for value, alike in groupby(ends, itemgetter(1)):
        *_, (end, _, line) = alike
        rows.append(Annotation(rows[-1].end_ms if rows else 0, end, value, line))
    rated = [(t, sure) for t, sure in zip(starts, samples.confidences, strict=True) if sure]
    graded = any(sure < 1 for _, sure in rated)
    return Tier(PREDICTION, tuple(rows), confidence=tuple(rated) if graded else ())
