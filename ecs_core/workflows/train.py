"""Training a model on a workspace's labels."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.models import examples
from ecs_core.models.card import Card, Trained
from ecs_core.models.examples import Example
from ecs_core.models.scoring import Seen
from ecs_core.models.settings import (
    FACES,
    FPS,
    FsfnetSettings,
    MstcnSettings,
    Settings,
    SvmSettings,
    resolve,
)
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows import models, sources
from ecs_core.workflows.models import PathLike
from ecs_core.workspace import Workspace, codings, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike

if TYPE_CHECKING:
    from ecs_core.models.insight import Insight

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
    folder, lock = models.training_folder(workspace, name), models.claim(workspace, name)
    try:
        if not check(workspace, asked, overwrite=overwrite):
            models.clear(folder)
        return _train(workspace, asked, device, folder, progress)
    except (EcsError, OSError):
        if not (folder / "checkpoint.pt").exists():
            models.clear(folder)
        raise
    finally:
        lock.release()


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
        from ecs_core.models import image_list

        implied |= {"view": "face", "classes": image_list.class_count(Path(paths["images"]))}
        if any(changes.get(key, implied[key]) != implied[key] for key in ("view", "classes")):
            raise EcsError(images, "the list decides the view and the classes", "Leave those out.")
    settings = resolve(kind, preset, implied | changes)
    return {"kind": kind, "name": name, **paths, **asdict(settings)}


def check(workspace: Workspace, asked: dict[str, Any], *, overwrite: bool) -> bool:
    """Raise `EcsError` if a `request` can't be met; else say whether it resumes a training."""
    name, folder = asked["name"], models.training_folder(workspace, asked["name"])
    if (folder / "request.json").exists() and (folder / "checkpoint.pt").exists():
        if json.loads((folder / "request.json").read_text()) == asked:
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
    outside = ("kind", "name", "images", "backbone_file")
    values = {key: value for key, value in asked.items() if key not in outside}
    settings = resolve(asked["kind"], "quick", values)
    if not isinstance(settings, SvmSettings):
        from ecs_core.perception.device import choose

        choose(device)
    if not (folder / "request.json").exists():
        _freeze(workspace, asked, settings, folder, portion(progress, 0, _PREPARING))
    facts = json.loads((folder / "facts.json").read_text())
    data = examples.split(examples.restore(folder), settings.seed)
    if "images" not in asked:
        examples.require_enough(data, FPS)
        data = [replace(e, path=e.path and str(workspace.root / e.path)) for e in data]
    file = Path(asked["backbone_file"]) if "backbone_file" in asked else None
    trained, insight = _fit(data, settings, device, folder, file, portion(progress, _PREPARING, 1))
    card = Card(
        asked["name"],
        asked["kind"],
        values,
        facts["features"],
        FPS,
        None if "images" in asked else _seen(data if trained.weights else [], facts["inherited"]),
        trained.scores,
        trained.curve,
    )
    card = models.save(workspace, card, trained.weights)
    if insight:
        insight.save(models.insight_file(workspace, card.name))
    del data  # Windows can't delete a file that is still mapped.
    models.clear(folder)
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
        from ecs_core.models import self_training

        return self_training.train(data, settings, choose(device), folder, progress), None
    from ecs_core.models import face_training

    return face_training.train(data, settings, choose(device), folder, backbone_file, progress)


def _freeze(
    workspace: Workspace,
    asked: dict[str, Any],
    settings: Settings,
    folder: Path,
    progress: Progress,
) -> None:
    """Write the data, then the request that marks them as whole."""
    facts: dict[str, Any] = {"features": FACES, "inherited": []}
    if "images" in asked:
        from ecs_core.models import image_list

        examples.store(image_list.read(Path(asked["images"])), folder)
    else:
        examples.store(_gather(workspace, settings, facts, progress), folder)
    for name, content in ("facts.json", facts), ("request.json", asked):
        with atomic(folder / name) as partial:
            partial.write_text(json.dumps(content))


def _gather(
    workspace: Workspace, settings: Settings, facts: dict[str, Any], progress: Progress
) -> Iterator[Example]:
    """Note in `facts` which features these are, and whose teacher had learnt from a coder."""
    from ecs_core.workflows.training import model_inputs

    kind, count = (
        (FACES, settings.classes)
        if isinstance(settings, FsfnetSettings)
        else (settings.features, 2)
    )
    chosen, names = _chosen(workspace, settings), set()
    for done, person in enumerate(chosen):
        progress(done / len(chosen), "Reading the labels")
        if (who := model_inputs.subject(workspace, person)) is None:
            continue
        facts["features"], stretches = model_inputs.inputs(workspace, who, kind, FPS)
        names.add(facts["features"])
        if len(names) > 1:
            raise EcsError(
                who.video.name,
                "its features are from another gaze network than the other videos'",
                "Run one gaze network on all of them.",
            )
        run = model_inputs.teacher_run(workspace, person, settings.teacher)
        if run and run.settings.get("seen_in_training") == "labels":
            facts["inherited"].append(who.video.digest)
        teacher = model_inputs.teacher_labels(workspace, who, settings.teacher)
        coded = model_inputs.human_labels(workspace, person)
        for one in model_inputs.examples(who, stretches, teacher, coded, count):
            if (one.classes >= 0).any():
                inside = Path(one.path).relative_to(workspace.root) if one.path else ""
                yield replace(one, path=str(inside))


def _chosen(workspace: Workspace, settings: Settings) -> list[persons.Person]:
    """The synthetic sample counts only where there is nothing else."""
    analysed = [video for video in videos.every(workspace) if video.analysis]
    ids = [video.id for video in analysed if not video.synthetic] or [v.id for v in analysed]
    everyone = persons.every(workspace)
    coded = {coding.person_id for coding in codings.every(workspace) if coding.reviewed_ms}
    reviewed = {person.video_id for person in everyone if person.id in coded}
    shuffled = np.random.default_rng(settings.seed).permutation(ids).tolist()
    taken = set(sorted(shuffled, key=lambda id_: id_ not in reviewed)[: settings.max_videos])
    return [person for person in everyone if person.video_id in taken]


def _seen(data: list[Example], inherited: list[str]) -> dict[str, Seen]:
    given = [example for example in data if not example.held_out]
    human = {e.video for e in given if (e.reviewed & (e.classes >= 0)).any()} | {*inherited}
    return {e.video: "labels" if e.video in human else "video" for e in given}
