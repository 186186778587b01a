"""Rearranging a convolutional network so that it infers the same with less work."""

from copy import deepcopy
from itertools import pairwise
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from ecs_core.perception.winograd import Winograd

Network = TypeVar("Network", bound=nn.Module)


def for_inference(network: Network) -> Network:
    """A copy, on the same device, that is fastest on maps with their channels last in memory.

    For networks like ResNets: their convolutions keep a map's size but for the stride, and are
    not grouped or dilated. A batch norm registered right after one is what that one feeds.
    """
    network = deepcopy(network).eval().requires_grad_(False)
    for parent in list(network.modules()):
        for (first, conv), (second, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, first, fuse_conv_bn_eval(conv, norm))
                setattr(parent, second, nn.Identity())
    network.to(memory_format=torch.channels_last)
    for name, conv in list(network.named_modules()):
        if isinstance(conv, nn.Conv2d) and conv.weight.is_cpu:
            if conv.kernel_size == (1, 1):
                network.set_submodule(name, _Pointwise(conv))
            elif conv.kernel_size + conv.stride == (3, 3, 1, 1) and conv.in_channels > 3:
                network.set_submodule(name, Winograd(conv))
    return network


class OneByOne(nn.Sequential):
    """A network's early layers, whose large maps stay in a CPU's cache only for one image.

    The late layers need many images at once, to make reading their weights worthwhile.
    """

    def forward(self, images: Tensor) -> Tensor:
        if not images.is_cpu:
            return super().forward(images)
        return torch.cat(list(map(super().forward, images.split(1))))


class _Pointwise(nn.Module):
    """A 1×1 convolution as one matrix product, which reorders no weights on each call."""

    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__()
        self._kernel = conv.weight.flatten(1).T.contiguous()
        self._bias, self._stride = conv.bias, conv.stride[0]

    def forward(self, x: Tensor) -> Tensor:
        pixels = x.permute(0, 2, 3, 1)[:, :: self._stride, :: self._stride].contiguous()
        mixed = pixels @ self._kernel
        return (mixed if self._bias is None else mixed.add_(self._bias)).permute(0, 3, 1, 2)
