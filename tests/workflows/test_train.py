from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from ecs_core.errors import CancelledError, EcsError
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN, Interval, Labels, Span, State, Target
from ecs_core.models.fsfnet.insight import Insight
from ecs_core.models.fsfnet.network import FSFNet
from ecs_core.models.learning.examples import store
from ecs_core.workflows import models
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.predict import predict
from ecs_core.workflows.train import train
from ecs_core.workflows.training import dataset, inputs, teaching
from ecs_core.workspace import codings, derived, persons, runs, videos
from tests.support.casts import Part, cast, clip
from tests.support.learning import TINY_MSTCN, example, stop_after, tiny_fsfnet


@pytest.fixture
def who(analysed):
    return inputs.subject(analysed, persons.every(analysed)[0])


def classes(workspace, who, teacher, count=2):
    stretches = inputs.read(workspace, who, "landmarks", 25).stretches
    coded = teaching.human_labels(workspace, who.person)
    (found,) = teaching.examples(who, stretches, teacher, coded, count)
    return found


def test_only_reviewed_stretches_override_the_teacher(analysed, who):
    #  teacher   contact ----------------------------
    #  coding    .....  uncertain  .....  .....
    #  reviewed  [--------------]
    teacher = Labels((Interval(0, 4000, CONTACT),))
    coded = Labels((Interval(1000, 2000, UNCERTAIN),), reviewed=(Span(0, 2000),))
    codings.start(analysed, who.person.id, "ann", coded, origin="nothing")
    found = classes(analysed, who, teacher)
    assert found.classes[[10, 35, 60]].tolist() == [0, -1, 1]
    assert found.reviewed[[10, 35, 60]].tolist() == [True, True, False]


def test_four_classes_follow_the_targets_directions(analysed, who):
    yaw = np.radians(np.select([who.track.frame < 25, who.track.frame < 50], [40, -40], 0))
    gaze = np.column_stack([np.sin(yaw), 0 * yaw, -np.cos(yaw)])
    who = replace(who, track=replace(who.track, gaze=gaze))
    values = enumerate(["t1", "t2", CONTACT, "t3"])
    teacher = Labels(
        tuple(Interval(1000 * n, 1000 * n + 1000, value) for n, value in values),
        (Target("t1", "a"), Target("t2", "b"), Target("t3", "notes", contact=False)),
    )
    assert classes(analysed, who, teacher, 4).classes[[10, 35, 60, 85]].tolist() == [1, 3, 2, 0]


def test_predictions_become_a_run_that_says_what_the_model_saw(analysed, who):
    card = train(analysed, "svm", "mine", teacher="default")
    (run,) = predict(analysed, "mine").runs
    assert (run.name, run.settings["seen_in_training"]) == ("mine", "video")
    assert predict(analysed, "mine").runs == [run]
    taught = teaching.teacher_labels(analysed, who, "default")
    agree = who.frames.states(runs.labels(analysed, run.id)) == who.frames.states(taught)
    assert agree.mean() > 0.9

    codings.start(analysed, who.person.id, "ann", taught, origin="run default")
    assert train(analysed, "svm", "unreviewed", teacher="default").seen == card.seen
    checked = replace(taught, reviewed=(Span(0, 5000),))
    codings.start(analysed, who.person.id, "bob", checked, origin="run default")
    train(analysed, "svm", "reviewed", teacher="default")
    assert predict(analysed, "reviewed").runs[0].settings["seen_in_training"] == "labels"

    weights = models.load(analysed, "mine")[1]
    models.save(analysed, replace(card, name="elsewhere", seen={"other digest": "labels"}), weights)
    assert predict(analysed, "elsewhere").runs[0].settings["seen_in_training"] == "no"


def test_frames_without_a_judgeable_face_are_not_visible(analysed, who):
    train(analysed, "svm", "mine", teacher="default", per_video=True)
    track = replace(who.track, quality=np.where(who.track.frame < 25, 0.0, 1.0))
    track.take(slice(400)).save(derived.tracklet_numbers(analysed, who.video, track.tracklet[0]))
    (run,) = predict(analysed, "mine").runs
    hidden = [i.span for i in runs.labels(analysed, run.id).intervals if i.value == NOT_VISIBLE]
    assert hidden == [(0, 1000), (16_000, who.frames.duration_ms)]


