"""Adding files, starting a job, regrouping persons and keeping a workspace, small and 10× that."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

import ecs_core
from benchmarks import footage
from benchmarks.simulator import invented_sequences, simulate
from benchmarks.timing import header, row, timed
from ecs_core.workflows.assist import scatter_ranking
from ecs_core.workflows.discover import label_video
from ecs_core.workflows.jobs import submit
from ecs_core.workspace import Workspace, backups, codings, derived, jobs, persons, runs, videos
from ecs_core.workspace.persons import Person, Tracklet
from tests.support.simulated import add_simulated

Times = Iterator[tuple[str, float]]


def files(folder: Path, clip: Path, count: int) -> Times:
    """Each file is the clip with a number in a trailing box, which players pass over."""
    workspace, recordings = Workspace(folder / "ws"), folder / "recordings"
    recordings.mkdir()
    for number in range(count):
        box = b"\0\0\0\x0cfree" + number.to_bytes(4)
        (recordings / f"P{number}.mp4").write_bytes(clip.read_bytes() + box)
    for title in "Add the files", "Add them again":
        added = timed(lambda: ecs_core.add_videos(recordings, workspace))
        assert len(added.result.videos) == count
        yield title, added.wall_s
    moved = recordings.rename(folder / "moved")
    yield "Find them after a move", timed(lambda: ecs_core.add_videos(moved, workspace)).wall_s
    yield "Check the workspace", timed(lambda: ecs_core.check(workspace)).wall_s
    yield "Back it up", timed(lambda: backups.make(workspace.database, "asked")).wall_s
    yield "Run an empty job in a new runner", timed(lambda: _empty_job(workspace)).wall_s


def regrouping(folder: Path, minutes: int) -> Times:
    """One simulated person in two tracklets, with a run and a coding."""
    workspace = Workspace(folder / "persons")
    person = _in_two_tracklets(workspace, minutes)
    (run,) = label_video(workspace, person.video_id)
    labels = runs.labels(workspace, run.id)
    codings.start(workspace, person.id, "coder1", labels, origin="run", run_id=run.id)
    split = timed(lambda: ecs_core.split_person(workspace, person.id, [1]))
    yield "Split a person", split.wall_s
    merge = timed(lambda: ecs_core.merge_persons(workspace, person.id, split.result.id))
    yield "Merge two", merge.wall_s
    yield "Rename one", timed(lambda: ecs_core.rename_person(workspace, person.id, "host")).wall_s


def _empty_job(workspace: Workspace) -> None:
    submit(workspace, scatter_ranking, "Checking")
    while jobs.pending(workspace):
        time.sleep(0.005)


def _in_two_tracklets(workspace: Workspace, minutes: int) -> Person:
    talk = simulate(1000, seconds=60 * minutes, sequences=invented_sequences(0))
    person = add_simulated(workspace, talk)
    video, middle = videos.get(workspace, person.video_id), len(talk.frames) // 2
    halves = Tracklet(0, 0, middle), Tracklet(1, middle, len(talk.frames))
    for number, start, end in halves:
        half = talk.track.take((talk.track.frame >= start) & (talk.track.frame < end))
        path = derived.tracklet_numbers(workspace, video, number)
        replace(half, tracklet=np.full(len(half), number)).save(path)
    boxes = persons.boxes(workspace, person.id)
    persons.replace_tracklets(workspace, video.id, [(half, person.id, boxes) for half in halves])
    return person


def main(count: int = 100, minutes: int = 6) -> None:
    columns = {}
    with TemporaryDirectory() as name:
        clip = Path(name) / "clip.mp4"
        footage.ffmpeg("-i", footage.source(), "-t", 4, "-vf", "scale=-2:360", clip)
        for scale in 1, 10:
            folder = Path(name) / str(scale)
            times = [*files(folder, clip, count * scale), *regrouping(folder, minutes * scale)]
            columns[f"{count * scale:,} files; {minutes * scale} minutes"] = dict(times)
    header("Seconds", *columns)
    for title, _ in times:
        row(title, *(f"{column[title]:.2f}" for column in columns.values()))


if __name__ == "__main__":
    typer.run(main)
