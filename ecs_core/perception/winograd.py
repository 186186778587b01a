"""3×3 convolutions by Lavin and Gray's F(4×4, 3×3), with a quarter of the multiplications.

PyTorch's CPU convolutions already run at the processor's peak, so only less arithmetic helps.
Each 6×6 tile is evaluated at 36 points, multiplied there, and interpolated back to 4×4 pixels.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

from ecs_core.compiling import compiled
from ecs_core.tracks import Floats


def _evaluation(terms: int) -> Floats:
    """(6, terms) a polynomial's values at five points and at infinity, from its coefficients."""
    return np.vstack([np.vander([1, 0, -1, 2, -0.5], terms, increasing=True), np.eye(terms)[-1]])


_INTO = np.ascontiguousarray(np.linalg.inv(_evaluation(6)).T, np.float32)
_BACK = np.ascontiguousarray(_evaluation(4).T, np.float32)
_KERNEL = torch.from_numpy(np.kron(_evaluation(3), _evaluation(3))).float()


class Winograd(nn.Module):
    """Stands in for a 3×3 convolution with stride and padding 1, on the CPU, without gradients."""

    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__()
        taps = conv.weight.permute(2, 3, 1, 0).reshape(9, -1)
        self._kernel, self._bias = (_KERNEL @ taps).view(36, conv.in_channels, -1), conv.bias

    def forward(self, x: Tensor) -> Tensor:
        count, channels, height, width = x.shape
        values = x.new_empty(6, 6, count, -(-height // 4), -(-width // 4), channels)
        _evaluate(x.permute(0, 2, 3, 1).contiguous().numpy(), values.numpy())
        products = values.view(36, -1, channels) @ self._kernel
        if self._bias is not None:
            products[0] += self._bias  # The value at the point 1 counts once in every pixel.
        out = x.new_empty(count, height, width, products.shape[2])
        _interpolate(products.view(*values.shape[:5], -1).numpy(), out.numpy())
        return out.permute(0, 3, 1, 2)


@compiled(fastmath={"contract"})
def _evaluate(maps: Floats, values: Floats) -> None:
    """From (n, height, width, channels) to (6, 6, n, rows, columns, channels)."""
    count, height, width, channels = maps.shape
    line = np.empty(width * channels, np.float32)
    pixels = line.reshape(width, channels)
    for n, row, down in np.ndindex(count, values.shape[3], 6):
        _mix(_INTO[down], maps[n].reshape(height, -1), 4 * row - 1, 1, line)
        for across, column in np.ndindex(6, values.shape[4]):
            _mix(_INTO[across], pixels, 4 * column - 1, 1, values[down, across, n, row, column])


@compiled(fastmath={"contract"})
def _interpolate(values: Floats, maps: Floats) -> None:
    """The other way, leaving out the pixels that tiles have past the edges."""
    count, rows, columns, channels = values.shape[2:]
    strips = values.reshape(-1, columns * channels)
    line = np.empty((6, columns * channels), np.float32)
    tiles = line.reshape(-1, channels)
    for n, y in np.ndindex(maps.shape[:2]):
        for across in range(6):
            first = (across * count + n) * rows + y // 4
            _mix(_BACK[y % 4], strips, first, 6 * count * rows, line[across])
        for x in range(maps.shape[2]):
            _mix(_BACK[x % 4], tiles, x // 4, columns, maps[n, y, x])


@njit(inline="always")
def _mix(weights: Floats, rows: Floats, first: int, step: int, out: Floats) -> None:
    """The weighted sum of six rows, `step` apart. Those outside the array count as zero."""
    for k in range(len(out)):
        total = np.float32(0)
        for i in range(6):
            wanted = first + i * step
            row = min(max(wanted, 0), len(rows) - 1)
            total += weights[i] * np.float32(row == wanted) * rows[row, k]
        out[k] = total
