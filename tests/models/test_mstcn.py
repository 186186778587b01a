import json

import numpy as np
import pytest
import torch

from benchmarks import plain_mstcn
from ecs_core.models import loading
from ecs_core.models.mstcn import prediction, training
from ecs_core.models.mstcn.network import MSTCN, REACH


@pytest.fixture
def network():
    torch.manual_seed(0)
    return MSTCN(5)


def tracklets(*lengths):
    rng = np.random.default_rng(0)
    return [rng.standard_normal((length, 5), np.float32) for length in lengths]


def test_the_authors_checkpoint_gives_the_authors_logits(test_data, tmp_path):
    oracle = json.loads((test_data / "mstcn_oracle.json").read_text())
    rng = np.random.RandomState(0)
    state = {
        key: torch.from_numpy((rng.standard_normal(shape) * 0.05).astype(np.float32))
        for key, shape in sorted(oracle["shapes"].items())
    }
    features = np.random.RandomState(1).standard_normal((1, 2048, 300)).astype(np.float32)[0].T
    expected = torch.tensor(oracle["logits_by_stage_class_frame"])
    network = MSTCN(2048)
    network.load_state_dict(state)
    logits = network([features])[:, oracle["frames"], 0].transpose(1, 2)
    assert sum(p.numel() for p in network.parameters()) == oracle["parameters"]
    torch.testing.assert_close(logits, expected, atol=5e-5, rtol=0)

    torch.save(state, tmp_path / "epoch-50.model")
    card, weights = loading.foreign(tmp_path / "epoch-50.model")
    (contact,) = loading.restore(card, weights, "")([features])
    np.testing.assert_allclose(contact[oracle["frames"]], expected[-1].softmax(0)[1], atol=1e-5)


def test_a_batch_gives_the_logits_and_gradients_of_plain_convolutions_one_at_a_time(network):
    features = tracklets(150, 2, 37)
    classes = torch.full((150, 3), -1)
    for column, one in enumerate(features):
        classes[: len(one), column] = torch.from_numpy(one[:, 0] > 0)
    logits = network(features)
    loss = training.loss(logits, classes, torch.ones(2))
    gradients = torch.autograd.grad(loss, list(network.parameters()))

    plain_loss = 0
    for column, one in enumerate(features):
        stages = plain_mstcn.logits(network, torch.from_numpy(one).T[None])
        torch.testing.assert_close(logits[:, : len(one), column].mT, torch.cat(stages))
        plain_loss += plain_mstcn.loss(stages, classes[: len(one), column])
    torch.testing.assert_close(loss, plain_loss)
    plain = torch.autograd.grad(plain_loss, list(network.parameters()))
    torch.testing.assert_close(gradients, plain, atol=1e-4, rtol=1e-3)


def test_frames_without_a_class_carry_no_loss():
    logits = torch.randn(5, 6, 1, 2, requires_grad=True)
    training.loss(logits, torch.tensor([[0], [1], [-1], [-1], [1], [1]]), torch.ones(2)).backward()
    assert logits.grad.abs().sum((0, 2, 3)).bool().tolist() == [
        True,
        True,
        False,
        False,
        True,
        True,
    ]


def test_the_smoothing_term_is_cut_off_at_16():
    logits = torch.tensor([[50.0, 0], [0, 50]]).view(1, 2, 1, 2)
    assert training.loss(logits, torch.tensor([[0], [1]]), torch.ones(2)) == pytest.approx(
        0.15 * 16
    )


def test_a_long_tracklet_goes_in_bounded_chunks_with_the_same_result(network):
    features, sizes = tracklets(REACH + 9500), []
    (whole,) = prediction.predict(network, features)
    network.register_forward_pre_hook(lambda _, args: sizes.append(len(args[0][0])))
    (chunked,) = prediction.predict(network, features, chunk=9000)
    assert max(sizes) < len(whole)
    np.testing.assert_allclose(chunked, whole, atol=1e-6)


def test_inference_in_blocks_gives_what_training_sees(network, monkeypatch):
    monkeypatch.setattr("ecs_core.models.mstcn.network._BLOCK_FRAMES", 100)
    features = tracklets(150, 37)
    with torch.no_grad():
        in_blocks = network(features)
    torch.testing.assert_close(in_blocks, network(features))


def test_it_learns_under_mixed_precision(network):
    features = tracklets(40, 30)
    with torch.autocast("cpu", torch.bfloat16):
        logits = network(features)
    logits.sum().backward()
    torch.testing.assert_close(logits, network(features), atol=0.15, rtol=0)
    assert all(p.grad.dtype == torch.float32 for p in network.parameters())
