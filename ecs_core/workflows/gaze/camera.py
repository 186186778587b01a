"""Whether looking at the camera counts as contact: one answer for a whole workspace.

It does in a video call or an interview to the lens. Where people face each other, it does not.
"""

from dataclasses import replace

from ecs_core.errors import ForbiddenError
from ecs_core.labels import Labels
from ecs_core.targets import default
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, persons, runs, settings
from ecs_core.workspace.team import Viewer

SETTING = "camera_is_contact"
"""Its key in the workspace, and in the settings of the default method's runs."""


def counts(workspace: Workspace) -> bool:
    return settings.get(workspace, SETTING, True)


def ticked(labels: Labels, contact: bool) -> Labels:
    targets = (t._replace(contact=contact) if default.is_camera(t) else t for t in labels.targets)
    return replace(labels, targets=tuple(targets))


def switch(workspace: Workspace, contact: bool, by: Viewer) -> int:
    """Renew the default method's runs and each person's best. Return how many persons changed.

    It holds for later analyses too. No coding changes.
    """
    if not by.owner:
        raise ForbiddenError(by.name, "only the owner says what counts as contact", "Ask them to.")
    changed = set()
    with workspace.write():
        settings.put(workspace, SETTING, contact)
        for person in persons.every(workspace):
            made = runs.of_person(workspace, person.id)
            best = sources.best_run(made)
            for run in reversed(made):
                passed_over = run.settings.get("adjusted") and run != best
                if run.settings.get("method") != runs.DEFAULT or passed_over:
                    continue
                before = runs.labels(workspace, run.id)
                if (after := ticked(before, contact)) != before:
                    confidence = runs.confidence(workspace, run.id)
                    recorded = run.settings | {SETTING: contact}
                    runs.add(workspace, person.id, run.name, after, confidence, recorded)
                    changed.add(person.id)
    return len(changed)
