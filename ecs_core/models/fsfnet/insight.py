"""A look inside a trained FSFNet. It shows faces, so it stays in the workspace."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ecs_core.files import atomic
from ecs_core.tracks import Floats, Ints


@dataclass(frozen=True, eq=False)
class Insight:
    """Made on the examples that the model was scored on."""

    confusion: Ints
    """(classes, classes) frames by label, then by prediction."""
    points: Floats
    """(n, 2) t-SNE of the features of n faces."""
    point_classes: Ints
    """(n,)"""
    faces: Ints
    """(m, height, width, 3) RGB."""
    face_classes: Ints
    """(m,)"""
    survived: Ints
    """(m, rows, columns) how many blocks kept each token."""

    def save(self, path: Path) -> None:
        with atomic(path) as partial:
            np.savez_compressed(partial, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Insight":
        with np.load(path) as file:
            return cls(**file)
