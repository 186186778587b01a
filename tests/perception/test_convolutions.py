import pytest
import torch
from torch import nn

from ecs_core.perception.convolutions import for_inference
from ecs_core.perception.winograd import Winograd


@pytest.mark.parametrize("size", [(1, 1), (4, 8), (5, 14), (7, 3)], ids=str)
@pytest.mark.parametrize("bias", [True, False])
def test_winograd_gives_the_convolution_at_any_size(size, bias):
    torch.manual_seed(0)
    conv = nn.Conv2d(5, 11, 3, padding=1, bias=bias).requires_grad_(False)
    maps = torch.randn(3, 5, *size)
    torch.testing.assert_close(Winograd(conv)(maps), conv(maps), atol=1e-5, rtol=0)


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_only_a_cpu_gets_other_convolutions_and_the_original_stays(device):
    with torch.device(device):
        network = nn.Sequential(nn.Conv2d(8, 8, 3, padding=1), nn.BatchNorm2d(8))
    first, second = for_inference(network)
    assert (type(first), type(second)) == (Winograd if device == "cpu" else nn.Conv2d, nn.Identity)
    assert network.training
    assert [type(layer) for layer in network] == [nn.Conv2d, nn.BatchNorm2d]
