import numpy as np
import pytest

from benchmarks.simulator import annotated_sequences, invented_sequences, simulate
from ecs_core.labels.frames import segments

SEQUENCES = invented_sequences(0)


def test_a_seed_fixes_the_behaviour_at_any_noise_and_camera_work():
    plain = simulate(1, noise_deg=1, sequences=SEQUENCES)
    busy = simulate(1, noise_deg=5, pans=True, cuts=True, sequences=SEQUENCES)
    assert plain.truth == busy.truth != simulate(2, sequences=SEQUENCES).truth
    assert plain.track.shot.max() == 0 < busy.track.shot.max()
    assert 30 <= (~plain.blink[:-1] & plain.blink[1:]).sum() <= 50


def test_without_noise_the_rays_turn_as_the_true_gaze_does():
    talk = simulate(3, noise_deg=0, sequences=SEQUENCES)
    yaw, pitch = np.radians(talk.true_deg[~talk.blink]).T
    true = np.c_[np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)]
    rays = talk.track.gaze[~talk.blink]
    assert rays @ rays[0] == pytest.approx(true @ true[0])
    assert np.corrcoef(rays[:, 0], true[:, 0])[0, 1] > 0.9
    assert np.corrcoef(rays[:, 1], true[:, 1])[0, 1] > 0.9


def test_a_pan_moves_the_face_in_the_frame_at_the_same_distance():
    still, panned = (simulate(4, pans=pans, sequences=SEQUENCES).track for pans in (False, True))
    moved = (panned.crop_px - still.crop_px)[:, :2]
    assert np.ptp(moved[:, 0]) > 100
    distances_mm = [np.linalg.norm(track.origin_mm, axis=1) for track in (still, panned)]
    assert distances_mm[1] == pytest.approx(distances_mm[0])


def test_the_annotated_sequences_have_the_published_share_of_contact(test_data):
    contact = np.concatenate(annotated_sequences(test_data / "voxceleb_ecs"))
    starts, ends = segments(contact)
    assert contact.mean() == pytest.approx(0.48, abs=0.02)
    assert np.median((ends - starts)[contact[starts]]) == pytest.approx(25, abs=4)