def test_a_model_resamples_to_its_own_frame_rate(analysed, who):
    card = train(analysed, "svm", "mine", teacher="default")
    models.save(analysed, replace(card, name="slow", fps=10), models.load(analysed, "mine")[1])
    usual, slow = (
        who.frames.states(runs.labels(analysed, predict(analysed, name).runs[0].id))
        for name in ("mine", "slow")
    )
    assert 0.9 < (usual == slow).mean() < 1


def test_a_model_refuses_features_it_was_not_trained_on(analysed, who, monkeypatch):
    with pytest.raises(EcsError, match="the gaze network's features are needed"):
        train(analysed, "svm", "mine", features="network", teacher="default")
    found = ["one", who.track.gaze.astype(np.float16)]
    monkeypatch.setattr("ecs_core.workspace.network_gaze.load", lambda *_: found)
    train(analysed, "svm", "mine", features="network", teacher="default")
    found[0] = "another"
    (failure,) = predict(analysed, "mine").failures
    assert "from another, and mine was trained on one" in str(failure)


def test_no_share_counts_as_done_before_the_first_step(analysed):
    """Or the time left would be judged from loading and compiling."""
    reports = []
    train(analysed, "mstcn", "mine", **TINY_MSTCN, progress=lambda *report: reports.append(report))
    first_step = next(n for n, (_, doing) in enumerate(reports) if "epoch" in doing)
    assert {share for share, _ in reports[: first_step + 1]} == {0}


def test_a_cancelled_training_resumes_on_its_own_labels_to_the_same_model(analysed, who):
    whole = train(analysed, "mstcn", "whole", **TINY_MSTCN)
    with pytest.raises(CancelledError):
        train(analysed, "mstcn", "parts", **TINY_MSTCN, progress=stop_after(3))
    codings.start(analysed, who.person.id, "ann", Labels(reviewed=(Span(0, 3000),)), origin="")
    with pytest.raises(EcsError, match="unfinished training with other settings"):
        train(analysed, "mstcn", "parts", **TINY_MSTCN, seed=1)
    (asked,) = models.unfinished_requests(analysed)
    assert train(analysed, **asked).checksum == whole.checksum
    assert models.unfinished_requests(analysed) == []
    with pytest.raises(EcsError, match="a model of this name exists"):
        train(analysed, **asked)


@pytest.mark.parametrize(
    "device",
    [
        "cpu",
        pytest.param(
            "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
        ),
    ],
)
def test_fsfnet_trains_on_face_videos_and_labels_them(analysed, who, tmp_path, device):
    train(analysed, "fsfnet", "mine", device=device, **tiny_fsfnet(tmp_path))
    insight = Insight.load(models.insight_file(analysed, "mine"))
    assert insight.confusion.sum(axis=1).all()
    assert insight.points.shape == (len(insight.point_classes), 2)
    assert [(insight.survived[0] > n).sum() for n in range(4)] == [42, 26, 16, 10]
    (run,) = predict(analysed, "mine", device=device).runs
    assert who.frames.states(runs.labels(analysed, run.id)).max() <= State.CONTACT
    assert run.settings["smooth"]


def test_fsfnet_learns_from_a_csv_and_resumes_to_the_same_model(workspace, tmp_path, monkeypatch):
    rows = []
    for number in range(20):
        Image.new("RGB", (60, 60), (10 * number, 0, 0)).save(tmp_path / f"{number}.png")
        rows.append(f"{number}.png,{['none', 'left'][number % 2]},video {number // 4}")
    (tmp_path / "faces.csv").write_text("\n".join(rows))
    forward = FSFNet.forward

    def scarce(self, tokens):
        if len(tokens) > 2:
            raise torch.OutOfMemoryError
        return forward(self, tokens)

    settings = tiny_fsfnet(tmp_path) | {"images": tmp_path / "faces.csv", "frozen": False}
    whole = train(workspace, "fsfnet", "whole", device="cpu", **settings)
    assert (whole.settings["classes"], whole.seen, whole.scores[-1].seen) == (4, None, "no")
    with pytest.raises(CancelledError):
        train(workspace, "fsfnet", "parts", device="cpu", **settings, progress=stop_after(3))
    assert train(workspace, "fsfnet", "parts", device="cpu", **settings).checksum == whole.checksum
    monkeypatch.setattr(FSFNet, "forward", scarce)
    assert len(train(workspace, "fsfnet", "scarce", device="cpu", **settings).curve) == 2


