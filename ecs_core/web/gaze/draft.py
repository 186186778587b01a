"""The changes to a run's targets that the viewer has not saved yet."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.labels import Labels
from ecs_core.workflows.gaze import camera
from ecs_core.workspace import Workspace, runs
from ecs_core.workspace.runs import Run


@dataclass
class Draft:
    """It lives in the session, so it outlasts a visit to another page or person."""

    run: Run
    versions: list[Labels] = field(default_factory=list)
    """The run's labels, then the result of each change."""
    drawing: str | None = None
    """The id of the target that the next lasso is for."""
    problem: str = ""
    turn: int = 0
    """Counts changes. It is part of the widgets' keys, so that they start anew from the labels."""

    @property
    def labels(self) -> Labels:
        return self.versions[-1]

    @property
    def changed(self) -> bool:
        return len(self.versions) > 1

    def key(self, name: str) -> str:
        return f"gaze-{self.run.id}-{self.turn}-{name}"

    def change(self, how: Callable[[Labels], Labels]) -> None:
        """Make a change, or keep the reason why it was refused."""
        try:
            self.versions.append(how(self.labels))
        except EcsError as error:
            self.problem = str(error)
        self.draw(None)

    def undo(self) -> None:
        del self.versions[max(len(self.versions) - 1, 1) :]
        self.draw(None)

    def reset(self) -> None:
        del self.versions[1:]
        self.draw(None)

    def draw(self, target_id: str | None) -> None:
        self.drawing, self.turn = target_id, self.turn + 1


def of_run(workspace: Workspace, run: Run) -> Draft:
    """Unsaved changes pass on to a run that the camera switch has renewed."""
    drafts: dict[tuple[int, str], Draft] = st.session_state.setdefault("gaze-drafts", {})
    key = run.person_id, run.name
    if (old := drafts.get(key)) is None or old.run != run:
        labels, at_camera = runs.labels(workspace, run.id), camera.counts(workspace)
        carried = [camera.ticked(version, at_camera) for version in old.versions] if old else []
        drafts[key] = Draft(run, carried if carried[:1] == [labels] else [labels])
    return drafts[key]
