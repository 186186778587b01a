from dataclasses import replace

import numpy as np
import pytest

from ecs_core.perception.tracking.gaze import estimate
from ecs_core.targets.geometry.cylinder import camera_angles_deg
from tests.support.looks import Look, perform

RESTING = np.array([[-0.9, -1.75], [0.9, -1.75]])


def angles(iris_mm, head_deg=(0, 0, 0)):
    track, _ = perform([Look(0.04)], origin_mm=(300, -150, 800))
    track = replace(track, iris_mm=(RESTING + iris_mm)[None], head_deg=np.array([head_deg], float))
    return camera_angles_deg(replace(track, gaze=estimate(track)))[0]


def test_the_iris_offset_is_the_sine_of_the_angle_from_the_camera():
    assert angles((0, 0)) == pytest.approx([0, 0], abs=1e-6)
    assert angles((6, 0)) == pytest.approx([30, 0])
    assert angles((0, -3)) == pytest.approx([0, -30])


def test_gaze_stays_on_the_camera_while_the_head_turns():
    assert angles((-6 * np.sin(np.radians(20)), 0), (20, 0, 0)) == pytest.approx([0, 0], abs=1e-6)


def test_a_tilted_head_tilts_the_eyes_travel():
    assert angles((6, 0), (0, 0, 90)) == pytest.approx([0, 30], abs=1e-6)


def test_in_profile_the_hidden_eye_is_ignored():
    assert angles([(1, 0), (-5, 4)], (55, 0, 0)) == pytest.approx(angles((1, 0), (55, 0, 0)))
