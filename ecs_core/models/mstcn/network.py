"""MS-TCN++ (Li et al. 2020) as Wu and Sugano use it, under the names of their checkpoint.

A batch is laid out as (time, tracklet, channel) and flattened to rows. A step in time is then a
slice of rows, so a dilated convolution is a few matrix products with no padding or copying, and
taps that would only see padding cost nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ecs_core.perception.device import send
from ecs_core.tracks import Floats

CHANNELS = 64
DUAL_DILATIONS = [(2 ** (10 - layer), 2**layer) for layer in range(11)]
REFINEMENT_DILATIONS = [2**layer for layer in range(10)]
REFINEMENTS = 4
REACH = sum(map(max, DUAL_DILATIONS)) + REFINEMENTS * sum(REFINEMENT_DILATIONS)
"""How many frames on either side can change a frame's logits."""
_BLOCK_FRAMES = 4096


class _Taps(torch.autograd.Function):
    """`out[i] = bias + sum(rows[i + shift] @ weight)` over the taps; the first shift is 0."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weights: Tensor, bias: Tensor, shifts: list[int]) -> Tensor:
        ctx.save_for_backward(rows, weights)
        ctx.shifts = shifts
        return _taps(rows, weights, bias, shifts, range(len(rows)))

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        (grad,), (rows, weights) = grads, ctx.saved_tensors
        rows_grad, weights_grad = grad @ weights[0].T, torch.zeros_like(weights)
        weights_grad[0].addmm_(rows.T, grad)
        for tap, source, target in _overlaps(ctx.shifts, len(rows), range(len(rows))):
            rows_grad[source].addmm_(grad[target], weights[tap].T)
            weights_grad[tap].addmm_(rows[source].T, grad[target])
        return rows_grad, weights_grad, grad.sum(0), None


def _taps(rows: Tensor, weights: Tensor, bias: Tensor, shifts: list[int], block: range) -> Tensor:
    """What `_Taps` gives for a block of the rows."""
    out = torch.addmm(bias, rows[block.start : block.stop], weights[0])
    for tap, source, target in _overlaps(shifts, len(rows), block):
        out[target].addmm_(rows[source], weights[tap])
    return out


def _overlaps(shifts: list[int], count: int, block: range) -> Iterator[tuple[int, slice, slice]]:
    """Each shifted tap that sees any of `count` rows: which, and for which of the block's."""
    for tap, shift in enumerate(shifts):
        start, stop = max(block.start, -shift), min(block.stop, count - shift)
        if shift and start < stop:
            target = slice(start - block.start, stop - block.start)
            yield tap, slice(start + shift, stop + shift), target


def _layer(
    rows: Tensor,
    weights: Tensor,
    bias: Tensor,
    shifts: list[int],
    real: Tensor | None,
    then: Callable[[Tensor], Tensor] = lambda hidden: hidden,
) -> Tensor:
    """`rows + then(relu(taps))`. `real` is (rows, 1): 0 where a shorter tracklet is padded."""
    taps = rows if real is None else rows * real, weights.to(rows.dtype), bias.to(rows.dtype)
    if torch.is_grad_enabled() or not rows.is_cpu:
        return rows + then(_Taps.apply(*taps, shifts).relu_())
    # A block at a time, so that what lies between the products stays in the cache.
    out = torch.empty_like(rows)
    for start in range(0, len(rows), _BLOCK_FRAMES):
        stop = min(start + _BLOCK_FRAMES, len(rows))
        hidden = _taps(*taps, shifts, range(start, stop)).relu_()
        torch.add(rows[start:stop], then(hidden), out=out[start:stop])
    return out


def _pointwise(conv: nn.Conv1d, rows: Tensor) -> Tensor:
    return functional.linear(rows, conv.weight.squeeze(2), conv.bias)


def _conv(dilation: int) -> nn.Conv1d:
    return nn.Conv1d(CHANNELS, CHANNELS, 3, padding=dilation, dilation=dilation)


