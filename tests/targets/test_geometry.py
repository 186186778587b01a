from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from benchmarks.simulator import invented_sequences, simulate
from ecs_core.targets.geometry import body, cylinder, regions
from ecs_core.targets.paper import six_point
from tests.support.looks import Look, direction, perform


def project(points_mm):
    return 640 * points_mm[..., :2] / points_mm[..., 2:] + [640, 360]


def talk(seed, **filming):
    return simulate(seed, noise_deg=1, sequences=invented_sequences(seed), **filming)


def degrees(track):
    return cylinder.to_degrees(cylinder.gaze_points(track))


@pytest.mark.parametrize(
    ("origin", "ray", "expected"),
    [
        ((0, -150, 0), (0, 0, -1), (np.pi * 1000, -150)),
        ((0, 0, 0), (1, 1, 0), (1.5 * np.pi * 1000, 1000)),
        ((0, 0, 0), (-1, 0, -1), (0.75 * np.pi * 1000, 0)),
        ((600, 0, 0), (0, -0.5, -1), ((np.pi + np.arcsin(0.6)) * 1000, -400)),
        ((0, 0, 0), (0, 1, 0), (np.nan, np.nan)),
        ((0, 0, -2000), (0, 0, -1), (np.nan, np.nan)),
    ],
)
def test_a_ray_meets_the_cylinder_ahead_of_it(origin, ray, expected):
    point = cylinder.intersect(np.array([origin], float), np.array([ray], float))
    np.testing.assert_allclose(point[0], expected, atol=1e-6)


def test_degrees_are_the_angles_of_the_ray():
    angles = np.array([[0, 0], [25, -10], [-70, 40.0]])
    points = cylinder.intersect(np.tile(body.FACE_MM, (3, 1)), direction(*angles.T))
    np.testing.assert_allclose(cylinder.to_degrees(points), angles, atol=1e-9)
    np.testing.assert_allclose(cylinder.to_mm(angles), points)


def test_the_camera_plane_shows_the_point_looked_at():
    track, _ = perform([Look(0.12)], origin_mm=(200, -100, 900))
    rays = np.array([[0, 0, 0], [-300, 120, 0], [0, 0, 2000]]) - track.origin_mm
    track = replace(track, gaze=rays / np.linalg.norm(rays, axis=1, keepdims=True))
    expected = [[0, 0], [-300, 120], [np.nan, np.nan]]
    np.testing.assert_allclose(cylinder.camera_plane_points(track), expected, atol=1e-9)
    np.testing.assert_allclose(cylinder.camera_angles_deg(track)[0], 0, atol=1e-9)
    np.testing.assert_allclose(cylinder.gaze_points(track)[0], cylinder.camera_points(track)[0])


@pytest.mark.parametrize("turn_deg", [(0, 0, 0), (30, 5, -4), (-40, -10, 8)])
def test_a_pose_and_a_ray_are_recovered_from_projected_points(turn_deg):
    turn, neck = Rotation.from_euler("YXZ", turn_deg, degrees=True), np.array([150, 60, 1600])
    rotation, translation = six_point.solve(
        project(turn.apply(six_point.MODEL_MM) + neck), (1280, 720)
    )
    np.testing.assert_allclose(rotation, turn.as_matrix(), atol=1e-4)
    np.testing.assert_allclose(translation, neck, atol=0.1)

    track, _ = perform([Look(0.04)], origin_mm=turn.apply(body.FACE_MM) + neck)
    track = replace(track, gaze=turn.apply(direction(20, -7))[None])
    points = cylinder.gaze_points(track, body.BodyFrame(rotation[None], translation[None]))
    np.testing.assert_allclose(cylinder.to_degrees(points), [[20, -7]], atol=0.01)


def test_the_six_point_fit_holds_within_a_shot_and_does_without_shoulders():
    track, _ = perform([Look(1)])
    neck = np.array([0, 180, 1000])
    track.shoulders_px[3] = project(six_point.MODEL_MM[2:4] + neck)
    track.shot[15:] = 1
    fitted = six_point.fit(track)
    np.testing.assert_allclose(fitted.translation_mm[:15], np.tile(neck, (15, 1)), atol=40)
    np.testing.assert_allclose(fitted.translation_mm[15:], np.tile(neck, (10, 1)))


def test_shoulders_add_no_noise_to_the_steady_frame():
    track = talk(0).track
    headless = replace(track, shoulders_px=track.shoulders_px * np.nan)
    np.testing.assert_array_equal(degrees(track), degrees(headless))


def test_a_pan_or_zoom_moves_no_gaze_point():
    still = talk(1).track
    assert np.abs(degrees(talk(1, pans=True).track) - degrees(still)).max() < 1.5
    zoomed = replace(still, origin_mm=still.origin_mm * np.linspace(1, 0.5, len(still))[:, None])
    np.testing.assert_allclose(degrees(zoomed), degrees(still), atol=1e-6)


def test_gaze_points_keep_their_place_across_cuts():
    raw, steadied = [], []
    for seed in range(6):
        cut, uncut = talk(seed, cuts=True).track, degrees(talk(seed).track)
        raw.append((cylinder.camera_angles_deg(cut) - uncut)[:, 0].std())
        steadied.append((degrees(cut) - uncut)[:, 0].std())
    assert np.mean(raw) > 8
    assert np.mean(steadied) < 2


def test_inside_follows_a_concave_outline():
    letter_l = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
    points = np.array([[0.5, 1.5], [1.5, 0.5], [1.5, 1.5], [-1, 0.5], [np.nan, 0.5]])
    assert regions.inside(points, letter_l).tolist() == [True, True, False, False, False]
    assert not regions.inside(points, ()).any()


def test_an_outline_holds_the_bulk_and_ignores_strays():
    points = np.vstack([np.random.default_rng(0).normal([3000, -200], 40, (500, 2)), [5000, 900]])
    within = regions.inside(points, regions.outline(points))
    assert within.mean() > 0.9
    assert not within[-1]
