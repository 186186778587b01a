"""One person's gaze points, pictures and adjusted runs: what the Gaze page works on."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.labels import FrameTable, Labels, Target
from ecs_core.targets import blinks
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.workflows.discover import METHODS
from ecs_core.workspace import Workspace, derived, persons, runs, videos
from ecs_core.workspace.persons import Person, Tracklet
from ecs_core.workspace.runs import Run
from ecs_core.workspace.team import Viewer
from ecs_core.workspace.videos import Video

if TYPE_CHECKING:
    from ecs_core.targets.optics import Clustering

_MOST_CLUSTERED = 8000
"""More points than this are thinned, so that new OPTICS settings show at once."""
_REDRAWN_CONFIDENCE = 0.75
_DOUBTFUL = 0.7
_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class View:
    """The n gaze points of a person's frames with open, visible eyes."""

    video: Video
    person: Person
    tracklets: tuple[Tracklet, ...]
    track: Track
    frames: FrameTable
    frame: Ints
    """(n,)"""
    cylinder_mm: Floats
    """(n, 2)"""
    plane_mm: Floats
    """(n, 2) NaN where the gaze points away from the camera's plane."""
    plane_deg: Floats
    """(n, 2) the same from the line to the camera."""
    camera_mm: Floats
    """(2,) where the camera usually lies on the cylinder."""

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
    video = videos.get(workspace, person.video_id)
    try:
        return _load(workspace, video, person, tuple(persons.tracklets(workspace, person.id)))
    except LookupError:
        return None


@lru_cache(maxsize=4)
def _load(
    workspace: Workspace, video: Video, person: Person, tracklets: tuple[Tracklet, ...]
) -> View:
    """Raises rather than returns nothing, so that files which come back are not cached as gone."""
    track = derived.load_track(workspace, person)
    frames = videos.frame_table(workspace, video.id)
    if track is None or not (shown := track.visible & ~blinks.blinks(track, frames)).any():
        raise LookupError
    return View(
        video=video,
        person=person,
        tracklets=tracklets,
        track=track,
        frames=frames,
        frame=track.frame[shown],
        cylinder_mm=cylinder.gaze_points(track)[shown],
        plane_mm=cylinder.camera_plane_points(track)[shown],
        plane_deg=cylinder.camera_angles_deg(track)[shown],
        camera_mm=np.median(cylinder.camera_points(track), axis=0),
    )


def thin(indices: Ints, most: int) -> Ints:
    """At most so many, spread evenly."""
    return indices[np.linspace(0, len(indices) - 1, min(most, len(indices))).astype(int)]


def summarise(view: View, labels: Labels) -> list[Summary]:
    values = view.frames.values(labels)
    lengths = np.diff(view.frames.edges_us)
    visible = view.track.frame[view.track.visible]
    summaries = []
    for target in labels.targets:
        share = np.average(values[visible] == target.id, weights=lengths[visible])
        own = np.flatnonzero(values[view.frame] == target.id)
        if not len(own):
            summaries.append(Summary(target, float(share), None, ()))
            continue
        points = cylinder.to_degrees(view.cylinder_mm[own])
        distances = np.linalg.norm(points - points.mean(axis=0), axis=1)
        typical = own[distances <= np.median(distances)]
        examples = tuple(view.frame[thin(typical, _EXAMPLES)].tolist())
        summaries.append(Summary(target, float(share), np.sqrt(np.mean(distances**2)), examples))
    return summaries


def doubtful(workspace: Workspace, view: View, run: Run, labels: Labels) -> set[str]:
    """The ids of the run's targets that the default method was unsure about."""
    confidence = runs.confidence(workspace, run.id)
    if confidence is None or run.settings.get("method") != runs.DEFAULT:
        return set()
    values = view.frames.values(labels)
    own = {target.id: confidence[values == target.id] for target in labels.targets}
    return {id_ for id_, its in own.items() if len(its) and its.mean() < _DOUBTFUL}


@lru_cache(maxsize=8)
def cluster(
    view: View, max_eps: float, min_samples: int, xi: float, min_cluster_size: float
) -> tuple[Ints, "Clustering"]:
    """The indices of the points that OPTICS saw, and its clusters.

    `max_eps` doubles until there is one: the paper's steps of 1 can take too long to wait for.
    """
    from ecs_core.targets.optics import LARGEST_MAX_EPS, optics  # Loads scikit-learn and numba.

    chosen = thin(np.arange(len(view.frame)), _MOST_CLUSTERED)
    while True:
        found = optics(
            view.cylinder_mm[chosen],
            max_eps=max_eps,
            min_samples=min_samples,
            xi=xi,
            min_cluster_size=min_cluster_size,
        )
        if found.labels.max() >= 0 or max_eps >= LARGEST_MAX_EPS:
            return chosen, found
        max_eps = min(2 * max_eps, LARGEST_MAX_EPS)


def face(workspace: Workspace, view: View, frame: int) -> NDArray[np.uint8]:
    """The person's face in one of their frames."""
    tracklet = next(t for t in view.tracklets if t.start_frame <= frame < t.end_frame)
    path = derived.face_video(workspace, view.video, tracklet.number)
    return _picture(path, frame - tracklet.start_frame, view.video)


def scene(workspace: Workspace, view: View, frame: int) -> NDArray[np.uint8] | None:
    """The whole frame; `None` where the video has been moved or changed."""
    from ecs_core.workflows.add import locate

    try:
        return _picture(locate(workspace, view.video), frame, view.video)
    except EcsError:
        return None


@lru_cache(maxsize=64)
def _picture(path: Path, index: int, version: object) -> NDArray[np.uint8]:
    """`version` tells apart recordings that lay at one path in turn."""
    from ecs_core.video import decode, picture, probe  # Loads the decoders.

    (shown,) = decode.pictures(probe.probe(path), index, index + 1)
    return shown.rgb(picture.fitted(shown.size_px, 480))


def suggested_name(workspace: Workspace, base: Run) -> str:
    """An adjusted run's own name, or else one that none of the person's runs has."""
    if base.settings.get("adjusted"):
        return base.name
    taken = {run.name for run in runs.of_person(workspace, base.person_id)}
    names = (f"adjusted {n}" if n > 1 else "adjusted" for n in count(1))
    return next(name for name in names if name not in taken)


def save(workspace: Workspace, view: View, base: Run, labels: Labels, name: str, by: Viewer) -> Run:
    """Store adjusted labels as a new run. Only `base`, if adjusted, gives up its name to it.

    It becomes the run that exports, training and new codings use, so only the owner may.
    """
    if not by.owner:
        raise ForbiddenError(by.name, "only the owner saves runs", "Ask them to.")
    name = " ".join(name.split())
    made = {run.name for run in runs.named(workspace, name) if not run.settings.get("adjusted")}
    if not name or name in {*METHODS, *made}:
        raise EcsError(
            f"run name '{name}'", "it is empty, or a method or model has it", "Choose another."
        )
    if any(r.name == name and r.id != base.id for r in runs.of_person(workspace, view.person.id)):
        raise EcsError(f"run name '{name}'", "this person has such a run", "Choose another.")
    before = runs.confidence(workspace, base.id)
    same = view.frames.states(labels) == view.frames.states(runs.labels(workspace, base.id))
    confidence = None if before is None else np.where(same, before, _REDRAWN_CONFIDENCE)
    origin = {"adjusted": True, "adjusted_from": base.name, "adjusted_by": by.name}
    return runs.add(workspace, view.person.id, name, labels, confidence, base.settings | origin)
