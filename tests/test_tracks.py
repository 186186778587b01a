from dataclasses import replace

import numpy as np

from ecs_core.tracks import Track, join
from ecs_core.workspace import derived, videos


def test_a_track_file_with_a_column_that_is_no_longer_measured_opens(analysed, tmp_path):
    track = Track.load(derived.tracklet_numbers(analysed, videos.every(analysed)[0], 0))
    np.savez(tmp_path / "old.npz", camera_motion=np.zeros((len(track), 3)), **vars(track))
    np.testing.assert_equal(vars(Track.load(tmp_path / "old.npz")), vars(track))


def test_joined_tracks_are_in_time_order_and_the_first_wins_an_overlap(analysed):
    track = Track.load(derived.tracklet_numbers(analysed, videos.every(analysed)[0], 0))
    early, late = track.take(slice(10)), track.take(slice(10, 20))
    other = replace(track, tracklet=track.tracklet + 1).take(slice(5, 15))
    assert join([early, late]).frame.tolist() == join([late, early]).frame.tolist() == [*range(20)]
    assert join([other, early]).tracklet.tolist() == [0] * 5 + [1] * 10
