"""The trained models of a workspace: naming, listing, moving in and out. Imports no torch."""

import hashlib
import re
import shutil
import time
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ecs_core.errors import EcsError
from ecs_core.files import PARTIAL_PREFIX, PathLike, atomic
from ecs_core.models import card as cards
from ecs_core.models.card import Card, Weights
from ecs_core.models.learning import scoring, unfinished
from ecs_core.models.settings import TEACHERS
from ecs_core.workspace import Workspace, runs, videos
from ecs_core.workspace.database import WorkspaceLike

_METHOD_RUNS = (*TEACHERS, "xgaze", "xgaze-paper")
_LONGEST_NAME = 80


class Models(NamedTuple):
    cards: list[Card]
    """Newest first."""
    failures: list[EcsError]
    """Files among the models that can't be read."""


def model_file(workspace: Workspace, name: str) -> Path:
    """A name is the user's text: only its letters and a digest of it reach the file system."""
    letters = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:30] or "model"
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:10]
    return workspace.root / "models" / f"{letters}-{digest}.safetensors"


def insight_file(workspace: Workspace, name: str) -> Path:
    return model_file(workspace, name).with_suffix(".npz")


def training_folder(workspace: Workspace, name: str) -> Path:
    """Holds an unfinished training: its request, its frozen data and its checkpoint."""
    return workspace.root / "models" / "unfinished" / model_file(workspace, name).stem


def list_models(workspace: WorkspaceLike) -> Models:
    """The models of a workspace, and a line for each file that is no sound model."""
    found = Models([], [])
    for path in (Workspace.of(workspace).root / "models").glob("*.safetensors"):
        try:
            if not path.name.startswith(PARTIAL_PREFIX):
                found.cards.append(cards.read_card(path))
        except EcsError as error:
            found.failures.append(error)
    found.cards.sort(key=lambda card: (card.made_at, card.name), reverse=True)
    return found


def unfinished_requests(workspace: Workspace) -> list[dict[str, Any]]:
    """The arguments that take up each unfinished training."""
    folders = sorted(p for p in (workspace.root / "models" / "unfinished").glob("*") if p.is_dir())
    return [asked for folder in folders if (asked := unfinished.read_request(folder))]


def load(workspace: Workspace, name: str) -> tuple[Card, Weights]:
    return cards.read(_existing(workspace, name))


def score_notes(workspace: Workspace, card: Card) -> str:
    """What a model's scores were measured on, with the held-out videos that are here by name."""
    ids = [video.id for digest in card.held_out for video in videos.with_digest(workspace, digest)]
    names = videos.display_names(workspace) if ids else {}
    notes = scoring.caveat(card.scores, sorted(names[id_] for id_ in ids if id_ in names))
    if any(digest in (card.seen or {}) for digest in card.held_out):
        notes += " Its teacher had learnt from held-out reviewed labels, so this is no fair test."
    if card.kind == "fsfnet":
        notes += " This is a sample of frames before smoothing; Compare scores the whole run."
    return notes


def check_name(workspace: Workspace, name: str, *, overwrite: bool) -> None:
    """Refuse a name that is taken, or whose run would take over a method's or an import's."""
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable() and name == name.strip()):
        raise EcsError(
            f"model name {name[:_LONGEST_NAME]!r}",
            f"it must have 1 to {_LONGEST_NAME} printable characters and no space at either end",
            "Choose another.",
        )
    if name in _METHOD_RUNS or any("model" not in r.settings for r in runs.named(workspace, name)):
        raise EcsError(name, "a run that no model made has this name", "Name the model otherwise.")
    if model_file(workspace, name).exists() and not overwrite:
        raise EcsError(
            name, "a model of this name exists", "Choose another name, or ask to overwrite it."
        )


def claim(workspace: Workspace, name: str) -> AbstractContextManager[object]:
    """Hold a name for the length of a `with` block."""
    lock = FileLock(workspace.root / "locks" / model_file(workspace, name).stem)
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        raise EcsError(name, "it is being trained right now", "Wait, or cancel that.") from None


def save(workspace: Workspace, card: Card, weights: Weights) -> Card:
    """Store a model. A copy of the one that had its name goes to `models/bin`."""
    path = model_file(workspace, card.name)
    if path.exists():
        with atomic(_in_bin(path)) as copy:
            shutil.copyfile(path, copy)
    insight_file(workspace, card.name).unlink(missing_ok=True)
    return cards.write(path, card, weights)


def import_model(
    workspace: WorkspaceLike, path: PathLike, name: str | None = None, *, overwrite: bool = False
) -> Card:
    """Bring in a model of another workspace, or an MS-TCN++ checkpoint in its authors' layout."""
    from ecs_core.models import loading

    workspace, path = Workspace.of(workspace), Path(path).expanduser()
    card, weights = cards.read(path) if cards.is_ours(path) else loading.foreign(path)
    loading.restore(card, weights, path)
    card = replace(card, name=card.name if name is None else name)
    check_name(workspace, card.name, overwrite=overwrite)
    if training_folder(workspace, card.name).exists():
        raise EcsError(card.name, "an unfinished training has this name", "Choose another.")
    return save(workspace, card, weights)


def import_apart(workspace: Workspace, path: PathLike, name: str | None) -> Card:
    """`import_model` in a process of its own: trying a network out loads torch for good."""
    from ecs_core.workflows.analysis.workers import open_workers

    with closing(open_workers(None, most=1)) as workers:
        try:
            return workers.submit(partial(import_model, workspace.root, path, name)).result()
        except workers.deaths:
            raise EcsError(
                path, "reading it crashed", "Check the file and the free memory."
            ) from None


def export_model(
    workspace: WorkspaceLike, name: str, out: PathLike, *, overwrite: bool = False
) -> Path:
    """Copy a model to a `.safetensors` file, or into a folder."""
    source, target = _existing(Workspace.of(workspace), name), Path(out).expanduser()
    if target.suffix.lower() != source.suffix:
        target /= source.name
    if target.exists() and not overwrite:
        raise EcsError(target, "this file exists", "Choose another, or ask to overwrite it.")
    with atomic(target) as copy:
        shutil.copyfile(source, copy)
    return target


def delete_model(workspace: WorkspaceLike, name: str) -> Path:
    """Move a model to `models/bin`, from where it can be imported again. Its runs stay."""
    workspace = Workspace.of(workspace)
    path = _existing(workspace, name)
    insight_file(workspace, name).unlink(missing_ok=True)
    return path.replace(_in_bin(path))


def discard_training(workspace: Workspace, name: str) -> None:
    """Throw an unfinished training away."""
    with claim(workspace, name):
        unfinished.clear(training_folder(workspace, name))


def _existing(workspace: Workspace, name: str) -> Path:
    path = model_file(workspace, name)
    if not path.exists():
        known = ", ".join(card.name for card in list_models(workspace).cards)
        remedy = f"Choose from: {known}." if known else "Train or import one first."
        raise EcsError(name, "this workspace has no model of that name", remedy)
    return path


def _in_bin(path: Path) -> Path:
    folder = path.parent / "bin"
    folder.mkdir(exist_ok=True)
    return folder / f"{path.stem}-{time.time_ns()}{path.suffix}"
