import pytest

from ecs_core import formats, metrics
from ecs_core.errors import EcsError
from ecs_core.labels import State
from ecs_core.workflows import sources
from ecs_core.workflows.analyze import analyze
from ecs_core.workflows.discover import label_video
from ecs_core.workspace import persons, runs, videos


def default_run(workspace, person):
    return sources.choose(workspace, person.id, run="default").run


def test_the_sample_gets_its_true_labels(analysed, sample_video):
    (person,) = persons.every(analysed)
    frames = videos.frame_table(analysed, person.video_id)
    labels = runs.labels(analysed, default_run(analysed, person).id)
    (truth,) = formats.read_labels(sample_video.with_suffix(".eaf"))
    scores = metrics.score(frames.states(truth.labels), frames.states(labels))
    assert scores.balanced_accuracy > 94
    assert scores.f1_50 > 85
    assert labels.targets[0].name == "camera"


def test_each_method_stores_a_run_of_its_name(analysed):
    (video,) = videos.every(analysed)
    (run,) = label_video(analysed.root, video.id, "paper")
    assert (run.name, run.settings["method"]) == ("paper", "paper")
    with pytest.raises(EcsError, match="none of that name"):
        label_video(analysed, video.id, "best")


def test_two_people_look_at_each_other(test_data, workspace):
    (video,) = analyze([test_data / "clips" / "two_people_interview.mp4"], workspace).videos
    pair, frames = persons.every(workspace), videos.frame_table(workspace, video.id)
    mutual = True
    for person, other in zip(pair, reversed(pair), strict=True):
        labels = runs.labels(workspace, default_run(workspace, person).id)
        (target,) = [target for target in labels.targets if target.person_id == other.id]
        assert (target.name, target.contact) == (other.name, True)
        mutual &= frames.values(labels) == target.id
    assert mutual.sum() >= 8
    assert 5000 < frames.midpoints_ms[mutual].min() < frames.midpoints_ms[mutual].max() < 7200


def test_reading_under_the_camera_is_doubtful(test_data, workspace):
    (video,) = analyze([test_data / "clips" / "reading_never_camera.mp4"], workspace).videos
    run = default_run(workspace, persons.every(workspace)[0])
    labels = runs.labels(workspace, run.id)
    contact = videos.frame_table(workspace, video.id).states(labels) == State.CONTACT
    assert "camera" not in [target.name for target in labels.targets]
    assert (runs.confidence(workspace, run.id)[contact] < 0.7).all()
