import numpy as np

from ecs_core.tracks import Track
from ecs_core.workspace import derived, videos


def test_a_track_file_with_a_column_that_is_no_longer_measured_opens(analysed, tmp_path):
    track = Track.load(derived.tracklet_numbers(analysed, videos.every(analysed)[0], 0))
    np.savez(tmp_path / "old.npz", camera_motion=np.zeros((len(track), 3)), **vars(track))
    np.testing.assert_equal(vars(Track.load(tmp_path / "old.npz")), vars(track))
