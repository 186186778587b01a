"""Maps of where gaze dwells, on a grid of whole degrees around straight ahead."""

import numpy as np

from ecs_core.tracks import Floats

_YAWS, _PITCHES = np.arange(-96.0, 96), np.arange(-64.0, 64)
GRID_DEG = np.stack(np.meshgrid(_YAWS, _PITCHES, indexing="ij"), axis=-1)
"""(yaws, pitches, 2) each cell's centre."""


def count(points_deg: Floats, weights: Floats | None = None) -> Floats:
    """The map of (n, 2) points. Those beyond the grid are left out."""
    cells = np.rint(points_deg - GRID_DEG[0, 0]).astype(int)
    shape = GRID_DEG.shape[:2]
    kept = ((cells >= 0) & (cells < shape)).all(axis=1)
    flat = np.ravel_multi_index(tuple(cells[kept].T), shape)
    totals = np.bincount(flat, None if weights is None else weights[kept], shape[0] * shape[1])
    return totals.reshape(shape).astype(np.float64)


def blur(cells: Floats, width_deg: Floats) -> Floats:
    """The map under a Gaussian with these deviations in yaw and pitch."""
    across, down = (
        np.exp(-0.5 * ((axis[:, None] - axis) / width) ** 2) / (width * np.sqrt(2 * np.pi))
        for axis, width in zip((_YAWS, _PITCHES), width_deg, strict=True)
    )
    return across @ cells @ down


def correlate(cells: Floats, pattern: Floats) -> Floats:
    """For each shift on the grid, how well the map matches the pattern moved by that much."""
    return np.fft.fftshift(np.fft.irfft2(np.fft.rfft2(cells) * np.fft.rfft2(pattern).conj()))


def summit(cells: Floats) -> Floats:
    """(2,) where the map is highest, placed between cells by a parabola."""
    i, j = np.add(np.unravel_index(cells[1:-1, 1:-1].argmax(), np.subtract(cells.shape, 2)), 1)
    before, top, after = np.array([cells[i - 1 : i + 2, j], cells[i, j - 1 : j + 2]]).T
    step = (after - before) / np.maximum(2 * (2 * top - before - after), 1e-12)
    return GRID_DEG[i, j] + np.clip(step, -0.5, 0.5)
