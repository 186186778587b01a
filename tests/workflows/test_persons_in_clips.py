"""Real faces through the whole analysis, with and without InsightFace."""

import cv2
import pytest
from skimage import data

from benchmarks.persons import MONTAGES, cameras_of, montage
from ecs_core.errors import EcsError
from ecs_core.video.decode import frame_rgb, pictures
from ecs_core.video.encode import write_video
from ecs_core.video.probe import probe
from ecs_core.workflows.analyze import analyze
from ecs_core.workflows.persons.photos import pick_by_photos
from ecs_core.workspace import persons, runs


@pytest.fixture
def with_insightface(test_data, monkeypatch):
    pytest.importorskip("insightface")
    monkeypatch.setenv("ECS_INSIGHTFACE", str(test_data / "weights"))


@pytest.fixture(params=["plain", "insightface"])
def either_path(request, monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    if request.param == "insightface":
        request.getfixturevalue("with_insightface")


@pytest.fixture(scope="module")
def cutting(test_data, tmp_path_factory):
    path = tmp_path_factory.mktemp("montage") / "montage.mp4"
    return montage(path, test_data / "clips", MONTAGES["two studios"], shots=4)


@pytest.fixture(scope="module")
def three_people(test_data, tmp_path_factory):
    """The first five seconds."""
    path = tmp_path_factory.mktemp("cut") / "three_people.mp4"
    info = probe(test_data / "clips" / "three_people.avi")
    count = int(info.frames.frame_at(5000))
    write_video(
        path, (p.rgb() for p in pictures(info, 0, count)), info.frames.edges_us[: count + 1]
    )
    return path


def found_in(path, workspace):
    (video,) = analyze(path, workspace).videos
    return persons.of_video(workspace, video.id)


def test_three_people_are_three_persons(either_path, three_people, workspace):
    assert len(found_in(three_people, workspace)) == 3


def test_two_people_look_at_each_other(either_path, test_data, workspace):
    first, second = found_in(test_data / "clips" / "two_people_interview.mp4", workspace)
    for person, other in ((first, second), (second, first)):
        labels = runs.labels(workspace, runs.of_person(workspace, person.id)[0].id)
        (target,) = (t for t in labels.targets if t.person_id == other.id)
        assert any(row.value == target.id and row.end_ms > 6000 for row in labels.intervals)


def test_a_montage_gives_two_persons_never_mixed(either_path, cutting, workspace):
    cameras = [cameras_of(workspace, person.id) for person in found_in(cutting, workspace)]
    assert cameras in ([{0}, {1}], [{1}, {0}])


def test_a_photo_picks_its_person(with_insightface, cutting, test_data, workspace, tmp_path):
    found_in(cutting, workspace)
    photos = {
        "speaker": frame_rgb(probe(test_data / "clips" / "address_french.mp4"), 700),
        "stranger": data.astronaut(),
        "coffee": data.coffee(),
    }
    for name, photo in photos.items():
        cv2.imwrite(str(tmp_path / f"{name}.jpg"), photo[..., ::-1])

    (picked,) = pick_by_photos(workspace, "speaker", [tmp_path / "speaker.jpg"]).persons

    assert (picked.name, cameras_of(workspace, picked.id)) == ("speaker", {1})
    assert pick_by_photos(workspace, "stranger", [tmp_path / "stranger.jpg"]).persons == []
    with pytest.raises(EcsError, match="no face"):
        pick_by_photos(workspace, "coffee", [tmp_path / "coffee.jpg"])
