"""From a person's track and labels to what a model reads and learns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import CONTACT, FrameTable, Labels, State
from ecs_core.models import faces, features
from ecs_core.models.examples import NO_LOSS, Example
from ecs_core.models.settings import FACES, FOUR_CLASSES, LANDMARKS
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, derived, persons, runs, videos
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video

FRONTAL_DEG = 15
"""A target within this angle of straight ahead is `frontal`."""


@dataclass(frozen=True, eq=False)
class Subject:
    """An analysed person."""

    person: Person
    video: Video
    track: Track
    frames: FrameTable


class Stretch(NamedTuple):
    """An unbroken run of a track's rows, as a model reads it."""

    rows: slice
    samples: Ints
    """For each of the model's frames, its row in the track."""
    features: Floats
    path: str


class Inputs(NamedTuple):
    name: str
    """`landmarks`, `faces`, or the gaze network that made the features."""
    stretches: list[Stretch]


def subject(workspace: Workspace, person: Person) -> Subject | None:
    """`None` for someone with no face in their video, such as one known from an import alone."""
    video, track = videos.get(workspace, person.video_id), derived.load_track(workspace, person)
    if track is not None:
        return Subject(person, video, track, videos.frame_table(workspace, video.id))
    if persons.tracklets(workspace, person.id):
        raise EcsError(video.name, "the files of its analysis are gone", "Analyse it again.")
    return None


def inputs(workspace: Workspace, who: Subject, kind: str, fps: float | None) -> Inputs:
    """Features of a kind at `fps`, or at the video's own frames for `None`."""
    track, paths = who.track, {}
    if kind == LANDMARKS:
        name, table = LANDMARKS, features.landmark_features(track, who.frames)
    elif kind == FACES:
        first = {t.number: t.start_frame for t in persons.tracklets(workspace, who.person.id)}
        paths = {n: str(derived.face_video(workspace, who.video, n)) for n in first}
        name, table = FACES, faces.places(track, np.vectorize(first.get)(track.tracklet))
    else:
        name, table = _network_features(workspace, who)
    stretches = []
    for rows in track.stretches():
        times_ms = who.frames.midpoints_ms[track.frame[rows]]
        picks = features.nearest(times_ms, features.even_times(times_ms, fps) if fps else times_ms)
        samples = np.arange(rows.start, rows.stop)[picks]
        stretches.append(
            Stretch(rows, samples, table[rows][picks], paths.get(track.tracklet[rows.start], ""))
        )
    return Inputs(name, stretches)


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
    if name == runs.DEFAULT:
        from ecs_core.targets import default

        return default.discover(who.track, who.frames).labels
    if name in ("paper", "paper-camera"):
        from ecs_core.targets import paper

        plane: paper.Plane = "cylinder" if name == "paper" else "camera"
        return paper.discover(who.track, who.frames, plane).labels
    return None


def per_row(who: Subject, stretches: list[Stretch], found: list[Floats], fps: float) -> Floats:
    """(rows of the track,) what a model gave for each of its frames, back at the video's rate."""
    values = np.empty(len(who.track), np.float32)
    for stretch, theirs in zip(stretches, found, strict=True):
        times_ms = who.frames.midpoints_ms[who.track.frame[stretch.rows]]
        values[stretch.rows] = np.interp(times_ms, features.even_times(times_ms, fps), theirs)
    return values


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


def _network_features(workspace: Workspace, who: Subject) -> tuple[str, Floats]:
    from ecs_core.workflows import gaze_network

    found = gaze_network.load(workspace, who.person)
    if found is None:
        raise EcsError(
            who.video.name,
            "the gaze network's features are needed, and it has none",
            "Run the gaze network on it first.",
        )
    return found.network, found.features
