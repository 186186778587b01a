"""What a reader must know to weigh a leaderboard."""

from collections import Counter
from collections.abc import Iterator

from ecs_core.workflows.comparison.contest import Contest
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, runs, targets

_SAW = {"labels": "saw the reviewed labels of", "video": "saw", "unknown": "unknown for"}


def training(contest: Contest, name: str) -> str:
    """What a run's model saw of the scored videos; empty where it is no model."""
    seen = {
        (entry.person.video_id, entry.runs[name].settings.get("seen_in_training", "unknown"))
        for entry in contest.entries
        if "model" in entry.runs[name].settings
    }
    n, total = Counter(how for _, how in seen), len({video for video, _ in seen})
    said = [f"{words} {n[how]} of {total} videos" for how, words in _SAW.items() if n[how]]
    return "; ".join(said) or ("saw none of these videos" if seen else "")


def notes(workspace: Workspace, contest: Contest) -> Iterator[str]:
    """Who and what was left out, and which runs the reference favours."""
    if contest.passed_over:
        yield (
            f"Not shown, as they label few of these videos: {', '.join(contest.passed_over)}."
            " Name the runs to compare them on the videos that they share."
        )
    if contest.left_out:
        yield (
            f"Left out, as not every run has labelled them: {counted(contest.left_out, 'person')}"
            f" whom {contest.coder} reviewed."
        )
    origins = (entry.coding.run_id for entry in contest.entries if entry.coding.run_id)
    for name, n in Counter(runs.get(workspace, run_id).name for run_id in origins).items():
        if name in contest.runs:
            yield (
                f"For {n} of {len(contest.entries)} persons the reference was made by correcting"
                f" the run {name}, which favours that run. Blind coding avoids this."
            )


def warnings(workspace: Workspace, contest: Contest) -> Iterator[str]:
    """Targets that count as contact on one side only, which makes every look at them a mistake."""
    coded = targets.of(workspace, "codings", (entry.coding.id for entry in contest.entries))
    entries = [entry for entry in contest.entries if entry.coding.id in coded]
    for name in contest.runs:
        made = targets.of(workspace, "runs", (entry.runs[name].id for entry in entries))
        unlike: Counter[tuple[str, bool]] = Counter()
        for entry in entries:
            own = {(t.name, t.contact) for t in coded[entry.coding.id]}
            theirs = {(t.name, t.contact) for t in made[entry.runs[name].id]}
            unlike.update((t, contact) for t, contact in theirs - own if (t, not contact) in own)
        for (target, contact), n in unlike.items():
            yes, no = (name, contest.coder) if contact else (contest.coder, name)
            yield (
                f"“{target}” counts as contact for {yes} but not for {no}"
                f" ({counted(n, 'person')}), so every look at it is scored as a mistake."
                " Make them alike on the Gaze page, or under Targets in Review."
            )
