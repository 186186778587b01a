"""One round of training MS-TCN++: its loss, its batches and its steps."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ecs_core.models.features import mirrored
from ecs_core.models.learning import loop, scoring
from ecs_core.models.learning.examples import NO_LOSS, Example, class_counts, excerpts, pieces
from ecs_core.models.mstcn import prediction
from ecs_core.models.mstcn.network import MSTCN
from ecs_core.models.settings import LANDMARKS, MstcnSettings
from ecs_core.tracks import Floats, Ints

Piece = tuple[Floats, Ints]
"""Features and classes of consecutive frames."""
WINDOW_FRAMES, WINDOWS = 128, 8
SMOOTHING = 0.15
_LONGEST_FRAMES = 18_000
"""Twelve minutes, the paper's longest video. Longer tracklets are cut for training."""


def loss(logits: Tensor, classes: Tensor, class_weights: Tensor) -> Tensor:
    """The sum over stages and tracklets of cross-entropy and the truncated smoothing term.

    `classes` is (time, tracklets), negative for frames that carry no loss. Each tracklet's terms
    are means over its frames that do.
    """
    known = classes >= 0
    safe = classes.clamp(min=0)
    log_p = logits.log_softmax(3)
    right = torch.where(safe == 1, log_p[..., 1], log_p[..., 0])
    entropy = -(right * class_weights[safe] * known).sum(1) / known.sum(0).clamp(min=1)
    pairs = known[1:] & known[:-1]
    jumps = (log_p[:, 1:] - log_p[:, :-1].detach()).square().clamp(max=16).mean(3)
    roughness = (jumps * pairs).sum(1) / pairs.sum(0).clamp(min=1)
    return (entropy + SMOOTHING * roughness).sum()


def course(
    network: MSTCN,
    taught: Sequence[Example],
    judged: Sequence[Example],
    settings: MstcnSettings,
) -> loop.Course[list[Piece]]:
    """One round on the network's device."""
    device = network.device
    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    gradients = loop.Gradients(optimizer, device)
    counts = class_counts(taught, 2).clip(min=1)
    shares = counts / counts.sum()
    # The square root: full balance would let the rare class grow with every round.
    weights = shares**-0.5 / (shares**0.5).sum() if settings.balance else np.ones(2)
    class_weights = torch.tensor(weights, dtype=torch.float32, device=device)
    tracklets = [(one.features, one.classes) for one in pieces(taught, _LONGEST_FRAMES)]
    # At least twenty steps an epoch, however much the device could take at once.
    frames = min(prediction.batch_frames(device), int(counts.sum()) // 20)
    held_out = [example for example in judged if example.held_out]
    sample = excerpts(held_out, 2000 if settings.epoch_steps else 20_000, 1000)
    groups = prediction.batches([len(classes) for _, classes in tracklets], frames)

    def batches(rng: np.random.Generator, first: int) -> Iterator[list[Piece]]:
        if settings.epoch_steps:
            mirror = settings.features == LANDMARKS
            return iter(_windows(tracklets, settings.epoch_steps, mirror, rng)[first:])
        return ([tracklets[i] for i in groups[g]] for g in rng.permutation(len(groups))[first:])

    def learn(batch: list[Piece], epoch: int) -> Tensor:
        def summed_loss(rows: slice) -> Tensor:
            features, classes = zip(*batch[rows], strict=True)
            tensors = [torch.from_numpy(one.astype(np.int64)) for one in classes]
            padded = nn.utils.rnn.pad_sequence(tensors, padding_value=NO_LOSS).to(device)
            return loss(network(features), padded, class_weights)

        if settings.epoch_steps:
            optimizer.param_groups[0]["lr"] = settings.learning_rate * min(
                1, 2 * (1 - epoch / settings.epochs)
            )
        mean = gradients.compute(summed_loss, len(batch))
        gradients.step()
        return mean

    def check() -> float | None:
        if not sample:
            return None
        return scoring.score("", sample, prediction.classes(network, sample)).values["accuracy"]

    parts = {"network": network, "optimizer": optimizer, "scaler": gradients.scaler}
    steps = settings.epoch_steps or len(groups)
    return loop.Course(parts, settings.epochs, steps, batches, learn, check)


def _windows(
    tracklets: Sequence[Piece], steps: int, mirror: bool, rng: np.random.Generator
) -> list[list[Piece]]:
    """Random windows. A long tracklet gives more of them, but not in proportion."""
    known = [np.flatnonzero(classes >= 0) for _, classes in tracklets]
    odds = np.array([len(k) / max(len(k), WINDOW_FRAMES) ** 0.5 for k in known])
    windows = []
    for index in rng.choice(len(tracklets), steps * WINDOWS, p=odds / odds.sum()):
        features, classes = tracklets[index]
        start = max(
            min(rng.choice(known[index]) - WINDOW_FRAMES // 2, len(classes) - WINDOW_FRAMES), 0
        )
        rows = slice(start, start + WINDOW_FRAMES)
        flip = mirror and rng.random() < 0.5
        windows.append((mirrored(features[rows]) if flip else features[rows], classes[rows]))
    return [windows[at : at + WINDOWS] for at in range(0, len(windows), WINDOWS)]
