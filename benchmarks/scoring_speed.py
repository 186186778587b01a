"""Scoring against a plain-Python evaluator, and the light commands against `import torch`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import plain_evaluator
from benchmarks.timing import ECS, header, row, run, timed
from ecs_core import metrics
from tests.support import voxceleb

REPEATS = 5


def tracklets(data: Path) -> None:
    references = [reference for _, reference in voxceleb.references(data)]
    header(f"Scoring {len(references)} tracklets", "Ours", "Plain Python", "Ratio")
    for name, predict in voxceleb.PREDICTIONS.items():
        pairs = [(reference, predict(reference)) for reference in references]
        lists = [(reference.tolist(), prediction.tolist()) for reference, prediction in pairs]
        ours = timed(partial(_score, pairs), REPEATS)
        plain = timed(partial(plain_evaluator.evaluate, lists, short_end=True), REPEATS)
        assert all(np.isclose(ours.result[key], value) for key, value in plain.result.items())
        times = (f"{1000 * one.wall_s:.1f} ms" for one in (ours, plain))
        row(f"A {name} prediction", *times, f"{plain.wall_s / ours.wall_s:.0f}×")


def commands(data: Path) -> None:
    files = list(voxceleb.annotation_files(data).values())[:2]
    torch_s = timed(partial(run, sys.executable, "-c", "import torch"), REPEATS).wall_s
    header("Whole process", "Time", f"Of `import torch` ({torch_s:.2f} s); aim under 0.33")
    for name, arguments in (
        ("`ecs --help`", ["--help"]),
        ("`ecs evaluate` on two files", ["evaluate", *files]),
    ):
        wall_s = timed(partial(run, *ECS, *arguments), REPEATS).wall_s
        row(name, f"{wall_s:.2f} s", f"{wall_s / torch_s:.2f}")


def _score(pairs: list[Any]) -> dict[str, Any]:
    return metrics.count(pairs, "paper").scores().to_json()


if __name__ == "__main__":
    folder = Path(os.environ["ECS_TEST_DATA"])
    tracklets(folder)
    commands(folder)
