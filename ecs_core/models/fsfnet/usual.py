"""A face measured against its person's usual look.

Contact is wherever that person's partner sits, and looking away is any direction from there. So
FSFNet is told how far each feature is from the usual, and neither whose face it is nor which way.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from ecs_core.models.fsfnet import faces
from ecs_core.models.fsfnet.network import FSFNet, tensor
from ecs_core.models.fsfnet.picks import labelled
from ecs_core.models.learning.examples import Example, spread

_FACES = 48


class UsualLooks:
    """Of the persons in some examples, as a network's frozen backbone sees them."""

    def __init__(
        self, network: FSFNet, examples: Sequence[Example], view: str, *, mirrored: bool = False
    ) -> None:
        self._network, self._examples, self._mirrored = network, examples, mirrored
        self._reader = faces.Reader(examples, view)
        self._theirs = defaultdict(list)
        for index, example in enumerate(examples):
            self._theirs[example.person].append(index)
        self._known: dict[int, Tensor] = {}

    def of(self, person: int) -> Tensor:
        """(sides, 2, positions, channels): `measure` of their faces, then of those mirrored."""
        if person not in self._known:
            picks = spread(labelled(self._examples, self._theirs[person]), _FACES)
            images = tensor(self._reader.read(picks), self._network.positions.device)
            sides = [images, images.flip(3)] if self._mirrored else [images]
            with torch.no_grad():
                self._known[person] = torch.stack([measure(self._network.tokens(s)) for s in sides])
        return self._known[person]


def measure(tokens: Tensor) -> Tensor:
    """(2, positions, channels) the median of one person's tokens, and their spread around it."""
    median = tokens.median(0).values
    deviation = (tokens - median).abs().mean(0)
    # The mean keeps a feature that hardly ever moves from drowning the others when it does.
    return torch.stack([median, deviation + deviation.mean() + 1e-3])


def departure(tokens: Tensor, usual: Tensor) -> Tensor:
    """How many spreads each feature is from the median. `usual` is one `measure`, or one a face."""
    median, deviation = usual.unbind(-3)
    return (tokens - median).abs() / deviation
