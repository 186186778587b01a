"""A study's folder: recordings, two coders' ELAN files, and a model's per-frame predictions."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.footage import ffmpeg
from ecs_core import formats
from ecs_core.formats import Annotation, Document, Tier

SECONDS, FPS = 8, 25
CODERS = ("first", "second")


@dataclass(frozen=True)
class Study:
    """Inputs that all doors share, and the folder that one door works in."""

    inputs: Path
    work: Path

    @property
    def recordings(self) -> Path:
        return self.inputs / "recordings"

    @property
    def predictions(self) -> Path:
        return self.inputs / "predictions"

    @property
    def workspace(self) -> Path:
        return self.work / "workspace"

    def coded(self, coder: str) -> Path:
        return self.inputs / coder


def make(study: Study, clips: Sequence[Path], count: int) -> None:
    """Cut `count` different recordings from the clips. Their labels are random, for timing only."""
    rng = random.Random(0)
    for folder in study.recordings, study.predictions:
        folder.mkdir(parents=True)
    for number in range(count):
        name = f"P{number:03}"
        picture = f"fps={FPS},scale=-2:540,hue=h={number % 10}:b={number // 10 / 10}"
        ffmpeg(
            *("-i", clips[number % len(clips)], "-t", SECONDS, "-vf", picture),
            *("-preset", "veryfast", "-g", FPS, study.recordings / f"{name}.mp4"),
        )
        for coder in CODERS:
            bouts = tuple(
                Annotation(ms, ms + rng.randrange(600, 1600), "contact")
                for ms in range(0, SECONDS * 1000, 2000)
            )
            tier = Tier("eye contact", bouts, participant="person1")
            formats.write(Document(Path(), (tier,)), study.coded(coder) / f"{name}.eaf")
        rows = (f"{frame},{rng.random():.3f},person1\n" for frame in range(SECONDS * FPS))
        text = "frame,probability,participant\n" + "".join(rows)
        (study.predictions / f"{name}.csv").write_text(text)
