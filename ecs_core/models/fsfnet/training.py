"""Training FSFNet: shuffled and augmented faces, Adam with SAM, and a moving average."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from timm.utils.model_ema import ModelEmaV3
from torch import Tensor
from torch.nn import functional

from ecs_core.models.card import Trained
from ecs_core.models.checkpoints import weights_of
from ecs_core.models.fsfnet import backbones, faces, sam
from ecs_core.models.fsfnet.augmentation import distort, mirror
from ecs_core.models.fsfnet.inspection import look_inside
from ecs_core.models.fsfnet.network import FSFNet, tensor
from ecs_core.models.fsfnet.picks import classes_at, labelled, persons_at
from ecs_core.models.fsfnet.prediction import Predictor
from ecs_core.models.fsfnet.usual import UsualLooks, departure
from ecs_core.models.learning import loop, scoring
from ecs_core.models.learning.examples import Example, excerpts, spread
from ecs_core.models.settings import FsfnetSettings
from ecs_core.perception.convolutions import for_inference
from ecs_core.perception.device import ahead, reading_threads
from ecs_core.progress import Progress, portion, silent
from ecs_core.tracks import Floats, Ints

Batch = tuple[faces.Images, Ints, Ints]
"""The faces, their classes and their persons."""
EMA_DECAY = 0.999
_READ_AT_ONCE = 640
"""Shuffled faces to ask for in one read: a seek costs as much as seven frames in order."""
_CHECK_FACES, _SCORED_FACES = 96, 1500


def train(
    examples: Sequence[Example],
    settings: FsfnetSettings,
    device: torch.device,
    folder: Path,
    backbone_file: Path | None = None,
    progress: Progress = silent,
) -> Trained:
    """Go on from the checkpoint in `folder`, if there is one. The weights are the average's."""
    journal = loop.Journal(folder)
    loop.reseed(settings.seed)
    network = FSFNet(settings)
    if not journal.state["parts"]:
        backbones.pretrain(network.backbone, settings.backbone, backbone_file)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    network.backbone.requires_grad_(not settings.frozen).train(not settings.frozen)
    # The decay takes 5,000 steps to reach its full value, or a short run would never move it.
    average = ModelEmaV3(network, EMA_DECAY, use_warmup=True, warmup_gamma=5, warmup_power=1)
    looks = UsualLooks(network, examples, settings.view, mirrored=True)
    course = _course(network, average, examples, looks, settings, journal)
    loop.run(course, journal, settings.seed, portion(progress, 0, 0.85))

    predictor = Predictor(average.module, settings, looks)
    scored = excerpts(scoring.counted(scoring.judged(examples)), _SCORED_FACES, longest=75)
    found = predictor.probabilities(scored, portion(progress, 0.85, 0.95))
    classes = [probabilities.argmax(axis=1) for probabilities in found]
    scores = [*scoring.baselines(scored), scoring.score("model", scored, classes)]
    progress(0.95, "Mapping the features")
    seen = look_inside(predictor, scored, classes, settings)
    return Trained(weights_of(average.module), scores, journal.curve, seen)


def _course(
    network: FSFNet,
    average: ModelEmaV3,
    examples: Sequence[Example],
    looks: UsualLooks,
    settings: FsfnetSettings,
    journal: loop.Journal,
) -> loop.Course[Batch]:
    device, reader = network.positions.device, faces.Reader(examples, settings.view)
    learnt = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(learnt, settings.learning_rate, fused=True)
    gradients = loop.Gradients(optimizer, device)
    picks = labelled(examples, (i for i, e in enumerate(examples) if not e.held_out))
    classes = classes_at(examples, picks)
    people = persons_at(examples, picks)
    odds = _odds(classes, people)
    steps = settings.epoch_steps or -(-len(picks) // settings.batch)
    sample = spread(
        labelled(examples, (i for i, e in enumerate(examples) if e.held_out)), _CHECK_FACES
    )

    @cache
    def stem() -> FSFNet:
        """Made at the first step, when a resumed training has its weights."""
        return for_inference(network) if settings.frozen else network

    def load(group: list[Ints]) -> list[Batch]:
        edges = np.cumsum([len(batch) for batch in group])[:-1]
        images = np.split(reader.read(picks[np.concatenate(group)]), edges)
        return [(own, classes[at], people[at]) for own, at in zip(images, group, strict=True)]

    def batches(rng: np.random.Generator, first: int) -> Iterator[Batch]:
        if settings.epoch_steps:
            order = rng.choice(len(picks), steps * settings.batch, p=odds)
        else:
            order = rng.permutation(len(picks))
        left, size = np.array_split(order, steps)[first:], -(-_READ_AT_ONCE // settings.batch)
        groups: list[list[Ints]] = [list(left[at : at + size]) for at in range(0, len(left), size)]
        return chain.from_iterable(ahead(load, groups, reading_threads(device)))

    def learn(batch: Batch, epoch: int) -> Tensor:
        images, wanted = tensor(batch[0], device), torch.from_numpy(batch[1]).to(device)
        images, wanted, flipped = mirror(images, wanted, settings.classes)
        if settings.relative:  # A distortion would itself be a departure from the usual look.
            sides = zip(batch[2].tolist(), flipped, strict=True)
            usual = torch.stack([looks.of(person)[int(side)] for person, side in sides])
        else:
            images = distort(images)
        frozen: dict[tuple[int, int], Tensor] = {}

        def summed_loss(rows: slice) -> Tensor:
            tokens = frozen.get((rows.start, rows.stop))
            if tokens is None:
                tokens = stem().tokens(images[rows])
                tokens = departure(tokens, usual[rows]) if settings.relative else tokens
            if settings.frozen:
                frozen[rows.start, rows.stop] = tokens
            return functional.cross_entropy(network(tokens).logits, wanted[rows], reduction="sum")

        optimizer.param_groups[0]["lr"] = settings.learning_rate * settings.decay**epoch
        loss = sam.gradients(network, lambda: gradients.compute(summed_loss, len(wanted)))
        gradients.step()
        average.update(network, journal.state["step"] + 1)
        return loss

    def check() -> float | None:
        if not len(sample):
            return None
        outputs = Predictor(average.module, settings, looks).outputs(examples, sample)
        guesses = torch.cat([output.logits.argmax(1) for output in outputs]).numpy()
        return 100 * float(np.mean(guesses == classes_at(examples, sample)))

    parts = {
        "network": network,
        "optimizer": optimizer,
        "average": average,
        "scaler": gradients.scaler,
    }
    return loop.Course(parts, settings.epochs, steps, batches, learn, check)


def _odds(classes: Ints, people: Ints) -> Floats:
    """Each class is drawn equally often, and within it no one person dominates."""
    _, group, sizes = np.unique(people * 4 + classes, return_inverse=True, return_counts=True)
    odds = sizes[group] ** -0.5
    odds /= np.bincount(classes, odds)[classes]
    return odds / odds.sum()
