import numpy as np
import pytest
import torch

from ecs_core.errors import CancelledError
from ecs_core.models.learning import loop
from ecs_core.models.mstcn import self_training, training
from ecs_core.models.mstcn.network import MSTCN
from ecs_core.models.settings import MstcnSettings
from tests.support.learning import TINY_MSTCN, example, same_weights, stop_after

CPU = torch.device("cpu")
DATA = [example("a"), example("b", 90, 1), example("c", 100, 2, held_out=True)]
GPUS = [
    pytest.param(name, marks=pytest.mark.skipif(not present, reason=f"no {name} device"))
    for name, present in {
        "cuda": torch.cuda.is_available(),
        "mps": torch.mps.is_available(),
    }.items()
]


@pytest.mark.parametrize("device", ["cpu", *GPUS])
def test_it_learns_what_carries_over_to_an_unseen_video(device, tmp_path):
    settings = MstcnSettings(rounds=1, epochs=2, epoch_steps=18)
    score = self_training.train(DATA, settings, torch.device(device), tmp_path).scores[-1]
    assert (score.against, score.seen) == ("teacher", "no")
    assert score.values["accuracy"] > 85


def test_later_rounds_keep_reviewed_labels_and_frames_without_loss():
    taught = example(
        frames=4, classes=np.array([0, 0, -1, 1]), reviewed=np.array([True, False, False, True])
    )
    assert self_training.relabel(taught, np.array([1, 1, 1, 0])).classes.tolist() == [0, 1, -1, 1]


class KilledError(BaseException):
    """Gives the loop no chance to save."""


@pytest.mark.parametrize(("error", "steps"), [(CancelledError, 1), (KilledError, 3)])
def test_a_stopped_training_resumes_to_the_same_result(error, steps, tmp_path, monkeypatch):
    settings = MstcnSettings(**TINY_MSTCN)
    whole = self_training.train(DATA, settings, CPU, tmp_path / "whole")
    monkeypatch.setattr(loop, "SAVE_EVERY_S", 0)
    with pytest.raises(error):
        self_training.train(DATA, settings, CPU, tmp_path, stop_after(steps, error))
    shares = []
    resumed = self_training.train(DATA, settings, CPU, tmp_path, lambda s, _: shares.append(s))
    assert shares[0] > 0
    assert same_weights(resumed.weights, whole.weights)
    assert (resumed.scores, resumed.curve) == (whole.scores, whole.curve)
    assert [score.who for score in resumed.scores] == ["always contact", "round 1", "round 2"]


def test_running_out_of_memory_lowers_the_batch_and_takes_the_same_step(monkeypatch):
    def gradient():
        torch.manual_seed(0)
        network = MSTCN(4)
        course = training.course(network, DATA, [], MstcnSettings())
        loss = course.learn(next(course.batches(np.random.default_rng(0), 0)), 0)
        return loss, network.PG.conv_1x1_in.weight.grad

    def scarce(self, tracklets):
        sizes.append(len(tracklets))
        if len(tracklets) > 2:
            raise torch.OutOfMemoryError
        return forward(self, tracklets)

    sizes, forward, roomy = [], MSTCN.forward, gradient()
    monkeypatch.setattr(MSTCN, "forward", scarce)
    torch.testing.assert_close(gradient(), roomy, atol=1e-4, rtol=1e-3)
    assert sizes == [8, 4, 2, 2, 2, 2]


def test_an_epoch_of_the_papers_kind_takes_every_tracklet_once():
    data = [example(frames=frames) for frames in range(20, 120)]
    course = training.course(MSTCN(4), data, [], MstcnSettings(epoch_steps=None))
    batches = list(course.batches(np.random.default_rng(0), 0))
    assert len(batches) == course.steps < len(data)
    assert sorted(len(classes) for batch in batches for _, classes in batch) == [*range(20, 120)]
