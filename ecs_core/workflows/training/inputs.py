"""From a person's track to what a model reads, and from what it says back to the track."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable
from ecs_core.models import features
from ecs_core.models.fsfnet import faces
from ecs_core.models.settings import FACES, LANDMARKS
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.workspace import Workspace, derived, network_gaze, persons, videos
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video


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


def read(workspace: Workspace, who: Subject, kind: str, fps: float | None) -> Inputs:
    """Features of a kind at `fps`, or at the video's own frames for `None`."""
    track, paths = who.track, {}
    if kind == LANDMARKS:
        name, table = LANDMARKS, features.landmark_features(track, who.frames)
    elif kind == FACES:
        first = {t.number: t.start_frame for t in persons.tracklets(workspace, who.person.id)}
        paths = {n: str(derived.face_video(workspace, who.video, n)) for n in first}
        name, table = FACES, faces.places(track, np.vectorize(first.get)(track.tracklet))
    elif found := network_gaze.load(workspace, who.person, "features"):
        name, table = found
    else:
        raise EcsError(
            who.video.name,
            "the gaze network's features are needed, and it has none",
            "Run the gaze network on it first.",
        )
    stretches = []
    for rows in track.stretches():
        times_ms = who.frames.midpoints_ms[track.frame[rows]]
        picks = features.nearest(times_ms, features.even_times(times_ms, fps) if fps else times_ms)
        samples = np.arange(rows.start, rows.stop)[picks]
        stretches.append(
            Stretch(rows, samples, table[rows][picks], paths.get(track.tracklet[rows.start], ""))
        )
    return Inputs(name, stretches)


def per_row(who: Subject, stretches: list[Stretch], found: list[Floats], fps: float) -> Floats:
    """(rows of the track,) what a model gave for each of its frames, back at the video's rate."""
    values = np.empty(len(who.track), np.float32)
    for stretch, theirs in zip(stretches, found, strict=True):
        times_ms = who.frames.midpoints_ms[who.track.frame[stretch.rows]]
        values[stretch.rows] = np.interp(times_ms, features.even_times(times_ms, fps), theirs)
    return values
