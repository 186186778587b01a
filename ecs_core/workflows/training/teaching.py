"""What a model is to learn of a person: a coder's labels, else the teacher's."""

from collections.abc import Iterator

import numpy as np

from ecs_core.labels import CONTACT, Labels, State
from ecs_core.models.learning.examples import NO_LOSS, Example
from ecs_core.models.settings import FOUR_CLASSES
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Ints
from ecs_core.workflows import discover, sources
from ecs_core.workflows.training.inputs import Stretch, Subject
from ecs_core.workspace import Workspace, runs
from ecs_core.workspace.persons import Person

FRONTAL_DEG = 15
"""A target within this angle of straight ahead is `frontal`."""


def examples(
    who: Subject, stretches: list[Stretch], teacher: Labels | None, coded: Labels, count: int = 2
) -> Iterator[Example]:
    """With `count` classes: the coding's within its reviewed stretches, else the teacher's."""
    reviewed = who.frames.mask(coded.reviewed)[who.track.frame]
    taught = np.full(len(who.track), NO_LOSS) if teacher is None else _classes(who, teacher, count)
    classes = np.where(reviewed, _classes(who, coded, count), taught)
    for _, at, table, path in stretches:
        digest = who.video.digest or ""
        yield Example(digest, table, classes[at], reviewed[at], taught[at], who.person.id, path)


def human_labels(workspace: Workspace, person: Person) -> Labels:
    """The best coding of a person. Only what lies within its `reviewed` may be used."""
    source = sources.choose(workspace, person.id)
    return sources.labels(workspace, source) if source and source.coding else Labels()


def teacher_run(workspace: Workspace, person: Person, name: str) -> runs.Run | None:
    """For `default`, a run whose targets the user adjusted comes first."""
    own = runs.of_person(workspace, person.id)
    adjusted = [run for run in own if name == runs.DEFAULT and run.settings.get("adjusted")]
    return next(iter(adjusted or [run for run in own if run.name == name]), None)


def teacher_labels(workspace: Workspace, who: Subject, name: str) -> Labels | None:
    """A stored run's labels; the built-in methods label on the spot where they have no run."""
    if run := teacher_run(workspace, who.person, name):
        return runs.labels(workspace, run.id)
    if name in discover.METHODS:
        return discover.labels_of(workspace, name, who.track, who.frames)
    return None


def _classes(who: Subject, labels: Labels, count: int) -> Ints:
    """(rows of the track,)"""
    states = who.frames.states(labels)[who.track.frame]
    classes = np.where((states <= State.CONTACT) & who.track.visible, states, NO_LOSS)
    contact = np.flatnonzero(classes == State.CONTACT)
    if count == 2 or not len(contact):
        return classes
    # A named target has one direction; contact with an unknown one is placed bout by bout.
    names = [i.value if i.value != CONTACT else str(i.start_ms) for i in labels.intervals]
    target = np.unique(names, return_inverse=True)[1]
    target = target[who.frames.rows(labels.intervals)[who.track.frame[contact]]]
    yaw_deg = cylinder.to_degrees(cylinder.gaze_points(who.track))[contact, 0]
    for one in np.unique(target):
        yaw = np.median(yaw_deg[target == one])
        side = "frontal" if abs(yaw) <= FRONTAL_DEG else "left" if yaw > 0 else "right"
        classes[contact[target == one]] = FOUR_CLASSES.index(side)
    return classes
