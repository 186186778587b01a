"""Kill the app, with its analysis and training, at random moments while three coders edit."""

import random
import shutil
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import typer

import ecs_core
from benchmarks.coders import Coder
from benchmarks.timing import header, row
from ecs_core.labels import Labels
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.runner import drain
from ecs_core.workflows.upkeep import check
from ecs_core.workspace import Workspace, jobs, persons, runs
from tests.support.server import Server


class Outcome(NamedTuple):
    acknowledged: int
    lost: int
    problems: list[str]
    """What `ecs check` found after any kill."""
    interrupted_jobs: int
    analyses: int
    different: int
    """Analyses whose labels differ from those of one that was left alone."""


def crash(workspace: Workspace, clip: Path, kills: int, mean_life_s: float) -> Outcome:
    """The workspace holds `clip`, analysed. Copies of it are analysed between the kills."""
    (person,) = persons.every(workspace)
    coders = [Coder(workspace, f"coder {letter}", person.id) for letter in "ABC"]
    server, chance = Server(workspace.root), random.Random(1)
    problems: list[str] = []
    copies: list[int] = []
    interrupted = 0
    for _ in range(kills):
        if not any(job.kind == "analysis" for job in jobs.pending(workspace)):
            copy = shutil.copy(clip, workspace.root / "videos" / f"copy{len(copies)}.mp4")
            copies.append(add_videos([copy], workspace).videos[0].id)
            jobs.add(workspace, "analysis", "Analysing", {"video_ids": copies[-1:]})
        if not any(job.kind == "train" for job in jobs.pending(workspace)):
            model = {"kind": "mstcn", "name": f"model {chance.random()}"}
            jobs.add(workspace, "train", "Training", model)
        server.start()
        stop = threading.Event()
        with ThreadPoolExecutor() as pool:
            working = [pool.submit(coder.work, server, stop, 0.01) for coder in coders]
            stop.wait(chance.expovariate(1 / mean_life_s))
            server.kill()
        for future in working:
            future.result()
        problems += map(str, check(workspace))
        for job in jobs.pending(workspace):
            interrupted += job.state == "running"
            jobs.requeue(workspace, job.id)  # as Resume does: else repeated deaths end a job
    drain(workspace, "analysis")
    expected = _labels(workspace, person.video_id)
    return Outcome(
        sum(len(coder.acknowledged) for coder in coders),
        sum(coder.lost() for coder in coders),
        problems + [error for job in jobs.latest(workspace, "train") for error in job.errors],
        interrupted,
        len(copies),
        sum(_labels(workspace, video_id) != expected for video_id in copies),
    )


def _labels(workspace: Workspace, video_id: int) -> list[Labels]:
    return [
        runs.labels(workspace, run.id)
        for person in persons.of_video(workspace, video_id)
        for run in runs.of_person(workspace, person.id)
    ]


def main(kills: int = 100, mean_life_s: float = 3) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace, clip = Workspace(Path(folder) / "ws"), ecs_core.make_sample(folder)
        ecs_core.analyze(clip, workspace)
        outcome = crash(workspace, clip, kills, mean_life_s)
    header("Kills", *(name.replace("_", " ").capitalize() for name in outcome._fields))
    row(kills, *outcome)
    sys.exit(bool(outcome.lost or outcome.problems or outcome.different))


if __name__ == "__main__":
    typer.run(main)
