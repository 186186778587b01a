"""Analysing videos: add them, scan them in parts, group their faces into persons, label those."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.perception import weights
from ecs_core.perception.tracking.scan import most_parts
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.analysis.schedule import Job, run_jobs
from ecs_core.workflows.analysis.steps import needs_scan, steps
from ecs_core.workflows.analysis.workers import open_workers
from ecs_core.workflows.discover import check_method
from ecs_core.workspace import Workspace, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.videos import Video


@dataclass(frozen=True)
class Analysed:
    """The videos that are ready to review, and a line for each file that is not."""

    videos: list[Video]
    failures: list[EcsError]


def analyze(
    paths: PathLike | Iterable[PathLike],
    workspace: WorkspaceLike,
    *,
    method: str = runs.DEFAULT,
    cluster: str | None = None,
    again: bool = False,
    progress: Progress = silent,
) -> Analysed:
    """Add videos or folders to a workspace, creating it if need be, and `analyze_videos`."""
    check_method(method)
    workspace = Workspace.of(workspace, create=True)
    added = add_videos(paths, workspace, progress=portion(progress, 0, 0.01))
    done = analyze_videos(
        workspace,
        [video.id for video in added.videos],
        method=method,
        cluster=cluster,
        again=again,
        progress=portion(progress, 0.01, 1),
    )
    return Analysed(done.videos, [*added.failures, *done.failures])


def analyze_videos(
    workspace: WorkspaceLike,
    video_ids: Iterable[int],
    *,
    method: str = runs.DEFAULT,
    cluster: str | None = None,
    again: bool = False,
    progress: Progress = silent,
) -> Analysed:
    """Give each person in these videos a run named after the method, going on past bad files.

    Only what is missing is made, unless `again`; an analysis that was stopped goes on from its
    finished parts. `cluster` is the address of a Dask scheduler. Codings never change.
    """
    check_method(method)
    workspace = Workspace.of(workspace)
    chosen = [videos.get(workspace, video_id) for video_id in dict.fromkeys(video_ids)]
    to_scan = sum(again or needs_scan(workspace, video) for video in chosen)
    if to_scan:
        progress(0, "Loading the face models")
        weights.ensure()
    names = videos.display_names(workspace)
    workers = open_workers(cluster, most=1 + sum(most_parts(v.duration_ms) for v in chosen))
    cores = workers.count() // max(to_scan, 1)
    steps_of = partial(steps, workspace, method=method, again=again, cores=cores)
    jobs = [Job(names.get(v.id, v.name), v.duration_ms, steps_of(v.id)) for v in chosen]
    run_jobs(jobs, workers, progress, "Analysing")
    progress(1, "Analysed")
    present = {video.id: video for video in videos.every(workspace)}  # some may be in the bin now
    ended = [(present[v.id], job) for v, job in zip(chosen, jobs, strict=True) if v.id in present]
    return Analysed(
        [video for video, job in ended if not job.failure],
        [job.failure for _, job in ended if job.failure],
    )