class _Prediction(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.conv_1x1_in = nn.Conv1d(features, CHANNELS, 1)
        self.conv_dilated_1 = nn.ModuleList(_conv(first) for first, _ in DUAL_DILATIONS)
        self.conv_dilated_2 = nn.ModuleList(_conv(second) for _, second in DUAL_DILATIONS)
        self.conv_fusion = nn.ModuleList(
            nn.Conv1d(2 * CHANNELS, CHANNELS, 1) for _ in DUAL_DILATIONS
        )
        self.conv_out = nn.Conv1d(CHANNELS, 2, 1)

    def forward(self, rows: Tensor, batch: int, real: Tensor | None) -> Tensor:
        layers: Any = zip(self.conv_dilated_1, self.conv_dilated_2, self.conv_fusion, strict=True)
        for first, second, fusion in layers:
            # Nothing non-linear lies between the two convolutions and their fusion, so the three
            # fold into five taps.
            mix = fusion.weight.squeeze(2).T
            one = first.weight.permute(2, 1, 0) @ mix[:CHANNELS]
            two = second.weight.permute(2, 1, 0) @ mix[CHANNELS:]
            weights = torch.cat([one[1:2] + two[1:2], one[::2], two[::2]])
            bias = fusion.bias + torch.cat([first.bias, second.bias]) @ mix
            a, b = first.dilation[0] * batch, second.dilation[0] * batch
            rows = _layer(rows, weights, bias, [0, -a, a, -b, b], real)
        return _pointwise(self.conv_out, rows)


class _Residual(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.conv_dilated = _conv(dilation)
        self.conv_1x1 = nn.Conv1d(CHANNELS, CHANNELS, 1)

    def forward(self, rows: Tensor, batch: int, real: Tensor | None) -> Tensor:
        conv: Any = self.conv_dilated
        before, now, after = conv.weight.transpose(0, 1).unbind(2)
        shift = conv.dilation[0] * batch
        weights = torch.stack([now, before, after])
        mix = partial(_pointwise, self.conv_1x1)
        return _layer(rows, weights, conv.bias, [0, -shift, shift], real, mix)


class _Refinement(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv_1x1 = nn.Conv1d(2, CHANNELS, 1)
        self.layers = nn.ModuleList(map(_Residual, REFINEMENT_DILATIONS))
        self.conv_out = nn.Conv1d(CHANNELS, 2, 1)

    def forward(self, logits: Tensor, batch: int, real: Tensor | None) -> Tensor:
        rows = _pointwise(self.conv_1x1, logits.softmax(1))
        for layer in self.layers:
            rows = layer(rows, batch, real)
        return _pointwise(self.conv_out, rows)


class MSTCN(nn.Module):
    """A prediction stage of dual dilated layers and four refinement stages, for two classes."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.PG = _Prediction(features)
        self.Rs = nn.ModuleList(_Refinement() for _ in range(REFINEMENTS))

    @property
    def device(self) -> torch.device:
        return self.PG.conv_out.weight.device

    def forward(self, tracklets: Sequence[Floats]) -> Tensor:
        """(stages, time, tracklets, 2) logits for (frames, features) arrays of any lengths.

        Each tracklet gets the logits that it would get alone; those past its end mean nothing.
        """
        padded = nn.utils.rnn.pad_sequence([self._embed(features) for features in tracklets])
        time, batch, _ = padded.shape
        real, lengths = None, [len(features) for features in tracklets]
        if min(lengths) < time:
            real = (torch.arange(time)[:, None] < torch.tensor(lengths)).view(-1, 1).to(padded)
        stages = [self.PG(padded.view(-1, CHANNELS), batch, real)]
        for refinement in self.Rs:
            stages.append(refinement(stages[-1], batch, real))
        return torch.stack(stages).view(-1, time, batch, 2).float()

    def _embed(self, features: Floats) -> Tensor:
        """Block by block: the features may be 2048 wide and lie on disk."""
        conv = self.PG.conv_1x1_in
        blocks = np.split(features, range(_BLOCK_FRAMES, len(features), _BLOCK_FRAMES))
        tensors = (torch.from_numpy(np.array(block, np.float32)) for block in blocks)
        return torch.cat([_pointwise(conv, send(t, self.device)) for t in tensors])

    def silence_taps(self, from_dilation: int) -> None:
        """Start far taps at zero, so that those that training never reaches add no noise."""
        for conv in self.modules():
            if isinstance(conv, nn.Conv1d) and conv.dilation[0] >= max(from_dilation, 2):
                conv.weight.data[:, :, ::2] = 0
