"""OPTICS beside scikit-learn's, on simulated gaze points. Both use one thread."""

import os
import sys
import tempfile
from functools import partial

import numpy as np
from sklearn.cluster import OPTICS

from benchmarks.simulator import FPS, invented_sequences, simulate
from benchmarks.timing import header, row, run, timed
from ecs_core.targets.geometry.cylinder import gaze_points
from ecs_core.targets.optics import first_clustering, optics
from ecs_core.tracks import Floats

TWO_HOURS = 7200 * FPS
FIRST_CALL = """
import numpy as np
from ecs_core.targets.optics import first_clustering
first_clustering(np.random.default_rng(0).normal(0, 20, (500, 2)))
"""


def _points(count: int, noise_deg: float) -> Floats:
    talk = simulate(1000, noise_deg=noise_deg, seconds=count / FPS, sequences=invented_sequences(0))
    return gaze_points(talk.track)


def beside_scikit_learn() -> None:
    header("Points", "Noise", "max_eps", "scikit-learn", "Ours", "Ratio", "Same labels")
    for count, noise_deg in ((7500, 1), (7500, 3), (18_000, 3)):
        points = _points(count, noise_deg)
        max_eps = first_clustering(points).max_eps
        theirs = timed(partial(OPTICS(max_eps=max_eps, min_cluster_size=0.2).fit_predict, points))
        ours = timed(partial(optics, points, max_eps=max_eps), repeats=5)
        row(
            f"{count:,}",
            f"{noise_deg}°",
            f"{max_eps:.0f}",
            f"{theirs.cpu_s:.2f} s",
            f"{ours.cpu_s:.3f} s",
            f"{theirs.cpu_s / ours.cpu_s:.0f}×",
            np.array_equal(theirs.result, ours.result.labels),
        )


def two_hours() -> None:
    header("Two hours (180,000 points), rising max_eps", "Time")
    rng = np.random.default_rng(0)
    for name, points in {
        "1° of noise": _points(TWO_HOURS, 1),
        "5° of noise": _points(TWO_HOURS, 5),
        "all within max_eps of each other": rng.normal(3000, 0.5, (TWO_HOURS, 2)),
        "rounded to 100 places": rng.integers(10, size=(TWO_HOURS, 2)).astype(float),
    }.items():
        row(name, f"{timed(partial(first_clustering, points)).cpu_s:.1f} s")


def first_call() -> None:
    header("A new process that clusters 500 points", "Time")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        for name in ("after installing, so it compiles", "from then on"):
            row(name, f"{timed(partial(run, sys.executable, '-c', FIRST_CALL)).wall_s:.1f} s")


if __name__ == "__main__":
    beside_scikit_learn()
    two_hours()
    first_call()
