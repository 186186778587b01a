"""What a user asks of a training, and whether a workspace can meet it. Light enough for a page."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.models.learning import unfinished
from ecs_core.models.learning.examples import HELD_OUT_SHARE
from ecs_core.models.settings import TEACHERS, Kind, Settings, resolve
from ecs_core.workflows import models, sources
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, codings, persons, runs, videos
from ecs_core.workspace.videos import Video


@dataclass(frozen=True)
class Request:
    kind: Kind
    name: str
    settings: Settings
    images: str | None
    """A CSV of images to learn from instead of the workspace."""
    backbone_file: str | None
    test_on: list[str]
    """The names of the videos to hold out. Without any, training chooses."""

    @property
    def arguments(self) -> dict[str, Any]:
        """For `train`: complete, and fit for JSON."""
        own = asdict(self)
        settings = own.pop("settings")
        return {"name": self.name} | {key: value for key, value in own.items() if value} | settings


class Selection(NamedTuple):
    """The videos that a training reads."""

    videos: list[Video]
    reviewed: list[Video]
    """Those of them that a coder has reviewed in part or whole."""
    tested: list[Video]
    """Those of them that the user holds out."""


def make(
    kind: str,
    name: str,
    preset: str,
    changes: dict[str, Any],
    images: PathLike | None = None,
    backbone_file: PathLike | None = None,
    test_on: Sequence[str] = (),
) -> Request:
    """Raise `EcsError` for arguments that contradict each other."""
    listing, backbone = (
        str(Path(path).expanduser().resolve(strict=True)) if path else None
        for path in (images, backbone_file)
    )
    if (listing or backbone) and kind != "fsfnet":
        raise EcsError(listing or backbone, "only FSFNet reads this", "Leave it out.")
    implied: dict[str, Any] = {"backbone": "ir50"} if backbone else {}
    if listing:
        from ecs_core.models.fsfnet import image_list

        implied |= {"view": "face", "classes": image_list.class_count(Path(listing))}
        if any(changes.get(key, implied[key]) != implied[key] for key in ("view", "classes")):
            raise EcsError(images, "the list decides the view and the classes", "Leave those out.")
        if test_on:
            raise EcsError(images, "a list is tested on its own images", "Name no test videos.")
    tested = sorted({test_on} if isinstance(test_on, str) else set(test_on))
    settings = resolve(kind, preset, implied | changes)
    return Request(cast(Kind, kind), name, settings, listing, backbone, tested)


def check(workspace: Workspace, asked: Request, *, overwrite: bool) -> bool:
    """Raise `EcsError` if a request can't be met; else say whether it resumes a training."""
    folder = models.training_folder(workspace, asked.name)
    if (stopped := unfinished.read_request(folder)) and unfinished.has_checkpoint(folder):
        if stopped == asked.arguments:
            return True
        if not overwrite:
            raise EcsError(
                asked.name,
                "an unfinished training with other settings has this name",
                "Repeat its settings to resume it, choose another name, or ask to overwrite it.",
            )
    models.check_name(workspace, asked.name, overwrite=overwrite)
    teachers = dict.fromkeys([*TEACHERS, *runs.names(workspace)])
    if asked.settings.teacher not in teachers:
        raise sources.unknown("run", asked.settings.teacher, teachers)
    if not asked.images:
        selection = select(workspace, asked.settings, asked.test_on)
        if not selection.videos:
            raise EcsError(
                workspace.root, "it has no analysed video", "Add and analyse some first."
            )
        if len(selection.videos) == len(selection.tested):
            raise EcsError("test videos", "they leave none to learn from", "Name fewer.")
    return False


def outline(workspace: Workspace, asked: Request) -> str:
    """What a training would learn from, in a sentence or two."""
    if asked.images:
        return "It reads the list of images."
    chosen, reviewed, tested = map(len, select(workspace, asked.settings, asked.test_on))
    held_out = tested or int(HELD_OUT_SHARE * chosen)
    return (
        f"It reads {counted(chosen, 'analysed video')}, {reviewed or 'none'} reviewed,"
        f" and holds {held_out or 'none'} out to test on. A teacher labels what is not reviewed."
    )


def analysed(workspace: Workspace) -> dict[str, int]:
    """The videos' ids, by the names that they are shown under."""
    names = videos.display_names(workspace)
    return {names[video_id]: video_id for video_id in videos.analysed_ids(workspace)}


def select(workspace: Workspace, settings: Settings, test_on: Sequence[str]) -> Selection:
    """Reviewed videos come first. The synthetic sample counts only where there is nothing else."""
    named = analysed(workspace) if test_on else {}
    for name in test_on:
        if name not in named:
            raise sources.unknown("analysed video", name, named)
    tested = {named[name] for name in test_on}
    ids = videos.analysed_ids(workspace, with_synthetic=False) or videos.analysed_ids(workspace)
    coded = {coding.person_id for coding in codings.every(workspace) if coding.reviewed_ms}
    reviewed = {person.video_id for person in persons.every(workspace) if person.id in coded}
    shuffled = np.random.default_rng(settings.seed).permutation(ids).tolist()
    ranked = sorted((i for i in shuffled if i not in tested), key=lambda i: i not in reviewed)
    taken = tested.union(ranked[: settings.max_videos])
    return Selection(*(videos.with_ids(workspace, s) for s in (taken, taken & reviewed, tested)))
