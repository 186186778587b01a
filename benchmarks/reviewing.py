"""What the review aids are worth.

Everything but the scatter check on clips is simulated. Work on the aids with seeds under 100.
"""

import tempfile
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

import numpy as np
import typer

from benchmarks.accuracy import labelled_clips
from benchmarks.scripted_coder import GOAL, Session, from_nothing
from benchmarks.simulator import simulate
from benchmarks.timing import header, row, timed
from ecs_core import formats
from ecs_core.labels import FrameTable, Interval, Labels, Span, State
from ecs_core.labels.edits import crop
from ecs_core.targets import default
from ecs_core.targets.aids import beliefs, queue, refit, scatter
from ecs_core.targets.aids.scatter import Scatter
from ecs_core.tracks import Track
from ecs_core.workflows.analyze import analyze
from ecs_core.workspace import Workspace, derived, persons, videos

NOISES_DEG = (1, 3, 5)
SECONDS = 180
SHIFTS_MS = (0, 1000, -1000)


def shifted(labels: Labels, frames: FrameTable, by_ms: int) -> Labels:
    moved = (
        Interval(start + by_ms, end + by_ms, value) for start, end, value, _ in labels.intervals
    )
    return replace(labels, intervals=tuple(crop(moved, [Span(0, frames.duration_ms)])))


def scatter_checks(track: Track, frames: FrameTable, labels: Labels) -> list[Scatter]:
    """Of wholly reviewed labels as they are, one second late and one second early."""
    labels = replace(labels, reviewed=(Span(0, frames.duration_ms),))
    found = (scatter.check(track, frames, shifted(labels, frames, by_ms)) for by_ms in SHIFTS_MS)
    return [result or Scatter(np.nan, np.nan, (), 0) for result in found]


def queue_table(sessions: dict[int, list[Session]]) -> None:
    header("Noise", "Accuracy at the start", "Queue ranked once", "Ranked anew as the coder goes")
    for noise_deg, group in sessions.items():
        wrong = [session.wrong.mean() for session in group]
        once, anew = (
            np.average([session.caught(0.2, learning=learning) for session in group], weights=wrong)
            for learning in (False, True)
        )
        row(f"{noise_deg}°", f"{1 - np.mean(wrong):.1%}", f"{once:.0%}", f"{anew:.0%}")


def effort_table(sessions: dict[int, list[Session]]) -> None:
    header("Noise", "Coder", "Edits", "Of those from nothing", "Accepts", "Video watched")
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
            counts = f"{edits:.1f}", f"{edits / by_hand:.0%}", f"{accepts:.0f}", f"{watched:.0%}"
            row(f"{noise_deg}°", coder, *counts)


def simulated_scatter_table(sessions: dict[int, list[Session]]) -> None:
    flagged = "Flagged: right", "Flagged: shifted"
    named = "Shift named: right", "Shift named within 0.2 s: shifted"
    header("Noise", "Right", "Shifted", "Both shifts rank above", *flagged, *named)
    for noise_deg, group in sessions.items():
        found = [scatter_checks(s.talk.track, s.frames, s.talk.truth) for s in group]
        scores = np.array([[check.score for check in three] for three in found])
        late_ms = np.array([[check.late_ms for check in three] for three in found])
        right, moved = scores[:, 0], scores[:, 1:]
        near = np.abs(late_ms - SHIFTS_MS)[:, 1:] <= 200
        shares = (right > scatter.LIMIT, moved > scatter.LIMIT, late_ms[:, 0] != 0, near)
        row(
            f"{noise_deg}°",
            f"{right.mean():.1%}",
            f"{moved.mean():.1%}",
            f"{(moved.min(axis=1) > right).sum()} of {len(group)}",
            *(f"{share.mean():.0%}" for share in shares),
        )


def clip_scatter_table(workspace: Workspace) -> None:
    header("Clip: score, and the shift named", "Looking away", "Right", "1 s late", "1 s early")
    references = {clip.name: clip.with_suffix(".txt") for clip in labelled_clips()}
    for video in (video for video in videos.every(workspace) if video.name in references):
        frames = videos.frame_table(workspace, video.id)
        track = derived.load_track(workspace, persons.of_video(workspace, video.id)[0])
        assert track is not None
        (reference,) = formats.read_labels(references[video.name])
        states = frames.states(reference.labels)
        away = (states[states <= State.CONTACT] == State.AWAY).mean()
        found = scatter_checks(track, frames, reference.labels)
        row(video.name, f"{away:.1%}", *(f"{c.score:.1%}, {c.late_ms} ms" for c in found))


def speed_table(seed: int) -> None:
    talk = simulate(seed, noise_deg=3, seconds=7200, pans=True, cuts=True)
    track, frames, run = talk.track, talk.frames, default.discover(talk.track, talk.frames)
    labels = replace(talk.truth, reviewed=(Span(0, frames.duration_ms // 2),))
    studied = timed(lambda: beliefs.study(track, frames))
    looks = studied.result
    assert looks
    believe = partial(beliefs.believe, looks, frames, labels, run)
    times = (
        studied,
        timed(lambda: refit.propose(looks, frames, labels, believe())),
        timed(lambda: queue.rank(frames, labels, track, believe(), {"default": run.labels})),
        timed(lambda: scatter.check(track, frames, labels)),
    )
    header("First use of a person", "Refit", "Queue", "Scatter check")
    row(*(f"{one.cpu_s:.2f} s" for one in times))


def main(first_seed: int = 1000, conversations: int = 30, workspace: Path | None = None) -> None:
    """A WORKSPACE in which the clips are analysed saves doing that again."""
    seeds = range(first_seed, first_seed + conversations)
    sessions = {
        noise_deg: [Session(simulate(seed, noise_deg=noise_deg, seconds=SECONDS)) for seed in seeds]
        for noise_deg in NOISES_DEG
    }
    print("Simulated: share of the wrong frames in the first 20% of the queue")
    queue_table(sessions)
    print(f"\nSimulated: effort to reach {GOAL:.0%} in {SECONDS} s of conversation")
    effort_table(sessions)
    print("\nSimulated: scatter score of the true labels, and of those shifted by 1 s")
    simulated_scatter_table(sessions)
    print("\nSimulated: processor time on two hours, half of them reviewed")
    speed_table(first_seed)
    print("\nClips: scatter score of the reference labels, and of those shifted by 1 s")
    with tempfile.TemporaryDirectory() as folder:
        if not workspace and (failures := analyze(labelled_clips(), folder).failures):
            raise failures[0]
        clip_scatter_table(Workspace(workspace or folder, create=False))


if __name__ == "__main__":
    typer.run(main)
