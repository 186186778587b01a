"""Training a model on a workspace's labels."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ecs_core.errors import EcsError
from ecs_core.models.card import Card, Trained
from ecs_core.models.learning import unfinished
from ecs_core.models.learning.examples import Example, require_enough
from ecs_core.models.settings import (
    FPS,
    MstcnSettings,
    Settings,
    SvmSettings,
    resolve,
)
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows import models, sources
from ecs_core.workflows.models import PathLike
from ecs_core.workspace import Workspace, runs, videos
from ecs_core.workspace.database import WorkspaceLike

if TYPE_CHECKING:
    from ecs_core.models.fsfnet.insight import Insight

_PREPARING = 0.03


def train(
    workspace: WorkspaceLike,
    kind: str,
    name: str,
    *,
    preset: str = "quick",
    device: str = "auto",
    images: PathLike | None = None,
    backbone_file: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
    **changes: Any,
) -> Card:
    """Train an `mstcn`, `fsfnet` or `svm` and keep it under `name`.

    `changes` replace settings of the preset. FSFNet may learn from a CSV of `images` instead of
    the workspace. A training that was cut short goes on when it is asked for again, on the labels
    as they were when it began.
    """
    workspace = Workspace.of(workspace)
    asked = request(kind, name, preset, images, backbone_file, changes)
    folder = models.training_folder(workspace, name)
    with models.claim(workspace, name):
        try:
            if not check(workspace, asked, overwrite=overwrite):
                unfinished.clear(folder)
            return _train(workspace, asked, device, folder, progress)
        except (EcsError, OSError):
            if not unfinished.has_checkpoint(folder):
                unfinished.clear(folder)
            raise


def request(
    kind: str,
    name: str,
    preset: str,
    images: PathLike | None,
    backbone_file: PathLike | None,
    changes: dict[str, Any],
) -> dict[str, Any]:
    """Arguments for `train`, checked, complete and fit for JSON."""
    files = {"images": images, "backbone_file": backbone_file}
    paths = {key: str(Path(p).expanduser().resolve(strict=True)) for key, p in files.items() if p}
    if paths and kind != "fsfnet":
        raise EcsError(next(iter(paths.values())), "only FSFNet reads this", "Leave it out.")
    implied: dict[str, Any] = {"backbone": "ir50"} if backbone_file else {}
    if images:
        from ecs_core.models.fsfnet import image_list

        implied |= {"view": "face", "classes": image_list.class_count(Path(paths["images"]))}
        if any(changes.get(key, implied[key]) != implied[key] for key in ("view", "classes")):
            raise EcsError(images, "the list decides the view and the classes", "Leave those out.")
    settings = resolve(kind, preset, implied | changes)
    return {"kind": kind, "name": name, **paths, **asdict(settings)}


def check(workspace: Workspace, asked: dict[str, Any], *, overwrite: bool) -> bool:
    """Raise `EcsError` if a `request` can't be met; else say whether it resumes a training."""
    name, folder = asked["name"], models.training_folder(workspace, asked["name"])
    if (stopped := unfinished.read_request(folder)) and unfinished.has_checkpoint(folder):
        if stopped == asked:
            return True
        if not overwrite:
            raise EcsError(
                name,
                "an unfinished training with other settings has this name",
                "Repeat its settings to resume it, choose another name, or ask to overwrite it.",
            )
    models.check_name(workspace, name, overwrite=overwrite)
    teachers = dict.fromkeys([runs.DEFAULT, "paper", "paper-camera", *runs.names(workspace)])
    if asked["teacher"] not in teachers:
        raise sources.unknown("run", asked["teacher"], teachers)
    if "images" not in asked and not any(video.analysis for video in videos.every(workspace)):
        raise EcsError(workspace.root, "it has no analysed video", "Add and analyse some first.")
    return False


def _train(
    workspace: Workspace, asked: dict[str, Any], device: str, folder: Path, progress: Progress
) -> Card:
    from ecs_core.workflows.training import dataset

    outside = ("kind", "name", "images", "backbone_file")
    values = {key: value for key, value in asked.items() if key not in outside}
    settings = resolve(asked["kind"], "quick", values)
    if not isinstance(settings, SvmSettings):
        from ecs_core.perception.device import choose

        choose(device)
    if not unfinished.read_request(folder):
        preparing = portion(progress, 0, _PREPARING)
        dataset.freeze(workspace, settings, asked.get("images"), folder, preparing)
        unfinished.write_request(folder, asked)
    data = dataset.thaw(workspace, folder, settings.seed)
    if "images" not in asked:
        require_enough(data.examples, FPS)
    file = Path(asked["backbone_file"]) if "backbone_file" in asked else None
    trained, insight = _fit(
        data.examples, settings, device, folder, file, portion(progress, _PREPARING, 1)
    )
    card = Card(
        asked["name"],
        asked["kind"],
        values,
        data.features,
        FPS,
        None if "images" in asked else data.seen if trained.weights else {},
        trained.scores,
        trained.curve,
    )
    card = models.save(workspace, card, trained.weights)
    if insight:
        insight.save(models.insight_file(workspace, card.name))
    del data  # Windows can't delete a file that is still mapped.
    unfinished.clear(folder)
    return card


def _fit(
    data: list[Example],
    settings: Settings,
    device: str,
    folder: Path,
    backbone_file: Path | None,
    progress: Progress,
) -> tuple[Trained, "Insight | None"]:
    if isinstance(settings, SvmSettings):
        from ecs_core.models import svm

        trained = (
            Trained({}, [], []) if settings.per_video else svm.train(data, settings.seed, progress)
        )
        return trained, None
    from ecs_core.perception.device import choose

    if isinstance(settings, MstcnSettings):
        from ecs_core.models.mstcn import self_training

        return self_training.train(data, settings, choose(device), folder, progress), None
    from ecs_core.models.fsfnet import training

    return training.train(data, settings, choose(device), folder, backbone_file, progress)
