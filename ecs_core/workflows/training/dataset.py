"""A training's data, frozen at its start so that it resumes on the same labels."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.models.fsfnet import image_list
from ecs_core.models.learning import examples
from ecs_core.models.learning.examples import Example
from ecs_core.models.learning.scoring import Seen
from ecs_core.models.settings import FACES, FPS, FsfnetSettings, Settings
from ecs_core.progress import Progress
from ecs_core.workflows.training import inputs, teaching
from ecs_core.workspace import Workspace, codings, persons, videos
from ecs_core.workspace.persons import Person

_FACTS = "facts.json"


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    features: str
    """`landmarks`, `faces`, or the gaze network that made them."""
    inherited: list[str]
    """The digests of the videos whose teacher had learnt from a coder's labels of them."""

    @property
    def seen(self) -> dict[str, Seen]:
        """By digest, what a model that learns from this has had of each video."""
        given = [example for example in self.examples if not example.held_out]
        human = {example.video for example in given if example.coded} | {*self.inherited}
        return {e.video: "labels" if e.video in human else "video" for e in given}


def freeze(
    workspace: Workspace, settings: Settings, images: str | None, folder: Path, progress: Progress
) -> None:
    """Write the examples of a CSV of `images`, or else of the workspace, a person at a time."""
    features, inherited = set[str](), list[str]()
    if isinstance(settings, FsfnetSettings):
        kind, count = FACES, int(settings.classes)
    else:
        kind, count = settings.features, 2

    def gather(chosen: list[Person]) -> Iterator[Example]:
        for done, person in enumerate(chosen):
            progress(done / len(chosen), "Reading the labels")
            if (who := inputs.subject(workspace, person)) is None:
                continue
            name, stretches = inputs.read(workspace, who, kind, FPS)
            features.add(name)
            if len(features) > 1:
                raise EcsError(
                    who.video.name,
                    "its features are from another gaze network than the other videos'",
                    "Run one gaze network on all of them.",
                )
            run = teaching.teacher_run(workspace, person, settings.teacher)
            if run and run.settings.get("seen_in_training") == "labels":
                inherited.append(who.video.digest or "")
            teacher = teaching.teacher_labels(workspace, who, settings.teacher)
            coded = teaching.human_labels(workspace, person)
            for one in teaching.examples(who, stretches, teacher, coded, count):
                if (one.classes >= 0).any():
                    inside = one.path and str(Path(one.path).relative_to(workspace.root))
                    yield replace(one, path=inside)

    found = image_list.read(Path(images)) if images else gather(_chosen(workspace, settings))
    examples.store(found, folder)
    with atomic(folder / _FACTS) as partial:
        facts = {"features": next(iter(features), kind), "inherited": inherited}
        partial.write_text(json.dumps(facts))


def thaw(workspace: Workspace, folder: Path, seed: int) -> Dataset:
    """What `freeze` wrote, split by video. The workspace may have moved since."""
    split = examples.split(examples.restore(folder), seed)
    placed = [replace(e, path=e.path and str(workspace.root / e.path)) for e in split]
    return Dataset(placed, **json.loads((folder / _FACTS).read_text()))


def _chosen(workspace: Workspace, settings: Settings) -> list[Person]:
    """The synthetic sample counts only where there is nothing else."""
    analysed = [video for video in videos.every(workspace) if video.analysis]
    ids = [video.id for video in analysed if not video.synthetic] or [v.id for v in analysed]
    everyone = persons.every(workspace)
    coded = {coding.person_id for coding in codings.every(workspace) if coding.reviewed_ms}
    reviewed = {person.video_id for person in everyone if person.id in coded}
    shuffled = np.random.default_rng(settings.seed).permutation(ids).tolist()
    taken = set(sorted(shuffled, key=lambda id_: id_ not in reviewed)[: settings.max_videos])
    return [person for person in everyone if person.video_id in taken]
