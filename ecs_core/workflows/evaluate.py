"""Scoring annotation files against each other, with no workspace."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ecs_core import formats
from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.formats import NotAnnotationsError, ReadOptions, TierMap, limits
from ecs_core.formats.tracklet_list import read_tracklet_list
from ecs_core.metrics import Convention, Scores, count
from ecs_core.metrics.counting import baseline, count_constants
from ecs_core.progress import Progress, silent
from ecs_core.workflows.comparison.file_pairs import Reading, file_pairs
from ecs_core.workflows.comparison.matching import match_files
from ecs_core.workflows.wording import score_table

MOST_FPS = 1000
"""Times are whole milliseconds."""


@dataclass(frozen=True)
class Evaluation:
    """The scores of a prediction, beside those of a constant answer."""

    scores: Scores
    baseline_name: str
    baseline: Scores
    sequences: int
    notes: list[str]
    failures: list[EcsError]
    """The reference files that could not be scored."""

    def to_text(self) -> str:
        table = score_table({"prediction": self.scores}, self.baseline_name, self.baseline)
        return "\n".join([table, *self.notes])

    def to_json(self) -> dict[str, Any]:
        return {
            **self.scores.to_json(),
            "sequences": self.sequences,
            "baseline": {"name": self.baseline_name, **self.baseline.to_json()},
            "notes": self.notes,
            "failures": list(map(str, self.failures)),
        }


def evaluate(
    reference: PathLike,
    prediction: PathLike,
    *,
    fps: float = 25,
    duration_s: float | None = None,
    convention: Convention = "default",
    tracklets: PathLike | None = None,
    options: ReadOptions = ReadOptions(),
    mapping: TierMap = TierMap(),
    progress: Progress = silent,
) -> Evaluation:
    """Score two files, or the files of two folders matched by name.

    A recording lasts `duration_s`, or else until the later file ends. `tracklets` is a list in
    Wu and Sugano's form; then only those stretches are scored, each as a sequence of its own.
    """
    if not 1 <= fps <= MOST_FPS:
        raise EcsError(f"--fps {fps}", f"it is not between 1 and {MOST_FPS}", "Give the video's.")
    if duration_s is not None and not 0 < duration_s <= limits.HOURS.most * 3600:
        raise EcsError(
            f"--duration {duration_s}", "that is no video's length", "Give it in seconds."
        )
    duration_ms = None if duration_s is None else math.ceil(round(duration_s * 1000, 6))
    if mapping.reviewed == "auto" and (duration_s or tracklets or convention == "paper"):
        mapping = replace(mapping, reviewed="all")
    reading = Reading(fps, duration_ms, convention, options, mapping)
    stretches = _read_tracklets(Path(tracklets)) if tracklets else None
    files = match_files(Path(reference).expanduser(), Path(prediction).expanduser())
    if stretches is not None:
        files = [match for match in files if match.name in stretches]
        if absent := sorted(stretches.keys() - {match.name for match in files}):
            reading.notes.append(f"Listed, but without a reference: {', '.join(absent)}.")
    pairs, failures = [], []
    for done, match in enumerate(files):
        progress(done / len(files), match.name)
        try:
            pairs += file_pairs(match, reading, stretches[match.name] if stretches else [])
        except (EcsError, OSError) as error:
            if match.predictions or not isinstance(error, NotAnnotationsError):
                failures.append(explain(error))
    reading.notes.extend(formats.check_patterns(mapping, reading.documents))
    if failures and not pairs:
        raise failures[0]
    if not pairs:
        raise EcsError(reference, "it holds no annotation file to score", "Check the path.")
    counts, constants = count(pairs, convention), count_constants(pairs, convention)
    trivial = baseline(constants)
    notes = list(dict.fromkeys(reading.notes))
    return Evaluation(
        counts.scores(), trivial, constants[trivial].scores(), len(pairs), notes, failures
    )


def _read_tracklets(path: Path) -> dict[str, list[slice]]:
    found = defaultdict(list)
    for row in read_tracklet_list(path):
        found[row.video].append(slice(row.start_frame, row.end_frame))
    return dict(found)
