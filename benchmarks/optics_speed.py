"""OPTICS beside scikit-learn's, on simulated gaze points: `python -m benchmarks.optics_speed`."""

import resource
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np
from sklearn.cluster import OPTICS

from benchmarks.simulator import FPS, simulate
from ecs_core.targets.geometry.cylinder import gaze_points
from ecs_core.targets.optics import first_clustering, optics
from ecs_core.tracks import Floats

Result = TypeVar("Result")
TWO_HOURS = 7200 * FPS


def _points(count: int, noise_deg: float) -> Floats:
    return gaze_points(simulate(1000, noise_deg=noise_deg, seconds=count / FPS).track)


def _timed(work: Callable[[], Result], repeats: int = 1) -> tuple[Result, float]:
    """The result and the median processor time; both implementations use one thread."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, float(np.median(seconds))


def main() -> None:
    first_clustering(_points(100, 1))
    print("| Points | Noise | max_eps | scikit-learn | Ours | Ratio | Same labels |")
    print("|---|---|---|---|---|---|---|")
    for count in (7500, 18_000):
        for noise_deg in (1, 3):
            points = _points(count, noise_deg)
            max_eps = first_clustering(points).max_eps
            peer = OPTICS(max_eps=max_eps, min_cluster_size=0.2)
            labels, theirs_s = _timed(partial(peer.fit_predict, points))
            found, ours_s = _timed(partial(optics, points, max_eps=max_eps), repeats=5)
            print(
                f"| {count:,} | {noise_deg}° | {max_eps:.0f} | {theirs_s:.2f} s | {ours_s:.3f} s"
                f" | {theirs_s / ours_s:.0f}× | {np.array_equal(labels, found.labels)} |"
            )

    print("\n| Two hours (180,000 points), rising max_eps | Time |\n|---|---|")
    rng = np.random.default_rng(0)
    for name, points in {
        "1° of noise": _points(TWO_HOURS, 1),
        "5° of noise": _points(TWO_HOURS, 5),
        "all within max_eps of each other": rng.normal(3000, 0.5, (TWO_HOURS, 2)),
        "rounded to 100 places": rng.integers(10, size=(TWO_HOURS, 2)).astype(float),
    }.items():
        print(f"| {name} | {_timed(partial(first_clustering, points))[1]:.1f} s |")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
