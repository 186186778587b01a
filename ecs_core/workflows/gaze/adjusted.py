"""Storing a user's changes to a run's targets as a new run.

It becomes the run that exports, training and new codings use, so only the owner may.
"""

from itertools import count

import numpy as np

from ecs_core.errors import ForbiddenError
from ecs_core.labels import Labels
from ecs_core.workspace import Workspace, persons, runs, videos
from ecs_core.workspace.runs import Run
from ecs_core.workspace.team import Viewer

_CHANGED_CONFIDENCE = 0.75


def save(workspace: Workspace, base: Run, labels: Labels, by: Viewer) -> Run:
    """Only `base`, if it is itself adjusted, gives up its name to the new run."""
    if not by.owner:
        raise ForbiddenError(by.name, "only the owner saves runs", "Ask them to.")
    frames = videos.frame_table(workspace, persons.get(workspace, base.person_id).video_id)
    before = runs.confidence(workspace, base.id)
    same = frames.states(labels) == frames.states(runs.labels(workspace, base.id))
    confidence = None if before is None else np.where(same, before, _CHANGED_CONFIDENCE)
    settings = base.settings | {
        "adjusted": True,
        "adjusted_from": base.name,
        "adjusted_by": by.name,
    }
    return runs.add(workspace, base.person_id, _name(workspace, base), labels, confidence, settings)


def _name(workspace: Workspace, base: Run) -> str:
    """One that no other run of the person has, nor any method's, model's or file's."""
    if base.settings.get("adjusted"):
        return base.name
    own = {run.name for run in runs.of_person(workspace, base.person_id)}
    return next(
        name
        for name in (f"adjusted {n}" if n > 1 else "adjusted" for n in count(1))
        if name not in own and all(r.settings.get("adjusted") for r in runs.named(workspace, name))
    )
