from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulator import invented_sequences, simulate
from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable
from ecs_core.models import features, svm
from ecs_core.models.learning import examples, scoring
from ecs_core.models.settings import resolve
from tests.support.learning import example


@pytest.mark.parametrize("seed", range(5))
def test_a_fifth_of_the_videos_is_held_out_whole(seed):
    data = [example(str(n // 3)) for n in range(30)]
    data = examples.holding_out(data, examples.fifth(data, seed))
    held_out = {one.video for one in data if one.held_out}
    assert len(held_out) == 2
    assert not held_out & {one.video for one in data if not one.held_out}


def test_the_only_video_with_looking_away_stays_in_training():
    data = [example("rare"), *(example(str(n), classes=np.ones(200, int)) for n in range(4))]
    assert not any("rare" in examples.fifth(data, seed, {"rare"}) for seed in range(20))


def test_a_video_of_contact_throughout_is_held_out_last():
    data = [example("stare", classes=np.ones(200, int)), *(example(str(n)) for n in range(4))]
    assert any(examples.fifth(data, seed) == ["stare"] for seed in range(20))
    for seed in range(20):
        (held_out,) = examples.fifth(data, seed, examples.varied(data))
        assert held_out != "stare"


def test_scores_on_one_class_give_no_verdict():
    stare = [example(classes=np.ones(200, int), held_out=True)]
    scores = [*scoring.baselines(stare), scoring.score("round 2", stare, [np.ones(200)])]
    text = scoring.caveat(scores, ["stare.mp4"])
    assert "Held out: stare.mp4. The labels there never change" in text
    assert "beat" not in text
    assert scoring.table(scores)[1][-1][0] == "round 2 (the model)"


def test_too_little_data_says_how_much_is_missing():
    with pytest.raises(EcsError, match=r"0\.8 s of looking away.*at least 3 s.*3 s more"):
        examples.require_enough([example(classes=np.repeat([0, 1], [20, 180]))], 25)


def test_frozen_examples_come_back_as_they_were(tmp_path):
    data = [example("a", 30, reviewed=np.arange(30) < 9, person=7, path="x.mp4"), example("b", 50)]
    examples.store(data, tmp_path)
    np.testing.assert_equal([vars(e) for e in examples.restore(tmp_path)], [vars(e) for e in data])


def test_scores_use_reviewed_frames_where_there_are_any_and_say_what_was_seen():
    taught = example(frames=4, classes=np.array([1, 0, 1, 1]), reviewed=np.arange(4) < 2)
    score = scoring.score("model", [taught], [np.array([1, 0, 0, 0])])
    assert (score.against, score.seen) == ("reviewed labels", "labels")
    assert score.values["accuracy"] == 100
    unseen = replace(taught, held_out=True, teacher=taught.classes)
    scores = [*scoring.baselines([unseen]), scoring.score("model", [unseen], [np.zeros(4)])]
    assert "did not see" in scoring.caveat(scores)
    assert "does not beat its teacher" in scoring.caveat(scores)


def test_features_are_the_same_at_half_the_frame_rate():
    talk = simulate(0, noise_deg=1, seconds=40, sequences=invented_sequences(0))
    full = features.landmark_features(talk.track, talk.frames)
    track = talk.track.take(slice(None, None, 2))
    half = features.landmark_features(
        replace(track, frame=track.frame // 2), FrameTable(talk.frames.edges_us[::2])
    )
    assert full.shape == (1000, features.COLUMNS)
    assert np.abs(half - full[::2]).mean() < 0.08


def test_resampling_picks_the_nearest_frames():
    at_50_fps = np.arange(9) * 20.0
    assert features.nearest(at_50_fps, features.even_times(at_50_fps, 25)).tolist() == [
        0,
        2,
        4,
        6,
        8,
    ]
    assert features.nearest(at_50_fps, features.even_times(at_50_fps, 50)) == slice(None)


def test_the_svm_separates_what_can_be_separated():
    trained = svm.train([example("a"), example("b", seed=1, held_out=True)], seed=0)
    assert trained.scores[-1].values["accuracy"] > 97


@pytest.mark.parametrize(
    ("kind", "changes", "message"),
    [
        ("lstm", {}, "no such kind"),
        ("mstcn", {"keep_rate": 0.5}, "MS-TCN\\+\\+ has no such setting"),
        ("fsfnet", {"keep_rate": 0}, "keep_rate = 0: input should be greater than 0"),
        ("fsfnet", {"blocks": 5}, "0, 4, 6 or 8"),
    ],
)
def test_a_wrong_setting_is_named(kind, changes, message):
    with pytest.raises(EcsError, match=message):
        resolve(kind, "quick", changes)
