"""Finding targets in analysed videos, and storing the labels as runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels
from ecs_core.targets import default
from ecs_core.targets.discovery import Discovery, Other
from ecs_core.tracks import Track
from ecs_core.workflows.gaze import camera
from ecs_core.workspace import Workspace, derived, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person
from ecs_core.workspace.runs import Run

METHODS = ("default", "paper", "paper-camera")


class GazeSource(NamedTuple):
    """Other gaze than the analysis measured."""

    run_name: str
    load: Callable[[Workspace, Person], Track | None]
    settings: dict[str, Any]
    """Recorded with each run."""


def label_video(
    workspace: WorkspaceLike,
    video_id: int,
    method: str = "default",
    *,
    source: GazeSource | None = None,
) -> list[Run]:
    """Store a run, named after the method or the source, for each analysed person of a video."""
    workspace = Workspace.of(workspace)
    return _label(workspace, video_id, persons.of_video(workspace, video_id), method, source)


def label_person(workspace: WorkspaceLike, person: Person, method: str = "default") -> list[Run]:
    """Like `label_video`, for one person. No run is made for someone without a face."""
    return _label(Workspace.of(workspace), person.video_id, [person], method, None)


def labels_of(workspace: Workspace, method: str, track: Track, frames: FrameTable) -> Labels:
    """What a method makes of one face alone. Nothing is stored."""
    check_method(method)
    return camera.ticked(_discover(method, track, frames, []).labels, camera.counts(workspace))


def check_method(method: str) -> None:
    if method not in METHODS:
        raise EcsError(
            f"method {method}", "there is none of that name", f"Use {' or '.join(METHODS)}."
        )


def _label(
    workspace: Workspace,
    video_id: int,
    chosen: list[Person],
    method: str,
    source: GazeSource | None,
) -> list[Run]:
    check_method(method)
    name, load, settings = source or GazeSource(method, derived.load_track, {})
    frames = videos.frame_table(workspace, video_id)
    everyone = {
        person.id: Other(person.id, person.name, track)
        for person in dict.fromkeys([*persons.of_video(workspace, video_id), *chosen])
        if (track := load(workspace, person)) is not None
    }
    found = {
        id_: _discover(method, one.track, frames, [o for o in everyone.values() if o is not one])
        for id_ in (person.id for person in chosen)
        if (one := everyone.get(id_))
    }
    settings = {**settings, "method": method, "analysis": videos.get(workspace, video_id).analysis}
    with workspace.write():
        at_camera = camera.counts(workspace)
        if method == "default":
            settings |= {**default.SETTINGS, camera.SETTING: at_camera}
        return [
            runs.add(
                workspace, id_, name, camera.ticked(its.labels, at_camera), its.confidence, settings
            )
            for id_, its in found.items()
        ]


def _discover(method: str, track: Track, frames: FrameTable, others: list[Other]) -> Discovery:
    if method != "default":
        from ecs_core.targets import paper  # Loads scikit-learn and numba.

        return paper.discover(track, frames, "cylinder" if method == "paper" else "camera")
    return default.discover(track, frames, others)
