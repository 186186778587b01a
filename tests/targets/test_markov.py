from itertools import product

import numpy as np
import pytest

from ecs_core.targets.default.markov import Evidence, posterior


@pytest.mark.parametrize("count", [1, 2, 4, 7])
def test_the_posterior_is_the_sum_over_every_path(count):
    rng = np.random.default_rng(count)
    moved, stayed, transitions = (
        rng.random((count, 3, 3)),
        rng.random((count, 3)),
        rng.random((3, 3)),
    )
    saccades, each = moved * transitions, np.arange(count)
    steps = saccades + stayed[:, None] * np.eye(3)
    chances, counted = np.zeros((count, 3)), np.zeros((3, 3))
    for path in product(range(3), repeat=count + 1):
        taken = each, path[:-1], path[1:]
        weight = steps[taken].prod()
        chances[each, path[1:]] += weight
        np.add.at(counted, taken[1:], weight * saccades[taken] / steps[taken])
    found = posterior(Evidence(moved, stayed), transitions)
    assert found[0] == pytest.approx(chances / chances[0].sum())
    assert found[1] == pytest.approx(counted / chances[0].sum())
