"""The ETH-XGaze network as a second source of gaze, and of features for the models."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.perception import xgaze_geometry
from ecs_core.progress import Progress, portion, silent
from ecs_core.tracks import Floats, Track
from ecs_core.video.decode import pictures
from ecs_core.video.picture import Pixels, Square
from ecs_core.video.probe import VideoInfo, probe
from ecs_core.workflows.discover import GazeSource, label_video
from ecs_core.workflows.library.linking import locate
from ecs_core.workspace import Workspace, derived, network_gaze, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video

if TYPE_CHECKING:
    from ecs_core.perception.xgaze import GazeNetwork

RUN = "xgaze"
HUB_MODEL = "hysts/ptgaze-eth-xgaze-resnet18"
_HUB_SHA256 = "d1c91b2aa6a0c73856c16890d337afdecdb05563ed52182dfdb77742f1c856bc"


@dataclass(frozen=True)
class Gazed:
    videos: list[Video]
    failures: list[EcsError]


class _Loaded(NamedTuple):
    name: str
    network: "GazeNetwork"


def run_gaze_network(
    workspace: WorkspaceLike,
    video_ids: Iterable[int] | None = None,
    checkpoint: PathLike | None = None,
    *,
    method: str = runs.DEFAULT,
    device: str = "auto",
    progress: Progress = silent,
) -> Gazed:
    """Store the network's gaze and features for analysed videos, and label from that gaze.

    `checkpoint` is the paper's ResNet-50 file; without one the hub's ResNet-18 is fetched. The run
    is named `xgaze`, or `xgaze-paper` with the paper's method.
    """
    workspace = Workspace.of(workspace)
    if video_ids is None:
        video_ids = videos.analysed_ids(workspace)
    chosen = [videos.get(workspace, video_id) for video_id in video_ids]
    if not chosen:
        raise EcsError(workspace.root, "it has no analysed video", "Analyse one first.")
    progress(0, "Loading the gaze network")
    loaded = _load_network(checkpoint, device)
    name = RUN if method == runs.DEFAULT else f"{RUN}-{method}"
    source = GazeSource(name, _track_with_network_gaze, {"network": loaded.name})
    shares = np.cumsum([0, *(video.duration_ms for video in chosen)])
    done = Gazed([], [])
    for video, start, end in zip(chosen, shares, shares[1:], strict=False):
        try:
            _measure(workspace, video, loaded, portion(progress, *(start, end) / shares[-1]))
            label_video(workspace, video.id, method, source=source)
            done.videos.append(video)
        except (EcsError, OSError) as error:
            done.failures.append(explain(error))
    return done


def _load_network(checkpoint: PathLike | None, device_name: str) -> _Loaded:
    """No tensor is left as initialised: a file that lacks one is refused."""
    from ecs_core.models.checkpoints import fill, read_foreign
    from ecs_core.perception import device, hub, xgaze

    where = device.choose(device_name)
    if checkpoint is None:
        path = hub.from_hub(HUB_MODEL, "model.safetensors", _HUB_SHA256)
    else:
        path = Path(checkpoint).expanduser()
    architecture, network, weights = xgaze.layout(read_foreign(path))
    fill(network, weights, path, "ETH-XGaze network")
    with path.open("rb") as file:
        name = f"{architecture}-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}"
    return _Loaded(name, xgaze.GazeNetwork(network, where))


def _measure(workspace: Workspace, video: Video, loaded: _Loaded, progress: Progress) -> None:
    everyone = persons.of_video(workspace, video.id)
    tracklets = [t for person in everyone for t in persons.tracklets(workspace, person.id)]
    files = [derived.tracklet_numbers(workspace, video, t.number) for t in tracklets]
    if not files or not all(file.exists() for file in files):
        raise EcsError(video.name, "it has no analysis", "Analyse it first.")
    info = probe(locate(workspace, video))
    total, done = sum(t.end_frame - t.start_frame for t in tracklets), 0
    for tracklet, file in zip(tracklets, files, strict=True):
        whole = Track.load(file)
        for path, rows in network_gaze.parts(workspace, video, tracklet):
            track = whole.take(rows)
            if network_gaze.network_of(path) != loaded.name:
                part = portion(progress, done / total, (done + len(track)) / total)
                network_gaze.save(path, loaded.name, *_infer(info, track, loaded.network, part))
            done += len(track)


def _infer(
    info: VideoInfo, track: Track, network: "GazeNetwork", progress: Progress
) -> tuple[Floats, Floats]:
    """Gaze and features. The network works on one batch while the next is decoded."""
    rotations = []

    def faces() -> Iterator[Pixels]:
        for row, picture in enumerate(
            pictures(info, int(track.frame[0]), int(track.frame[-1]) + 1)
        ):
            rotation, warp = xgaze_geometry.normalisation(track, row)
            rotations.append(rotation)
            yield xgaze_geometry.normalised(picture, Square(*track.crop_px[row]), warp)
            progress((row + 1) / len(track), f"Gaze network on {info.path.name}")

    angles, features = network(faces())
    gaze = xgaze_geometry.rays(angles, np.array(rotations))
    return gaze.astype(np.float32), features.astype(np.float16)


def _track_with_network_gaze(workspace: Workspace, person: Person) -> Track | None:
    track, found = (
        derived.load_track(workspace, person),
        network_gaze.load(workspace, person, "gaze"),
    )
    return replace(track, gaze=found[1]) if track and found else None
