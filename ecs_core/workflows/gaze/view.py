"""One person's gaze points, and what they say about each target."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Target
from ecs_core.targets import blinks
from ecs_core.targets.geometry import body, cylinder
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.workflows.gaze import kept
from ecs_core.workspace import Workspace, runs, videos
from ecs_core.workspace.persons import Person
from ecs_core.workspace.runs import Run
from ecs_core.workspace.videos import Video

_DOUBTFUL = 0.7
_EXAMPLES = 3
_SCENE_PX = 480


@dataclass(frozen=True, eq=False)
class View:
    """The n gaze points of a person's frames with open, visible eyes."""

    video: Video
    person: Person
    track: Track
    frames: FrameTable
    rows: Ints
    """(n,) into the track."""
    cylinder_mm: Floats
    """(n, 2)"""
    camera_mm: Floats
    """(2,) where the camera usually lies on the cylinder."""

    @cached_property
    def frame(self) -> Ints:
        return self.track.frame[self.rows]

    @cached_property
    def time_ms(self) -> Floats:
        return self.frames.midpoints_ms[self.frame]


class Summary(NamedTuple):
    """What a target's card shows."""

    target: Target
    share: float
    """Of the time in which the eyes are visible."""
    spread_deg: float | None
    """The root mean square distance of its gaze points from their centre."""
    example_frames: tuple[int, ...]


def load(workspace: Workspace, person: Person) -> View | None:
    """`None` where the person's eyes were never seen, or the analysis is gone."""
    video, track = videos.get(workspace, person.video_id), kept.track(workspace, person)
    return None if track is None else _view(workspace, video, person, track)


@lru_cache(maxsize=4)
def _view(workspace: Workspace, video: Video, person: Person, track: Track) -> View | None:
    frames = videos.frame_table(workspace, video.id)
    if not (shown := track.visible & ~blinks.blinks(track, frames)).any():
        return None
    steady = body.steady(track)
    points_mm = cylinder.gaze_points(track, steady)[shown]
    camera_mm = np.median(cylinder.camera_points(track, steady), axis=0)
    return View(video, person, track, frames, np.flatnonzero(shown), points_mm, camera_mm)


def thin(indices: Ints, most: int) -> Ints:
    """At most so many, spread evenly."""
    return indices[np.linspace(0, len(indices) - 1, min(most, len(indices))).astype(int)]


def summarise(view: View, labels: Labels) -> list[Summary]:
    values = view.frames.values(labels)
    visible = view.track.frame[view.track.visible]
    lengths = np.diff(view.frames.edges_us)[visible]
    summaries = []
    for target in labels.targets:
        looked = values == target.id
        share = float(np.average(looked[visible], weights=lengths))
        own = np.flatnonzero(looked[view.frame])
        if not len(own):
            summaries.append(Summary(target, share, None, ()))
            continue
        points = cylinder.to_degrees(view.cylinder_mm[own])
        distances = np.linalg.norm(points - points.mean(axis=0), axis=1)
        typical = own[distances <= np.median(distances)]
        examples = tuple(view.frame[thin(typical, _EXAMPLES)].tolist())
        summaries.append(Summary(target, share, np.sqrt(np.mean(distances**2)), examples))
    return summaries


def doubtful(workspace: Workspace, view: View, run: Run, labels: Labels) -> set[str]:
    """The ids of the run's targets that the default method was unsure about."""
    confidence = runs.confidence(workspace, run.id)
    if confidence is None or run.settings.get("method") != runs.DEFAULT:
        return set()
    values = view.frames.values(labels)
    own = {target.id: confidence[values == target.id] for target in labels.targets}
    return {id_ for id_, its in own.items() if len(its) and its.mean() < _DOUBTFUL}


@lru_cache(maxsize=2)
def scene(workspace: Workspace, view: View, frame: int) -> NDArray[np.uint8] | None:
    """The whole frame; `None` where the video has been moved or changed."""
    from ecs_core.video import decode, picture, probe  # Loads the decoders.
    from ecs_core.workflows.library.linking import locate

    try:
        (shown,) = decode.pictures(probe.probe(locate(workspace, view.video)), frame, frame + 1)
    except EcsError:
        return None
    return shown.rgb(picture.fitted(shown.size_px, _SCENE_PX))
