"""What the closer looks under the leaderboard have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from ecs_core.metrics import Convention
from ecs_core.progress import Progress
from ecs_core.web.results import remembered
from ecs_core.workflows.compare import Leaderboard
from ecs_core.workflows.comparison.cases import Case, cases
from ecs_core.workflows.comparison.contest import Contest
from ecs_core.workspace import Workspace

Result = TypeVar("Result")


@dataclass(frozen=True)
class View:
    """What the page compares, and how it came out."""

    workspace: Workspace
    contest: Contest
    convention: Convention
    board: Leaderboard

    @property
    def runs(self) -> list[str]:
        """The best first."""
        return [standing.name for standing in self.board.standings]

    def case(self, person_id: int) -> Case:
        own = tuple(entry for entry in self.contest.entries if entry.person.id == person_id)
        return next(cases(self.workspace, replace(self.contest, entries=own)))

    def work_out(self, slot: str, compute: Callable[[Progress], Result]) -> Result:
        return remembered(slot, (self.contest, self.convention), compute)
