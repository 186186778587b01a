"""A copy of a video with its labels drawn on it."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ecs_core.errors import EcsError, explain, refuse_existing
from ecs_core.files import PathLike
from ecs_core.progress import Progress, portion, silent
from ecs_core.video.decode import pictures
from ecs_core.video.encode import write_video
from ecs_core.video.picture import Pixels, fitted
from ecs_core.video.probe import probe
from ecs_core.workflows import sources
from ecs_core.workflows.exports.outputs import file_stems
from ecs_core.workflows.library.linking import locate
from ecs_core.workflows.reports import overlay
from ecs_core.workflows.reports.subjects import subject
from ecs_core.workflows.reports.timelines import timeline
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, derived, persons, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_LONGEST_PX = 1280


@dataclass(frozen=True)
class Copies:
    """The videos that were written, and a line for each that was not."""

    paths: list[Path]
    failures: list[EcsError]


def labelled_video(
    workspace: WorkspaceLike,
    video: int | str,
    out: PathLike | None = None,
    *,
    run: str | None = None,
    coder: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Path:
    """Write an MP4 with each person's label at their face, their timeline below, and the sound.

    `video` is an id or a name. Without `out` the copy goes to `kept_copy`, in place of any
    earlier one.
    """
    workspace = Workspace.of(workspace)
    video_id = video if isinstance(video, int) else _named(workspace, video)
    recording, chosen = videos.get(workspace, video_id), _chosen(workspace, video_id, run, coder)
    if not chosen:
        raise EcsError(
            recording.name, "it has no such labels", "Analyse it, or choose other labels."
        )
    if out is None:
        path = kept_copy(workspace, video_id, run, coder)
    else:
        path = Path(out).expanduser()
        if not overwrite:
            refuse_existing(path)
    info = probe(locate(workspace, recording))
    if path.exists() and path.samefile(info.path):
        raise EcsError(path, "that is the recording itself", "Choose another name.")
    size = fitted((info.width, info.height), _LONGEST_PX)
    lanes = [
        overlay.lane_of(
            timeline(workspace, subject(recording, recording.name, person, source)),
            derived.load_track(workspace, person),
            size[0],
        )
        for person, source in chosen.items()
    ]

    def drawn() -> Iterator[Pixels]:
        for index, picture in enumerate(pictures(info)):
            if index % 25 == 0:
                progress(index / len(info.frames), f"Drawing on {recording.name}")
            share = info.frames.midpoints_ms[index] / info.frames.duration_ms
            yield overlay.draw(picture.rgb(size), lanes, index, share)

    write_video(path, drawn(), info.frames.edges_us, info, threads=0)
    if out is None:
        for earlier in set(path.parent.glob("labelled-*.mp4")) - {path}:
            earlier.unlink(missing_ok=True)
    return path


def labelled_videos(
    workspace: WorkspaceLike,
    out: PathLike,
    *,
    run: str | None = None,
    coder: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Copies:
    """`labelled_video` into a folder, for each video that has a file and such labels."""
    workspace = Workspace.of(workspace)
    stems, copies = file_stems(videos.display_names(workspace)), Copies([], [])
    ready = drawable(workspace, run, coder)
    for done, video_id in enumerate(ready):
        path = Path(out) / f"{stems[video_id]}-labelled.mp4"
        step = portion(progress, done / len(ready), (done + 1) / len(ready))
        try:
            labelled_video(
                workspace, video_id, path, run=run, coder=coder, overwrite=overwrite, progress=step
            )
            copies.paths.append(path)
        except (EcsError, OSError) as error:
            copies.failures.append(explain(error))
    return copies


def drawable(workspace: Workspace, run: str | None, coder: str | None) -> list[int]:
    """The ids of the videos that have a file and such labels."""
    chosen = sources.choose_all(workspace, run=run, coder=coder)
    covered = {person.video_id for person in persons.every(workspace) if person.id in chosen}
    return [video.id for video in videos.every(workspace) if video.path and video.id in covered]


def kept_copy(workspace: Workspace, video_id: int, run: str | None, coder: str | None) -> Path:
    """Where the workspace keeps it. The name follows the labels, so a stale copy is not found."""
    digest = hashlib.sha256(repr(_chosen(workspace, video_id, run, coder)).encode()).hexdigest()
    return derived.video_folder(workspace, video_id) / f"labelled-{digest[:12]}.mp4"


def _named(workspace: Workspace, name: str) -> int:
    ids = {shown: video_id for video_id, shown in videos.display_names(workspace).items()}
    if name not in ids:
        raise sources.unknown("video", name, ids)
    return ids[name]


def _chosen(
    workspace: Workspace, video_id: int, run: str | None, coder: str | None
) -> dict[Person, Source]:
    return {
        person: source
        for person in persons.of_video(workspace, video_id)
        if (source := sources.choose(workspace, person.id, run=run, coder=coder))
    }
