"""Whether looking at the camera counts as contact: one answer for a whole workspace.

It does in a video call or an interview to the lens. Where people face each other, it does not.
"""

from collections import defaultdict
from dataclasses import replace

from ecs_core.errors import ForbiddenError
from ecs_core.labels import Labels
from ecs_core.targets import default
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, runs, settings
from ecs_core.workspace.runs import Run
from ecs_core.workspace.team import Viewer

SETTING = "camera_is_contact"
"""Its key in the workspace, and in the settings of the default method's runs."""


def counts(workspace: Workspace) -> bool:
    return settings.get(workspace, SETTING, True)


def ticked(labels: Labels, contact: bool) -> Labels:
    targets = (t._replace(contact=contact) if default.is_camera(t) else t for t in labels.targets)
    return replace(labels, targets=tuple(targets))


def switch(workspace: Workspace, contact: bool, by: Viewer) -> int:
    """Renew the default method's runs, adjusted ones too. Return how many persons changed.

    It holds for later analyses too. No coding changes.
    """
    if not by.owner:
        raise ForbiddenError(by.name, "only the owner says what counts as contact", "Ask them to.")
    with workspace.write():
        settings.put(workspace, SETTING, contact)
        by_person = defaultdict(list)
        for run in reversed(runs.every(workspace)):
            by_person[run.person_id].append(run)
        return sum(_renew(workspace, made, contact) for made in by_person.values())


def _renew(workspace: Workspace, made: list[Run], contact: bool) -> bool:
    """One person's runs, oldest first. The best stays the best. Return whether any changed."""
    renewed = []
    for run in made:
        # Where a run was made under this answer already, another tick is the user's own.
        if (
            run.settings.get("method") == runs.DEFAULT
            and run.settings.get(SETTING, True) != contact
        ):
            before = runs.targets(workspace, run.id)
            if (after := ticked(Labels(targets=before), contact).targets) != before:
                renewed.append(runs.renew(workspace, run, after, run.settings | {SETTING: contact}))
    best, best_now = sources.best_run(made), sources.best_run([*made, *renewed])
    if best and best_now and best.name != best_now.name:
        runs.renew(workspace, best, runs.targets(workspace, best.id), best.settings)
    return bool(renewed)
