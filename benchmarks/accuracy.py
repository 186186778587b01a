"""The default method beside the paper's rule and always-contact: `python -m benchmarks.accuracy`.

It scores the clips that have reference labels, and then simulated conversations.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks import footage
from benchmarks.simulator import simulate
from benchmarks.timing import header, row
from ecs_core import formats, metrics
from ecs_core.labels import FrameTable, State
from ecs_core.targets import default, paper
from ecs_core.workflows.analyze import analyze
from ecs_core.workflows.discover import METHODS, label_video
from ecs_core.workspace import Workspace, persons, runs, videos

SEEDS = range(1000, 1060)
"""Nothing was tuned on these."""
ALWAYS = "always contact"

States = NDArray[np.int8]


def labelled_clips() -> list[Path]:
    files = sorted(footage.clips().iterdir())
    return [clip for clip in files if clip.suffix != ".txt" and clip.with_suffix(".txt").exists()]


def run_on(clips: Sequence[Path], methods: Sequence[str]) -> list[tuple[FrameTable, list[States]]]:
    """For each clip its frames, and the main person's states by each method."""
    results = []
    with TemporaryDirectory() as folder:
        analysed = analyze(clips, folder, method=methods[0])
        for failure in analysed.failures:
            raise failure
        workspace = Workspace(folder)
        by_name = {video.name: video for video in analysed.videos}
        for clip in clips:
            video_id = by_name[clip.name].id
            for method in methods[1:]:
                label_video(workspace, video_id, method)
            frames, main = (
                videos.frame_table(workspace, video_id),
                persons.of_video(workspace, video_id)[0],
            )
            made = {run.name: run.id for run in runs.of_person(workspace, main.id)}
            results.append(
                (frames, [frames.states(runs.labels(workspace, made[m])) for m in methods])
            )
    return results


def on_clips() -> None:
    clips = labelled_clips()
    pairs: dict[str, list[tuple[States, States]]] = {name: [] for name in (*METHODS, ALWAYS)}
    for clip, (frames, states) in zip(clips, run_on(clips, METHODS), strict=True):
        reference = frames.states(formats.read_labels(clip.with_suffix(".txt"))[0].labels)
        for name, predicted in zip(
            pairs, [*states, np.full_like(reference, State.CONTACT)], strict=True
        ):
            pairs[name].append((reference, predicted))
    accuracies = {
        name: [metrics.score(*pair).accuracy or 0.0 for pair in its] for name, its in pairs.items()
    }
    pooled = [metrics.count(its).scores() for its in pairs.values()]
    rows: dict[str, Sequence[float | None]] = {
        **{
            f"Accuracy, {clip.name}": [its[i] for its in accuracies.values()]
            for i, clip in enumerate(clips)
        },
        "Mean accuracy": [float(np.mean(its)) for its in accuracies.values()],
        "Balanced accuracy, pooled": [scores.balanced_accuracy for scores in pooled],
        "F1@50, pooled": [scores.f1_50 for scores in pooled],
    }
    header("%", *pairs)
    for name, values in rows.items():
        row(name, *(f"{value:.1f}" for value in values))


def simulated() -> None:
    header("Simulated, wrong frames", "default", "paper", ALWAYS, "default / paper")
    for noise_deg in (1, 3, 5):
        wrong = []
        for seed in SEEDS:
            talk = simulate(seed, noise_deg=noise_deg, pans=True, cuts=True)
            truth = talk.frames.states(talk.truth) == State.CONTACT
            found = (method.discover(talk.track, talk.frames) for method in (default, paper))
            guesses = [talk.frames.states(one.labels) == State.CONTACT for one in found]
            wrong.append([np.mean(guess != truth) for guess in (*guesses, True)])
        ours, theirs, always = np.mean(wrong, axis=0)
        row(
            f"{noise_deg}°", f"{ours:.1%}", f"{theirs:.1%}", f"{always:.1%}", f"{ours / theirs:.2f}"
        )


if __name__ == "__main__":
    on_clips()
    simulated()
