"""Training a model on a workspace's labels."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.models.card import Card, Trained
from ecs_core.models.learning import unfinished
from ecs_core.models.learning.examples import Example, require_enough
from ecs_core.models.settings import FPS, MstcnSettings, SvmSettings
from ecs_core.progress import Progress, silent
from ecs_core.workflows import models
from ecs_core.workflows.training import request
from ecs_core.workflows.training.request import Request
from ecs_core.workspace import Workspace
from ecs_core.workspace.database import WorkspaceLike


def train(
    workspace: WorkspaceLike,
    kind: str,
    name: str,
    *,
    preset: str = "quick",
    device: str = "auto",
    images: PathLike | None = None,
    backbone_file: PathLike | None = None,
    test_on: Sequence[str] = (),
    overwrite: bool = False,
    progress: Progress = silent,
    **changes: Any,
) -> Card:
    """Train an `mstcn`, `fsfnet` or `svm` and keep it under `name`.

    `changes` replace settings of the preset. `test_on` names the videos to hold out. FSFNet may
    learn from a CSV of `images` instead of the workspace. A training that was cut short goes on
    when it is asked for again, on the labels as they were when it began.
    """
    workspace = Workspace.of(workspace)
    asked = request.make(kind, name, preset, changes, images, backbone_file, test_on)
    folder = models.training_folder(workspace, name)
    with models.claim(workspace, name):
        try:
            if not request.check(workspace, asked, overwrite=overwrite):
                unfinished.clear(folder)
            card = _train(workspace, asked, device, folder, progress)
        except (EcsError, OSError):
            if not unfinished.has_checkpoint(folder):
                unfinished.clear(folder)
            raise
        unfinished.clear(folder)  # Only now: Windows can't delete data that is still mapped.
    return card


def _train(
    workspace: Workspace, asked: Request, device: str, folder: Path, progress: Progress
) -> Card:
    from ecs_core.workflows.training import dataset

    if not isinstance(asked.settings, SvmSettings):
        from ecs_core.perception.device import choose

        choose(device)
    if not unfinished.read_request(folder):
        dataset.freeze(workspace, asked, folder, progress)
        unfinished.write_request(folder, asked.arguments)
    data = dataset.thaw(workspace, folder, asked.settings.seed)
    if not asked.images:
        require_enough(data.given if asked.test_on else data.examples, FPS)
    trained = _fit(data.examples, asked, device, folder, progress)
    settings, scores, curve = asdict(asked.settings), trained.scores, trained.curve
    card = Card(asked.name, asked.kind, settings, data.features, FPS, None, scores, curve)
    if not asked.images:
        held_out = sorted({example.video for example in data.examples if example.held_out})
        card = replace(card, seen=data.seen if trained.weights else {}, held_out=held_out)
    card = models.save(workspace, card, trained.weights)
    if trained.insight:
        trained.insight.save(models.insight_file(workspace, card.name))
    return card


def _fit(
    data: list[Example], asked: Request, device: str, folder: Path, progress: Progress
) -> Trained:
    """Each kind imports only its own libraries."""
    settings = asked.settings
    if isinstance(settings, SvmSettings):
        from ecs_core.models import svm

        return (
            Trained({}, [], []) if settings.per_video else svm.train(data, settings.seed, progress)
        )
    from ecs_core.perception.device import choose

    if isinstance(settings, MstcnSettings):
        from ecs_core.models.mstcn import self_training

        return self_training.train(data, settings, choose(device), folder, progress)
    from ecs_core.models.fsfnet import training

    file = Path(asked.backbone_file) if asked.backbone_file else None
    return training.train(data, settings, choose(device), folder, file, progress)
