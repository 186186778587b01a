"""Running FSFNet on faces."""

import copy
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ecs_core.models.fsfnet import backbones, faces
from ecs_core.models.fsfnet.network import FSFNet, Output, tensor
from ecs_core.models.fsfnet.picks import end_to_end, labelled, persons_at
from ecs_core.models.fsfnet.usual import UsualLooks, departure
from ecs_core.models.learning.examples import Example
from ecs_core.models.settings import FsfnetSettings
from ecs_core.perception.device import mixed_precision, shrinking
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Floats, Ints


class Predictor:
    """A copy of a network, made ready for inference.

    Give the `looks` of whole persons to run it on excerpts of them.
    """

    def __init__(
        self, network: FSFNet, settings: FsfnetSettings, looks: UsualLooks | None = None
    ) -> None:
        self._looks = looks
        self._network, self._settings = copy.deepcopy(network).eval(), settings
        backbones.fold_batch_norms(self._network.backbone)
        self._network.backbone.to(memory_format=torch.channels_last)
        self._device = network.positions.device
        self._batch = 16 if self._device.type == "cpu" else 128

    @torch.inference_mode()
    def __call__(self, images: faces.Images, usual: Tensor | None = None) -> Output:
        """For faces of one person, with their `usual` look where the settings ask for it."""
        network = self._network

        def run(batch: int) -> list[Output]:
            with mixed_precision(self._device):
                tokens = map(network.tokens, tensor(images, self._device).split(batch))
                return [network(t if usual is None else departure(t, usual)) for t in tokens]

        outputs, self._batch = shrinking(run, self._batch)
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
            theirs[at : at + faces.READ_AT_ONCE]
            for theirs in np.split(picks, np.flatnonzero(np.diff(people)) + 1)
            for at in range(0, len(theirs), faces.READ_AT_ONCE)
        ]
        view, relative = self._settings.view, self._settings.relative
        looks = self._looks or UsualLooks(self._network, examples, view)
        read = faces.ahead(faces.Reader(examples, view).read, parts, self._device.type)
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
