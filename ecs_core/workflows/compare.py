"""The leaderboard: runs against a coder's reviewed stretches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ecs_core.formats.spreadsheet import csv_text
from ecs_core.metrics import Convention, Counts, Scores
from ecs_core.metrics.resampling import Estimate, estimates
from ecs_core.metrics.scores import json_name
from ecs_core.progress import Progress, silent
from ecs_core.workflows.comparison import caveats
from ecs_core.workflows.comparison.cases import Case, tally
from ecs_core.workflows.comparison.contest import Contest, contest
from ecs_core.workflows.wording import FIGURES, baseline_title, score_table
from ecs_core.workspace import Workspace
from ecs_core.workspace.database import WorkspaceLike


@dataclass(frozen=True, eq=False)
class Standing:
    """One line of a leaderboard."""

    name: str
    counts: Counts
    """A row a video."""
    training: str
    """What the model saw of the scored videos in training; empty where it is no model."""

    @cached_property
    def scores(self) -> Scores:
        return self.counts.scores()

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """The scores with their bootstrap intervals over videos."""
        return estimates(self.counts)

    def minus(self, other: "Standing") -> dict[str, Estimate]:
        """The paired differences, from the same resamples of the videos."""
        return estimates(self.counts, other.counts)

    def to_json(self) -> dict[str, Any]:
        intervals = {
            json_name(name): None if low is None else [low, high]
            for name, (_, low, high) in self.estimates.items()
            if name != "frames"
        }
        scores = self.scores.to_json()
        return {"name": self.name, **scores, "training": self.training, "intervals": intervals}


@dataclass(frozen=True)
class Leaderboard:
    """Runs by falling kappa, and the constant answer that they have to beat."""

    coder: str
    standings: list[Standing]
    baseline: Standing
    videos: list[int]
    """The id for each row of the standings' counts."""
    notes: list[str]
    """What a reader must know to weigh the figures."""
    warnings: list[str]
    """What makes them misleading."""

    @property
    def lines(self) -> dict[str, Standing]:
        """The standings and then the baseline, by their titles."""
        named = {standing.name: standing for standing in self.standings}
        return named | {baseline_title(self.baseline.name): self.baseline}

    @property
    def scores(self) -> dict[str, Scores]:
        """Of each run."""
        return {standing.name: standing.scores for standing in self.standings}

    def to_text(self) -> str:
        table = score_table(self.scores, self.baseline.name, self.baseline.scores)
        seen = [f"In training, {s.name}: {s.training}." for s in self.standings if s.training]
        return "\n".join([table, *seen, *self.warnings, *self.notes])

    def to_csv(self) -> str:
        """A row for each run and figure."""
        rows = (
            (self.coder, standing.name, heading, *standing.estimates[name], standing.training)
            for standing in self.lines.values()
            for name, (heading, _) in FIGURES.items()
        )
        return csv_text(("reference", "run", "figure", "value", "low", "high", "in_training"), rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "coder": self.coder,
            "videos": len(self.videos),
            "runs": [standing.to_json() for standing in self.standings],
            "baseline": self.baseline.to_json(),
            "notes": [*self.warnings, *self.notes],
        }


def compare(
    workspace: WorkspaceLike,
    coder: str,
    run_names: Sequence[str] | None = None,
    *,
    convention: Convention = "default",
    unseen: bool = False,
    progress: Progress = silent,
) -> Leaderboard:
    """Score runs against the stretches that a coder has reviewed.

    Without names, it takes the runs that label most of the coder's persons. `unseen` leaves out
    the videos that any of them was trained on.
    """
    workspace = Workspace.of(workspace)
    planned = contest(workspace, coder, run_names)
    return leaderboard(workspace, planned.unseen() if unseen else planned, convention, progress)


def leaderboard(
    workspace: Workspace,
    contest: Contest,
    convention: Convention = "default",
    progress: Progress = silent,
) -> Leaderboard:
    """A sequence is a person's timeline; by the paper's convention, each of their tracklets."""

    def by_video(case: Case) -> list[tuple[int, slice]]:
        parts = case.tracklets if convention == "paper" else [slice(0, len(case.frames))]
        return [(case.entry.person.video_id, part) for part in parts]

    counted = tally(workspace, contest, by_video, convention, progress)
    standings = [
        Standing(name, counts, caveats.training(contest, name))
        for name, counts in counted.runs.items()
    ]
    return Leaderboard(
        contest.coder,
        sorted(
            standings, key=lambda s: (s.scores.kappa or 0, s.scores.accuracy or 0), reverse=True
        ),
        Standing(counted.baseline_name, counted.baseline, ""),
        counted.keys,
        list(caveats.notes(workspace, contest)),
        list(caveats.warnings(workspace, contest)),
    )
