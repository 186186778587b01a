"""Do the models carry over to a new person? The labelled clips, leaving one out at a time.

Each model (`quick`) learns from the default method's labels of the other clips, never from a
reference, and is scored on the reference labels of the one left out. Frames are pooled.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.accuracy import labelled_clips
from benchmarks.timing import header, row
from ecs_core import formats, metrics
from ecs_core.labels import Labels
from ecs_core.workflows.analyze import analyze
from ecs_core.workflows.predict import predict
from ecs_core.workflows.train import train
from ecs_core.workspace import Workspace, bin, persons, runs, videos
from ecs_core.workspace.videos import Video

KINDS = ("mstcn", "fsfnet")


def clips_workspace(folder: Path, analysed: Path | None) -> Workspace:
    """A new workspace with just the labelled clips, or a copy of one that has them analysed."""
    if analysed:
        shutil.copytree(analysed, folder)
    elif failures := analyze(labelled_clips(), folder).failures:
        raise failures[0]
    workspace, names = Workspace(folder), [clip.name for clip in labelled_clips()]
    for video in videos.every(workspace):
        if video.name not in names:
            bin.discard(workspace, "video", video.id)
    return workspace


def show_only(workspace: Workspace, everything: list[Video], shown: list[Video]) -> None:
    for video in everything:
        (bin.bring_back if video in shown else bin.discard)(workspace, "video", video.id)


def main(analysed: Path | None = None) -> None:
    """`analysed` is a workspace that has the clips analysed already."""
    rows: dict[str, list[tuple[metrics.States, metrics.States]]] = {}
    with TemporaryDirectory() as folder:
        workspace = clips_workspace(Path(folder) / "ws", analysed)
        clips = videos.every(workspace)
        for clip in clips:
            for kind in KINDS:
                show_only(workspace, clips, [other for other in clips if other != clip])
                train(workspace, kind, kind, overwrite=True, teacher=runs.DEFAULT)
                show_only(workspace, clips, [clip])
                predict(workspace, kind)
            frames = videos.frame_table(workspace, clip.id)
            path = next(c for c in labelled_clips() if c.name == clip.name).with_suffix(".txt")
            reference = frames.states(formats.read_labels(path)[0].labels)
            always = frames.states(Labels()) + 1
            rows.setdefault("always contact", []).append((reference, always))
            for run in runs.of_person(workspace, persons.of_video(workspace, clip.id)[0].id)[::-1]:
                if run.name in (runs.DEFAULT, *KINDS):
                    states = frames.states(runs.labels(workspace, run.id))
                    rows.setdefault(run.name, []).append((reference, states))

    names = (Path(clip.name).stem for clip in clips)
    header("", "Balanced", "Accuracy", "Edit", "F1@50", "Kappa", *names)
    for name, pairs in rows.items():
        s = metrics.count(pairs).scores()
        pooled = (f"{x:.1f}" for x in (s.balanced_accuracy, s.accuracy, s.edit, s.f1_50))
        each = (f"{metrics.score(*pair).accuracy:.1f}" for pair in pairs)
        row(name, *pooled, f"{s.kappa:.2f}", *each)


if __name__ == "__main__":
    typer.run(main)
