"""Wu and Sugano's iterative training: each round learns afresh from the last one's predictions."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from ecs_core.models.card import Trained
from ecs_core.models.checkpoints import weights_of
from ecs_core.models.learning import loop, scoring
from ecs_core.models.learning.examples import NO_LOSS, Example, excerpts
from ecs_core.models.mstcn import prediction
from ecs_core.models.mstcn.network import MSTCN
from ecs_core.models.mstcn.training import WINDOW_FRAMES, WINDOWS, course
from ecs_core.models.settings import MstcnSettings
from ecs_core.progress import Progress, portion, silent
from ecs_core.tracks import Ints

_FAR_DILATION = 16
_QUICK_FRAMES = 300_000
"""With random windows a round sees fewer than this, so no more are labelled for the next."""


def train(
    examples: Sequence[Example],
    settings: MstcnSettings,
    device: torch.device,
    folder: Path,
    progress: Progress = silent,
    after_round: Callable[[int, MSTCN], None] | None = None,
) -> Trained:
    """Go on from the checkpoint in `folder`, if there is one."""
    journal = loop.Journal(folder)
    given = [example for example in examples if not example.held_out]
    judged = scoring.judged(examples)
    if settings.epoch_steps:
        frames = max(
            _QUICK_FRAMES, settings.epochs * settings.epoch_steps * WINDOWS * WINDOW_FRAMES
        )
        given, judged = excerpts(given, frames, 3000), excerpts(judged, frames // 3, 3000)
    scores = journal.state.setdefault("scores", [])
    while True:
        number, taught = journal.state["round"], given
        if number > 1:
            edges = np.cumsum([len(example.classes) for example in given])[:-1]
            taught = list(map(relabel, given, np.split(journal.state["contact"].numpy(), edges)))
        loop.reseed(settings.seed, number)
        network = MSTCN(given[0].features.shape[1])
        network.silence_taps(
            _FAR_DILATION if settings.epoch_steps else max(len(e.classes) for e in given)
        )
        report = _in_round(progress, number, settings.rounds)
        learning = course(network.to(device), taught, judged, settings)
        loop.run(learning, journal, settings.seed, portion(report, 0, 0.9))
        if after_round:
            after_round(number, network)
        found = prediction.classes(network, judged, portion(report, 0.9, 0.93))
        score = scoring.score(f"round {number}", judged, found)
        if number == settings.rounds:
            rounds = [*(scoring.Score(**earlier) for earlier in scores), score]
            return Trained(weights_of(network), scoring.baselines(judged) + rounds, journal.curve)
        scores.append(asdict(score))
        contact = np.concatenate(prediction.classes(network, given, portion(report, 0.93, 1)))
        journal.save(round=number + 1, step=0, parts={}, contact=torch.from_numpy(contact))


def relabel(example: Example, predicted: Ints) -> Example:
    """The next round's labels. Reviewed frames keep theirs, and frames with no loss stay so."""
    fixed = example.reviewed | (example.classes == NO_LOSS)
    return replace(example, classes=np.where(fixed, example.classes, predicted))


def _in_round(progress: Progress, number: int, rounds: int) -> Progress:
    part = portion(progress, (number - 1) / rounds, number / rounds)
    return lambda share, doing: part(share, f"Round {number} of {rounds}, {doing}")
