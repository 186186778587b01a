"""Running FSFNet on faces."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ecs_core.models.fsfnet import faces
from ecs_core.models.fsfnet.network import FSFNet, Output, tensor
from ecs_core.models.fsfnet.picks import end_to_end, labelled, persons_at
from ecs_core.models.fsfnet.usual import UsualLooks, departure
from ecs_core.models.learning.examples import Example
from ecs_core.models.settings import FsfnetSettings
from ecs_core.perception.convolutions import OneByOne, for_inference
from ecs_core.perception.device import (
    ahead,
    mixed_precision,
    on_each_core,
    reading_threads,
    shrinking,
)
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Floats, Ints

_PART_FACES = 256
"""One part is decoded while the network works on the one before."""


class Predictor:
    """A copy of a network, made ready for inference.

    Give the `looks` of whole persons to run it on excerpts of them.
    """

    def __init__(
        self, network: FSFNet, settings: FsfnetSettings, looks: UsualLooks | None = None
    ) -> None:
        self._looks = looks
        self._network, self._settings = for_inference(network), settings
        if settings.backbone == "ir50":
            stem, units = self._network.backbone.children()
            early, late = [*units.children()][:4], [*units.children()][4:]
            self._network.backbone = nn.Sequential(OneByOne(stem, *early), *late)
        self._device = network.positions.device
        # On a CPU, what keeps a batch's maps near the cache.
        self._batch = 128 if self._device.type != "cpu" else 16 if settings.view == "eyes" else 8

    def __call__(self, images: faces.Images, usual: Tensor | None = None) -> Output:
        """For faces of one person, with their `usual` look where the settings ask for it."""

        @torch.inference_mode()
        def run(batch: Tensor) -> Output:
            with mixed_precision(self._device):
                tokens = self._network.tokens(batch)
                return self._network(tokens if usual is None else departure(tokens, usual))

        outputs, self._batch = shrinking(
            lambda size: on_each_core(run, tensor(images, self._device).split(size), self._device),
            self._batch,
        )
        logits, features, kept = zip(*outputs, strict=True)
        return Output(
            torch.cat(logits).cpu(),
            torch.cat(features).float().cpu(),
            [torch.cat(block).cpu() for block in zip(*kept, strict=True)],
        )

    def outputs(self, examples: Sequence[Example], picks: Ints) -> Iterator[Output]:
        """In the order of `picks`, a part at a time."""
        people = persons_at(examples, picks)
        parts = [
            theirs[at : at + _PART_FACES]
            for theirs in np.split(picks, np.flatnonzero(np.diff(people)) + 1)
            for at in range(0, len(theirs), _PART_FACES)
        ]
        view, relative = self._settings.view, self._settings.relative
        looks = self._looks or UsualLooks(self._network, examples, view)
        read = ahead(faces.Reader(examples, view).read, parts, reading_threads(self._device))
        for part, images in zip(parts, read, strict=True):
            yield self(images, looks.of(examples[part[0, 0]].person)[0] if relative else None)

    def probabilities(
        self, examples: Sequence[Example], progress: Progress = silent
    ) -> list[Floats]:
        """(n, classes) for each example; NaN for the frames that carry no loss."""
        picks = labelled(examples)
        edges = np.cumsum([0, *(len(example.classes) for example in examples)])
        found = np.full((edges[-1], self._settings.classes), np.nan, np.float32)
        rows, done = end_to_end(examples, picks), 0
        for output in self.outputs(examples, picks):
            found[rows[done : done + len(output.logits)]] = output.logits.softmax(1).numpy()
            done += len(output.logits)
            progress(done / len(picks), "Looking at faces")
        return list(np.split(found, edges[1:-1]))
