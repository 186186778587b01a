"""Sharpness-aware minimisation (Foret et al. 2020)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

RHO = 0.05


def gradients(network: nn.Module, backward: Callable[[], Tensor]) -> Tensor:
    """Leave the gradients at the worst weights within `RHO`, and return the loss at the true ones.

    `backward` computes fresh gradients and returns the loss. The gradients' scale cancels, so
    they may come from a gradient scaler.
    """
    loss = backward()
    pairs = [(p.data, p.grad) for p in network.parameters() if p.grad is not None]
    weights, grads = map(list, zip(*pairs, strict=True))
    # The second pass must not count in the batch norms' running statistics either.
    changed = [*weights, *network.buffers()]
    saved = [tensor.clone() for tensor in changed]
    torch._foreach_mul_(grads, RHO / (nn.utils.get_total_norm(grads) + 1e-12))
    torch._foreach_add_(weights, grads)
    backward()
    torch._foreach_copy_(changed, saved)
    return loss
