import numpy as np
import pytest

from ecs_core.errors import EcsError
from ecs_core.video.decode import pictures
from ecs_core.video.encode import write_video
from ecs_core.video.probe import probe
from ecs_core.video.seek import own_pictures


def test_each_frame_of_an_unevenly_timed_video_is_the_one_that_probing_gives(tmp_path):
    path, rng = tmp_path / "own.mp4", np.random.default_rng(0)
    edges_us = rng.integers(10_000, 90_000, 31).cumsum()
    write_video(path, (np.full((32, 32, 3), 8 * n, np.uint8) for n in range(30)), edges_us)
    probed = [picture.rgb() for picture in pictures(probe(path))]
    for start in range(29):
        found = [picture.rgb() for picture in own_pictures(path, start, 2)]
        assert np.array_equal(found, probed[start : start + 2])
    for start in (29, 30):
        with pytest.raises(EcsError, match="frames are missing"):
            own_pictures(path, start, 2)
