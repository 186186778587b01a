import numpy as np

from ecs_core.models.learning import scoring
from ecs_core.models.learning.examples import Example, excerpts


def test_a_short_reviewed_stretch_of_a_long_video_is_scored_whole():
    frames = np.arange(10_000)
    classes, reviewed = frames % 2, (frames >= 100) & (frames < 160)
    example = Example("video", np.zeros((len(frames), 1)), classes, reviewed, classes)
    scored = excerpts(scoring.counted([example]), 300, longest=75)
    assert sum((piece.classes >= 0).sum() for piece in scored) == 60
    assert scoring.baselines(scored)[0].against == "reviewed labels"
