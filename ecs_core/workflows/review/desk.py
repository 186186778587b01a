"""What a coder sees of one person, and where they stopped."""

from dataclasses import dataclass

from ecs_core.labels import Labels
from ecs_core.workflows import sources
from ecs_core.workflows.review.blindness import is_blind
from ecs_core.workspace import Workspace, codings, runs, settings
from ecs_core.workspace.codings import Coding, Edit
from ecs_core.workspace.team import Viewer

UNDO_DEPTH = 1000
"""How many stored edits the editor is given to undo."""


@dataclass(frozen=True)
class Lane:
    """Labels shown for comparison: a run's, or with no `run_id` another coder's."""

    name: str
    run_id: int | None
    labels: Labels


@dataclass(frozen=True)
class Desk:
    """One coder's view of one person."""

    coding: Coding | None
    """`None` until the first edit: looking is not coding."""
    run_id: int | None
    """The run that the coding started from, or would start from."""
    labels: Labels
    history: list[Edit]
    blind: bool
    lanes: list[Lane]


def open_desk(workspace: Workspace, person_id: int, viewer: Viewer) -> Desk:
    """Read the viewer's coding, or the draft that their first edit would turn into one."""
    blind = is_blind(workspace, person_id, viewer)
    lanes = [] if blind else _lanes(workspace, person_id, viewer.name)
    while coding := codings.find(workspace, person_id, viewer.name):
        labels = codings.labels(workspace, coding.id)
        history = codings.history(workspace, coding.id, since=max(1, coding.revision - UNDO_DEPTH))
        # Read again if an edit landed between these reads.
        if codings.get(workspace, coding.id).revision == coding.revision:
            return Desk(coding, coding.run_id, labels, history, blind, lanes)
    run_id = None if blind else guiding_run(workspace, person_id, viewer)
    labels = runs.labels(workspace, run_id) if run_id else Labels()
    return Desk(None, run_id, labels, [], blind, lanes)


def guiding_run(workspace: Workspace, person_id: int, viewer: Viewer) -> int | None:
    """The run that the viewer's coding started from, or else the person's best."""
    coding = codings.find(workspace, person_id, viewer.name)
    if coding and coding.run_id:
        return coding.run_id
    best = sources.best_run(runs.of_person(workspace, person_id))
    return best.id if best else None


def place(workspace: Workspace, person_id: int, viewer: Viewer) -> int:
    """The time at which the viewer stopped, in ms."""
    return settings.get(workspace, f"review.place:{person_id}:{viewer.name}", 0)


def keep_place(workspace: Workspace, person_id: int, viewer: Viewer, time_ms: int) -> None:
    settings.put(workspace, f"review.place:{person_id}:{viewer.name}", time_ms)


def _lanes(workspace: Workspace, person_id: int, coder: str) -> list[Lane]:
    made = runs.of_person(workspace, person_id)
    coded = [c for c in codings.of_person(workspace, person_id) if c.coder != coder]
    return [
        *(Lane(run.name, run.id, runs.labels(workspace, run.id)) for run in made),
        *(Lane(coding.coder, None, codings.labels(workspace, coding.id)) for coding in coded),
    ]
