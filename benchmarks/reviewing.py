"""What the review aids are worth: `python -m benchmarks.reviewing [--first-seed N]`.

Everything but the scatter check on clips is simulated. Work on the aids with seeds under 100.
"""

import argparse
import tempfile
import time
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy import labelled_clips
from benchmarks.scripted_coder import GOAL, Session, from_nothing
from benchmarks.simulator import simulate
from ecs_core import formats
from ecs_core.labels import FrameTable, Interval, Labels, Span, State
from ecs_core.labels.edits import crop
from ecs_core.targets import default
from ecs_core.targets.aids import beliefs, queue, refit, scatter
from ecs_core.tracks import Track
from ecs_core.workflows.analyze import analyze
from ecs_core.workspace import Workspace, derived, persons, videos

NOISES_DEG = (1, 3, 5)
SECONDS = 180
SHIFT_MS = 1000


def shifted(labels: Labels, frames: FrameTable, by_ms: int) -> Labels:
    moved = (
        Interval(start + by_ms, end + by_ms, value) for start, end, value, _ in labels.intervals
    )
    return replace(labels, intervals=tuple(crop(moved, [Span(0, frames.duration_ms)])))


def scatter_scores(track: Track, frames: FrameTable, labels: Labels) -> list[float]:
    """Of the labels as they are, one second late and one second early."""
    found = (
        scatter.check(track, frames, shifted(labels, frames, by_ms))
        for by_ms in (0, SHIFT_MS, -SHIFT_MS)
    )
    return [result.score if result else np.nan for result in found]


def queue_table(sessions: dict[int, list[Session]]) -> None:
    print("| Noise | Accuracy at the start | Queue ranked once | Ranked anew as the coder goes |")
    print("|---|---|---|---|")
    for noise_deg, group in sessions.items():
        wrong = [session.wrong.mean() for session in group]
        once, anew = (
            np.average([session.caught(0.2, learning=learning) for session in group], weights=wrong)
            for learning in (False, True)
        )
        print(f"| {noise_deg}° | {1 - np.mean(wrong):.1%} | {once:.0%} | {anew:.0%} |")


def effort_table(sessions: dict[int, list[Session]]) -> None:
    print("| Noise | Coder | Edits | Of those from nothing | Accepts | Video watched |")
    print("|---|---|---|---|---|---|")
    for noise_deg, group in sessions.items():
        efforts = {
            "from nothing": [from_nothing(session.talk) for session in group],
            "queue": [s.correct(with_refit=False, with_lasso=False) for s in group],
            "queue, refit": [s.correct(with_refit=True, with_lasso=False) for s in group],
            "queue, refit, lasso": [s.correct(with_refit=True, with_lasso=True) for s in group],
        }
        by_hand = np.mean([effort.edits for effort in efforts["from nothing"]])
        for coder, found in efforts.items():
            edits, accepts, watched = np.mean([astuple(effort) for effort in found], axis=0)
            print(
                f"| {noise_deg}° | {coder} | {edits:.1f} | {edits / by_hand:.0%} | {accepts:.0f}"
                f" | {watched:.0%} |"
            )


def simulated_scatter_table(sessions: dict[int, list[Session]]) -> None:
    print(
        "| Noise | Right | Shifted | Both shifts rank above | Flagged: right | Flagged: shifted |"
    )
    print("|---|---|---|---|---|---|")
    for noise_deg, group in sessions.items():
        scores = np.array([scatter_scores(s.talk.track, s.frames, s.talk.truth) for s in group])
        right, moved = scores[:, 0], scores[:, 1:]
        print(
            f"| {noise_deg}° | {right.mean():.1%} | {moved.mean():.1%}"
            f" | {(moved.min(axis=1) > right).sum()} of {len(group)}"
            f" | {(right > scatter.LIMIT).mean():.0%} | {(moved > scatter.LIMIT).mean():.0%} |"
        )


def clip_scatter_table(workspace: Workspace) -> None:
    print("| Clip | Looking away | Right | 1 s late | 1 s early |\n|---|---|---|---|---|")
    references = {clip.name: clip.with_suffix(".txt") for clip in labelled_clips()}
    for video in (video for video in videos.every(workspace) if video.name in references):
        frames = videos.frame_table(workspace, video.id)
        track = derived.load_track(workspace, persons.of_video(workspace, video.id)[0])
        assert track is not None
        (reference,) = formats.read_labels(references[video.name])
        states = frames.states(reference.labels)
        away = (states[states <= State.CONTACT] == State.AWAY).mean()
        shares = [away, *scatter_scores(track, frames, reference.labels)]
        print(f"| {video.name} " + "".join(f"| {share:.1%} " for share in shares) + "|")


def speed_table(seed: int) -> None:
    talk = simulate(seed, noise_deg=3, seconds=7200, pans=True, cuts=True)
    track, frames, run = talk.track, talk.frames, default.discover(talk.track, talk.frames)
    labels = replace(talk.truth, reviewed=(Span(0, frames.duration_ms // 2),))
    clock = [time.process_time()]
    looks = beliefs.study(track, frames)
    assert looks
    clock.append(time.process_time())
    refit.propose(looks, frames, labels, beliefs.believe(looks, frames, labels, run))
    clock.append(time.process_time())
    believed = beliefs.believe(looks, frames, labels, run)
    queue.rank(frames, labels, track, believed, {"default": run.labels})
    clock.append(time.process_time())
    scatter.check(track, frames, labels)
    clock.append(time.process_time())
    print("| First use of a person | Refit | Queue | Scatter check |\n|---|---|---|---|")
    print("".join(f"| {seconds:.2f} s " for seconds in np.diff(clock)) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--conversations", type=int, default=30)
    parser.add_argument("--workspace", type=Path, help="one with the clips analysed")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.conversations)
    sessions = {
        noise_deg: [Session(simulate(seed, noise_deg=noise_deg, seconds=SECONDS)) for seed in seeds]
        for noise_deg in NOISES_DEG
    }
    print("Simulated: share of the wrong frames in the first 20% of the queue\n")
    queue_table(sessions)
    print(f"\nSimulated: effort to reach {GOAL:.0%} in {SECONDS} s of conversation\n")
    effort_table(sessions)
    print("\nSimulated: scatter score of the true labels, and of those shifted by 1 s\n")
    simulated_scatter_table(sessions)
    print("\nSimulated: processor time on two hours, half of them reviewed\n")
    speed_table(options.first_seed)
    print("\nClips: scatter score of the reference labels, and of those shifted by 1 s\n")
    with tempfile.TemporaryDirectory() as folder:
        if not options.workspace and (failures := analyze(labelled_clips(), folder).failures):
            raise failures[0]
        clip_scatter_table(Workspace(options.workspace or folder, create=False))


if __name__ == "__main__":
    main()
