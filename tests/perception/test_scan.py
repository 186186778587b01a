import cv2
import numpy as np
import pytest

from ecs_core.perception.tracking import face, scan, stitch, tracker
from ecs_core.perception.tracking.face_video import FACE_PX
from ecs_core.perception.tracking.scan import Part
from ecs_core.video.decode import frame_rgb
from ecs_core.video.encode import assemble
from ecs_core.video.picture import Square
from ecs_core.video.probe import probe
from tests.support.portraits import backdrop, film, place


@pytest.fixture
def follow(tmp_path):
    """Film `draw`, scan it in parts that begin at `starts`, and give its tracklets and cuts."""

    def run(draw, count, starts=(0,)):
        info = probe(film(tmp_path / "clip.mp4", draw, count))
        stops = [*starts[1:], count]
        parts = [Part(a, b, tmp_path / f"{a}-{b}") for a, b in zip(starts, stops, strict=True)]
        for part in parts:
            scan.scan(info, part, None, with_proxy=False)
        cuts = stitch.cuts(parts)
        found = list(stitch.tracklets(parts, cuts, info.frames))
        for number, (track, pieces) in enumerate(found):
            assemble(tmp_path / f"{number}.mp4", pieces, info.frames.edges_us[: len(track) + 1])
        return [track for track, _ in found], cuts

    return run


def spans(tracks):
    return [(int(track.frame[0]), int(track.frame[-1]) + 1) for track in tracks]


def eyes_px(track):
    return track.landmarks_px[:, :4].mean(axis=1)


def test_a_moving_tilted_face_is_measured_where_it_is(follow):
    (track,), _ = follow(lambda i: place(backdrop(), (200 + 6 * i, 120), roll_deg=15), 25)
    assert spans([track]) == [(0, 25)]
    assert track.visible.all()
    assert np.abs(eyes_px(track) - [(200 + 6 * i, 120) for i in range(25)]).max() < 5
    assert track.head_deg[:, 2] == pytest.approx(18, abs=3)  # the portrait itself leans by 3°
    assert np.abs(track.head_deg[:, :2]).max() < 15
    assert track.origin_mm[:, 2] == pytest.approx(320 * 90 / 60, rel=0.12)
    towards_camera = -track.origin_mm / np.linalg.norm(track.origin_mm, axis=1, keepdims=True)
    assert ((track.gaze * towards_camera).sum(axis=1) > np.cos(np.radians(20))).all()


def test_the_face_video_holds_the_eyes_still_across_parts(follow, tmp_path):
    (track,), _ = follow(lambda i: place(backdrop(), (200 + 3 * i, 120)), 36, starts=(0, 12, 24))
    video = probe(tmp_path / "0.mp4")
    assert (len(video.frames), video.width, video.height) == (36, FACE_PX, FACE_PX)
    for row in (0, 11, 12, 35):
        matrix = Square(*track.crop_px[row]).matrix(FACE_PX)
        assert matrix @ [FACE_PX / 2, FACE_PX * 0.445, 1] == pytest.approx(
            eyes_px(track)[row], abs=4
        )
        difference = frame_rgb(video, row).astype(int) - frame_rgb(video, 20)
        assert np.abs(difference[80:220, 80:210]).mean() < 16


