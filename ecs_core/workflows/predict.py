"""Labelling a workspace's videos with a model."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.models.card import Card
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows import models
from ecs_core.workspace import Workspace, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.runs import Run


@dataclass(frozen=True)
class Predicted:
    runs: list[Run] = field(default_factory=list)
    """One for each analysed person, under the model's name."""
    failures: list[EcsError] = field(default_factory=list)


def predict(
    workspace: WorkspaceLike,
    name: str,
    *,
    device: str = "auto",
    smooth: bool = True,
    progress: Progress = silent,
) -> Predicted:
    """Label every analysed video. Whoever this model has labelled already is not done again.

    `smooth` evens FSFNet's frame-by-frame predictions out in time.
    """
    from ecs_core.workflows.training import inputs
    from ecs_core.workflows.training.labeller import Labeller

    workspace = Workspace.of(workspace)
    card, weights = models.load(workspace, name)
    models.check_name(workspace, name, overwrite=True)
    analysed = {video.id: video for video in videos.every(workspace) if video.analysis}
    everyone = [person for person in persons.every(workspace) if person.video_id in analysed]
    if not everyone:
        raise EcsError(workspace.root, "it has no analysed face", "Add and analyse a video first.")
    labeller, result = Labeller(workspace, card, weights, device, smooth=smooth), Predicted()
    earlier = {run.person_id: run for run in runs.named(workspace, name)}
    edges = np.cumsum([0, *(analysed[person.video_id].duration_ms for person in everyone)])
    for person, start, end in zip(everyone, edges / edges[-1], edges[1:] / edges[-1], strict=False):
        video = analysed[person.video_id]
        progress(start, video.name)
        numbers = [tracklet.number for tracklet in persons.tracklets(workspace, person.id)]
        made_from = {"analysis": video.analysis, "tracklets": zlib.crc32(str(numbers).encode())}
        settings = _settings(card, video.digest, smooth) | made_from
        run = earlier.get(person.id)
        # A per-video SVM has no weights that would show a change of its teacher.
        if run and weights and settings.items() <= run.settings.items():
            result.runs.append(run)
            continue
        try:
            if who := inputs.subject(workspace, person):
                found = labeller.label(who, portion(progress, start, end))
                run = runs.add(workspace, person.id, name, found.labels, found.confidence, settings)
                result.runs.append(run)
        except EcsError as error:
            result.failures.append(error)
    return result


def summary(made: Sequence[Run]) -> str:
    """How many persons a model labelled, and how many of their videos it had seen."""
    counts = Counter(run.settings.get("seen_in_training") for run in made)
    words = {
        "no": "new to the model",
        "video": "that it was trained on",
        "labels": "that it was trained on with reviewed labels",
        None: "that it may have been trained on",
    }
    parts = [f"{counts[seen]} {text}" for seen, text in words.items() if counts[seen]]
    total = f"{len(made)} {'person' if len(made) == 1 else 'persons'} labelled"
    return f"{total}: {', '.join(parts)}" if parts else total


def _settings(card: Card, digest: str | None, smooth: bool) -> dict[str, Any]:
    settings: dict[str, Any] = {"model": card.kind, "checksum": card.checksum}
    settings |= {"training": card.settings, "features": card.features, "fps": card.fps}
    if card.kind == "fsfnet":
        settings["smooth"] = smooth
    if card.settings.get("per_video"):
        settings["seen_in_training"] = "video"
    elif card.seen is not None:
        settings["seen_in_training"] = card.seen.get(digest or "", "no")
    return settings