@pytest.fixture
def added(analysed, tmp_path, monkeypatch):
    """Two more videos, with a run named `half`."""
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    added = add_videos([clip(tmp_path / f"{n}.mp4", n, 200) for n in range(2)], analysed).videos
    for video in added:
        (person,) = cast(analysed, video, Part("a", 0, 200))
        runs.add(analysed, person.id, "half", Labels((Interval(0, 4000, CONTACT),)), None, {})
    return added


def test_held_out_labels_reach_no_model_unless_its_notes_say_so(analysed, added):
    asked = {"teacher": "half", "test_on": ["1.mp4"]}
    kinds = {"svm": asked, "mstcn": asked | TINY_MSTCN}
    before = [train(analysed, kind, kind, **own).checksum for kind, own in kinds.items()]
    (person,) = persons.of_video(analysed, added[1].id)
    coded = Labels((Interval(3900, 7000, CONTACT),), reviewed=(Span(0, 7000),))
    codings.start(analysed, person.id, "ann", coded, origin="nothing")
    after = [train(analysed, kind, kind, overwrite=True, **own) for kind, own in kinds.items()]
    assert [card.checksum for card in after] == before
    assert "no fair test" not in models.score_notes(analysed, after[0])

    train(analysed, "svm", "knowing", teacher="half")
    for run in predict(analysed, "knowing").runs:  # The fixture's faces give nothing to learn.
        labels = Labels((Interval(0, 4000, CONTACT),))
        runs.add(analysed, run.person_id, "knowing", labels, None, run.settings)
    pupil = train(analysed, "svm", "pupil", **asked | {"teacher": "knowing"})
    assert pupil.seen[added[1].digest] == "labels"
    assert "no fair test" in models.score_notes(analysed, pupil)


def test_the_user_names_the_videos_to_test_on(analysed, added):
    card = train(analysed, "svm", "mine", teacher="half", test_on=["1.mp4"])
    assert (list(card.seen), card.held_out) == ([added[0].digest], [added[1].digest])
    assert "did not see. Held out: 1.mp4." in models.score_notes(analysed, card)
    for names, cause in [
        (["2.mp4"], "no analysed video of that name"),
        (["0.mp4", "1.mp4", "sample.mp4"], "none to learn from"),
        ("sample.mp4", "no labelled face to test on"),
    ]:
        with pytest.raises(EcsError, match=cause):
            train(analysed, "svm", "other", teacher="half", test_on=names)


def test_a_training_of_the_first_release_resumes_on_its_own_split(workspace, tmp_path):
    stare = example("stare", classes=np.ones(200, int))
    store([stare, *(example(str(n)) for n in range(4))], tmp_path)
    (tmp_path / "facts.json").write_text('{"features": "landmarks", "inherited": []}')
    found = dataset.thaw(workspace, tmp_path, seed=1).examples
    assert [one.video for one in found if one.held_out] == ["stare"]


def test_a_failed_start_leaves_nothing_behind(analysed, who):
    only_contact = Labels((Interval(0, videos.every(analysed)[0].duration_ms, CONTACT),))
    runs.add(analysed, who.person.id, "staring", only_contact, None, {})
    with pytest.raises(EcsError, match=r"0\.0 s of looking away"):
        train(analysed, "mstcn", "mine", teacher="staring")
    with pytest.raises(EcsError, match="no run of that name"):
        train(analysed, "mstcn", "mine", teacher="typo")
    assert not [path for path in (analysed.root / "models").rglob("*") if path.is_file()]
