"""A training's data, frozen at its start so that it resumes on the same labels."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.models.fsfnet import image_list
from ecs_core.models.learning import examples
from ecs_core.models.learning.examples import Example
from ecs_core.models.learning.scoring import Seen
from ecs_core.models.settings import FACES, FPS, FsfnetSettings
from ecs_core.progress import Progress
from ecs_core.workflows.training import inputs, teaching
from ecs_core.workflows.training.request import Request, select
from ecs_core.workspace import Workspace, persons
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video

_FACTS = "facts.json"


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    features: str
    """`landmarks`, `faces`, or the gaze network that made them."""
    inherited: list[str]
    """The digests of the videos whose teacher had learnt from a coder's labels of them."""

    @property
    def given(self) -> list[Example]:
        """What is not held out."""
        return [example for example in self.examples if not example.held_out]

    @property
    def seen(self) -> dict[str, Seen]:
        """By digest, what a model that learns from this has had of each video.

        What its teacher had counts too, even of a video that is held out.
        """
        human = {example.video for example in self.given if example.coded} | {*self.inherited}
        videos = [example.video for example in self.given] + self.inherited
        return {video: "labels" if video in human else "video" for video in videos}


def freeze(workspace: Workspace, asked: Request, folder: Path, progress: Progress) -> None:
    """Write the examples of a CSV of images, or else of the workspace, a person at a time."""
    settings, features, inherited = asked.settings, set[str](), list[str]()
    if isinstance(settings, FsfnetSettings):
        kind, count = FACES, int(settings.classes)
    else:
        kind, count = settings.features, 2

    def gather(chosen: list[Person]) -> Iterator[Example]:
        for person in chosen:
            # The time left is judged from the first share above 0, so that is the first step's.
            progress(0, "Getting ready")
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

    tested: list[Video] = []
    if asked.images:
        examples.store(image_list.read(Path(asked.images)), folder)
    else:
        selection = select(workspace, settings, asked.test_on)
        ids, tested = {video.id for video in selection.videos}, selection.tested
        examples.store(gather([p for p in persons.every(workspace) if p.video_id in ids]), folder)
    stored = examples.restore(folder)
    for video in tested:
        if not any(example.video == video.digest for example in stored):
            raise EcsError(video.name, "it has no labelled face to test on", "Test on another.")
    facts = {
        "features": next(iter(features), kind),
        "inherited": inherited,
        "tested": [video.digest for video in tested],
        "varied": sorted(examples.varied(stored)),
    }
    with atomic(folder / _FACTS) as partial:
        partial.write_text(json.dumps(facts))


def thaw(workspace: Workspace, folder: Path, seed: int) -> Dataset:
    """What `freeze` wrote, split by video. The workspace may have moved since."""
    facts, found = json.loads((folder / _FACTS).read_text()), examples.restore(folder)
    # A training that version 0.1.0 began has neither `tested` nor `varied`.
    held_out = facts.get("tested") or examples.fifth(found, seed, set(facts.get("varied", ())))
    placed = (replace(e, path=e.path and str(workspace.root / e.path)) for e in found)
    return Dataset(
        examples.holding_out(placed, set(held_out)), facts["features"], facts["inherited"]
    )
