import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from ecs_core.errors import EcsError
from ecs_core.models.fsfnet import backbones, inspection, sam
from ecs_core.models.fsfnet.augmentation import mirror
from ecs_core.models.fsfnet.network import Block, FSFNet, tensor
from ecs_core.models.fsfnet.prediction import Predictor
from ecs_core.models.fsfnet.usual import departure, measure
from ecs_core.models.settings import FsfnetSettings, resolve

CPU = torch.device("cpu")


def block_gflops(keep_rate):
    """As the paper counts them: a multiplication with its addition is one."""
    with torch.device("meta"):
        blocks = FSFNet(resolve("fsfnet", "paper", {"keep_rate": keep_rate})).blocks.eval()
        x = torch.empty(1, 197, 256)
    with FlopCounterMode(display=False) as counter:
        for block in blocks:
            x, _ = block(x)
    return counter.get_total_flops() / 2e9


def test_the_blocks_cost_what_the_papers_table_2_says():
    whole = block_gflops(1)
    assert round(whole, 2) == 0.99
    table = {0.9: 66, 0.8: 45, 0.7: 33, 0.6: 24, 0.5: 19, 0.4: 15, 0.3: 13}
    assert {r: 100 * block_gflops(r) / whole for r in table} == pytest.approx(table, abs=2)


def test_the_ir50_stem_has_the_papers_size():
    with torch.device("meta"):
        stem = backbones.build("ir50")
        assert stem(torch.empty(2, 3, 112, 112)).shape == (2, 256, 14, 14)
    assert round(sum(p.numel() for p in stem.parameters()) / 1e6, 1) == 17.6


def test_a_block_keeps_the_tokens_that_cls_attends_to_most():
    torch.manual_seed(0)
    block, x = Block(16, 0.7).eval(), torch.randn(2, 11, 16)
    attention = nn.MultiheadAttention(16, 8, batch_first=True)
    attention.in_proj_weight, attention.in_proj_bias = block.qkv.weight, block.qkv.bias
    attention.out_proj = block.proj
    fused, weights = attention(*[block.norm1(x)] * 3)
    out, kept = block(x)
    assert torch.equal(kept, weights[:, 0, 1:].topk(7).indices)
    survivors = (x + fused)[0, [0, *(kept[0] + 1)]]
    torch.testing.assert_close(out[0], survivors + block.mlp(block.norm2(survivors)))


@pytest.mark.parametrize(
    "changes",
    [{}, {"blocks": 0}, {"channel_attention": False}, {"backbone": "ir50", "classes": 4}],
    ids=str,
)
def test_fast_inference_gives_the_plain_networks_logits(changes):
    torch.manual_seed(0)
    settings = FsfnetSettings(**changes)
    network = FSFNet(settings)
    images = np.random.default_rng(0).integers(256, size=(2, 40, 112, 3), dtype=np.uint8)
    with torch.no_grad():
        network.tokens(tensor(images, CPU))  # Moves the batch norms off their starting values.
        plain = network.eval()(network.tokens(tensor(images, CPU)))
    fast = Predictor(network, settings)(images)
    assert fast.logits.shape == (2, settings.classes)
    assert len(fast.kept) == settings.blocks
    torch.testing.assert_close(fast.logits, plain.logits, atol=1e-4, rtol=0)


def test_a_mirrored_face_swaps_left_and_right():
    torch.manual_seed(0)
    images = torch.zeros(40, 3, 8, 8, dtype=torch.uint8)
    images[..., 0] = 255
    classes = torch.arange(40) % 4
    shown, taught, flipped = mirror(images, classes, 4)
    mirrored = shown[:, 0, 0, -1] == 255
    assert mirrored.tolist() == flipped
    assert set(zip(classes[mirrored].tolist(), taught[mirrored].tolist(), strict=True)) == {
        (0, 0), (1, 3), (2, 2), (3, 1),
    }  # fmt: skip
    assert torch.equal(taught[~mirrored], classes[~mirrored])


def test_a_departure_is_the_same_for_any_person_and_in_either_direction():
    torch.manual_seed(0)
    habit, glance = torch.randn(47, 6, 8), torch.full((6, 8), 8.0)
    one, other = measure(habit), measure(5 + 3 * habit)
    away = departure(one[0] + glance, one)
    torch.testing.assert_close(departure(other[0] - 3 * glance, other), away, atol=0.01, rtol=0)
    assert away.min() > departure(habit, one).max()


def test_a_person_seen_in_one_frame_is_as_usual():
    tokens = torch.ones(1, 6, 8)
    assert not departure(tokens, measure(tokens)).any()


def test_sam_takes_the_gradient_at_the_worst_nearby_weights_and_puts_them_back():
    layer = nn.Linear(2, 1, bias=False)
    layer.weight.data = torch.tensor([[3.0, 4.0]])

    def backward():
        layer.zero_grad()
        (loss := layer.weight.square().sum() / 2).backward()
        return loss

    assert sam.gradients(layer, backward) == 12.5
    torch.testing.assert_close(layer.weight.grad, torch.tensor([[3.03, 4.04]]))
    assert layer.weight.tolist() == [[3, 4]]


def test_kept_tokens_are_traced_back_to_their_places():
    kept = [np.array([[3, 0, 2]]), np.array([[2, 0]]), np.array([[1]])]
    assert inspection.survival(kept, 1, 2, 2).tolist() == [[[1, 0], [2, 3]]]


def test_an_ir50_loads_from_a_whole_face_network_and_never_stays_random(tmp_path):
    theirs, ours = backbones.build("ir50"), backbones.build("ir50")
    state = {f"module.{key}": value for key, value in theirs.state_dict().items()}
    torch.save(
        {"state_dict": state | {"output_layer.3.bias": torch.ones(512)}}, tmp_path / "ir.pth"
    )
    backbones.pretrain(ours, "ir50", tmp_path / "ir.pth")
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
    with pytest.raises(EcsError, match="can't be downloaded"):
        backbones.pretrain(ours, "ir50", None)
    with pytest.raises(EcsError, match=r"is no resnet18 backbone: it lacks conv1\.weight"):
        backbones.pretrain(backbones.build("resnet18"), "resnet18", tmp_path / "ir.pth")


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_map_of_the_features_is_made_however_few_faces_were_scored(count):
    points = inspection.embed(np.random.default_rng(0).normal(size=(count, 8)), 0)
    assert points.shape == (count, 2)
    assert np.isfinite(points).all()