@pytest.mark.parametrize("starts", [(0,), (0, 12)])
def test_a_cut_ends_the_tracklet_although_the_next_face_is_in_the_same_place(follow, starts):
    def draw(i):
        return place(backdrop(seed=i // 12), (320, 130), other=i >= 12)

    tracks, cuts = follow(draw, 24, starts)
    assert cuts.tolist() == [12]
    assert spans(tracks) == [(0, 12), (12, 24)]
    assert [set(track.shot) for track in tracks] == [{0}, {1}]


def test_a_dissolve_ends_the_tracklet(follow):
    first, second = (place(backdrop(seed=k), (320, 130), other=bool(k)) for k in range(2))

    def draw(i):
        share = float(np.clip((i - 10) / 15, 0, 1))
        return cv2.addWeighted(first, 1 - share, second, share, 0)

    tracks, cuts = follow(draw, 36)
    (cut,) = cuts
    assert 17 <= cut <= 26
    assert spans(tracks) == [(0, cut), (cut, 36)]


def test_a_change_of_exposure_is_no_cut(follow):
    scene = place(backdrop(), (320, 130))
    tracks, cuts = follow(lambda i: cv2.add(scene, (25 * (i >= 8),) * 3), 16)
    assert not len(cuts)
    assert spans(tracks) == [(0, 16)]


def small_face_except(hidden):
    return lambda i: backdrop() if i in hidden else place(backdrop(), (320, 130), scale=0.45)


def test_a_brief_loss_is_bridged_as_not_visible(follow, monkeypatch):
    monkeypatch.setattr("ecs_core.perception.tracking.cuts.is_cut", lambda *_: False)
    (track,), _ = follow(small_face_except(range(12, 20)), 36)
    assert spans([track]) == [(0, 36)]
    assert not track.visible[13:20].any()
    assert track.visible[:10].all()
    assert track.visible[24:].all()


def test_a_long_loss_ends_the_tracklet_where_the_face_was_last_seen(follow, monkeypatch):
    monkeypatch.setattr("ecs_core.perception.tracking.cuts.is_cut", lambda *_: False)
    tracks, _ = follow(small_face_except(range(12, 40)), 65)
    (_, end), (start, _) = spans(tracks)
    assert end == pytest.approx(11, abs=1)
    assert 40 <= start <= 47


@pytest.mark.parametrize(("step_px", "count"), [(6, 60), (1.5, 140)])
def test_people_who_cross_are_never_swapped(follow, step_px, count):
    def places(i):
        aside = step_px * (count / 2 - i)
        return (320 - aside, 130), (320 + aside, 135)

    def draw(i):
        behind, in_front = places(i)
        return place(place(backdrop(), behind, scale=0.8), in_front, scale=0.8, other=True)

    tracks, _ = follow(draw, count)
    owners = []
    for track in tracks:
        seen = track.take(track.visible)
        misses = np.abs(np.array([places(i) for i in seen.frame]) - eyes_px(seen)[:, None])
        worst_px = misses.max(axis=(0, 2))
        assert worst_px.min() < 20
        owners.append((int(worst_px.argmin()), int(track.frame[-1])))
    assert {(0, count - 1), (1, count - 1)} <= set(owners)


def test_people_who_sit_close_and_still_get_no_mesh_in_every_frame(follow, monkeypatch):
    meshes, measure = [], face.measure_mesh
    monkeypatch.setattr(face, "measure_mesh", lambda *what: meshes.append(0) or measure(*what))
    scene = place(place(backdrop(), (262, 130)), (378, 130), other=True)
    left, right = sorted(follow(lambda i: scene, 25)[0], key=lambda track: track.crop_px[0, 0])
    assert np.abs(eyes_px(left) - (262, 130)).max() < 5
    assert np.abs(eyes_px(right) - (378, 130)).max() < 5
    assert len(meshes) < 30  # of 50 faces


def test_a_small_face_in_a_wide_shot_is_found(follow):
    scene = place(backdrop((1920, 1080)), (1500, 300), scale=0.55)
    (track,), _ = follow(lambda i: scene, 10)
    assert eyes_px(track)[0] == pytest.approx((1500, 300), abs=4)


def test_of_a_crowd_the_largest_faces_are_followed(follow, monkeypatch):
    monkeypatch.setattr(tracker, "MAX_FACES", 2)
    scene = place(backdrop(), (320, 130), scale=1.3)
    for x, y in [(60, 60), (60, 240), (580, 60), (580, 240)]:
        scene = place(scene, (x, y), scale=0.5)
    tracks, _ = follow(lambda i: scene, 10)
    assert len(tracks) == 2
    assert min(abs(eyes_px(track)[0, 0] - 320) for track in tracks) < 5


def blurred(frame):
    return cv2.GaussianBlur(frame, (0, 0), 4)


def covered(frame, fingers=False):
    frame = cv2.rectangle(frame.copy(), (278, 112), (362, 146), (215, 175, 150), -1)
    for y in (120, 129, 138) if fingers else ():
        cv2.line(frame, (278, y), (362, y + 2), (130, 95, 80), 2)
    return frame


@pytest.mark.parametrize("spoil", [blurred, covered, lambda frame: covered(frame, fingers=True)])
def test_eyes_that_cannot_be_seen_are_not_visible(follow, spoil):
    scene = place(backdrop(), (320, 130))
    tracks, _ = follow(lambda i: spoil(scene) if 12 <= i < 21 else scene, 36)
    visible = {int(frame) for track in tracks for frame in track.frame[track.visible]}
    assert not visible & set(range(14, 19))
    assert visible >= {*range(9), *range(26, 36)}


def test_parts_begin_at_keyframes_and_cover_the_video(tmp_path):
    info = probe(film(tmp_path / "slow.mp4", lambda i: backdrop((64, 36)), 200, fps=5))
    parts = scan.plan(info, tmp_path)
    assert len(parts) == 5
    assert [part.start for part in parts[1:]] == [part.stop for part in parts[:-1]]
    assert (parts[0].start, parts[-1].stop) == (0, 200)
    assert {part.start for part in parts} <= set(info.keyframes)
