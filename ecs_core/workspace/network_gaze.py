"""What the gaze network found, stored in parts from which a stopped job goes on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np

from ecs_core.files import atomic
from ecs_core.tracks import Floats
from ecs_core.workspace import derived, persons, videos
from ecs_core.workspace.database import Workspace
from ecs_core.workspace.persons import Person, Tracklet
from ecs_core.workspace.videos import Video

_PART_FRAMES = 1024


def parts(workspace: Workspace, video: Video, tracklet: Tracklet) -> Iterator[tuple[Path, slice]]:
    """Each part's file, and its rows of the tracklet."""
    folder = derived.analysis_folder(workspace, video) / "xgaze"
    for start in range(0, tracklet.end_frame - tracklet.start_frame, _PART_FRAMES):
        yield folder / f"{tracklet.number}-{start}.npz", slice(start, start + _PART_FRAMES)


def save(part: Path, network: str, gaze: Floats, features: Floats) -> None:
    """`network` is the architecture and a digest of the weights."""
    with atomic(part) as partial:
        np.savez(partial, network=network, gaze=gaze, features=features)


def network_of(part: Path) -> str | None:
    """`None` for a part that is still to be made."""
    if not part.exists():
        return None
    with np.load(part) as file:
        return str(file["network"])


def load(
    workspace: Workspace, person: Person, column: Literal["gaze", "features"]
) -> tuple[str, Floats] | None:
    """The network, and a row for each of the rows of `derived.load_track`.

    Gaze is (n, 3) in camera axes; features are (n, 512) or (n, 2048). `None` unless one network
    has been run on all of the person's frames.
    """
    video = videos.get(workspace, person.video_id)
    tracklets = persons.tracklets(workspace, person.id)
    paths = [path for tracklet in tracklets for path, _ in parts(workspace, video, tracklet)]
    networks = {network_of(path) for path in paths}
    if len(networks) != 1 or not (network := networks.pop()):
        return None
    frames = np.concatenate([np.arange(t.start_frame, t.end_frame) for t in tracklets])
    _, rows = np.unique(frames, return_index=True)
    found = []
    for path in paths:
        with np.load(path) as file:
            found.append(file[column])
    return network, np.concatenate(found)[rows]
