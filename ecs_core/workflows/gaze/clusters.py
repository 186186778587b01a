"""OPTICS on a person's gaze points, to look at. Importing it loads scikit-learn and numba."""

from functools import lru_cache

import numpy as np

from ecs_core.targets.optics import LARGEST_MAX_EPS, Clustering, optics
from ecs_core.tracks import Ints
from ecs_core.workflows.gaze.view import View, thin

_MOST_CLUSTERED = 8000
"""More points than this are thinned, so that new settings show at once."""


@lru_cache(maxsize=8)
def cluster(
    view: View, max_eps: float, min_samples: int, xi: float, min_cluster_size: float
) -> tuple[Ints, Clustering]:
    """The indices of the points that OPTICS saw, and its clusters.

    `max_eps` doubles until there is one: the paper's steps of 1 can take too long to wait for.
    """
    chosen = thin(np.arange(len(view.frame)), _MOST_CLUSTERED)
    while True:
        found = optics(
            view.cylinder_mm[chosen],
            max_eps=max_eps,
            min_samples=min_samples,
            xi=xi,
            min_cluster_size=min_cluster_size,
        )
        if found.labels.max() >= 0 or max_eps >= LARGEST_MAX_EPS:
            return chosen, found
        max_eps = min(2 * max_eps, LARGEST_MAX_EPS)
