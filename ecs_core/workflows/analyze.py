"""Analysing videos: add them, scan them in parts, group their faces into persons, label those."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from zipfile import is_zipfile

from filelock import FileLock, Timeout

from ecs_core.errors import EcsError
from ecs_core.files import PARTIAL_PREFIX
from ecs_core.perception import insight, weights
from ecs_core.perception.measuring.detector import SMALLEST_FACE_PX
from ecs_core.perception.tracking import scan
from ecs_core.progress import Progress, portion, silent
from ecs_core.video.probe import VideoInfo, probe
from ecs_core.video.proxy import needs_proxy, write_proxy
from ecs_core.workflows.add import add_videos, locate
from ecs_core.workflows.analysis import outputs
from ecs_core.workflows.analysis.schedule import Call, Job, Steps, run_jobs
from ecs_core.workflows.analysis.workers import open_workers
from ecs_core.workflows.discover import check_method, label_person, label_video
from ecs_core.workflows.persons.adoption import adopt
from ecs_core.workspace import Workspace, derived, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.videos import Video

_SCAN_PREFIX = "scan-"
_ANALYSIS_PREFIX = "analysis-"


@dataclass(frozen=True)
class Analysed:
    """The videos that are ready to review, and a line for each file that is not."""

    videos: list[Video]
    failures: list[EcsError]


def analyze(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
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
    if any(again or not _is_whole(workspace, video) for video in chosen):
        progress(0, "Loading the face models")
        weights.ensure()
    names = videos.display_names(workspace)
    jobs = [
        Job(names.get(v.id, v.name), v.duration_ms, _steps(workspace, v.id, method, again))
        for v in chosen
    ]
    run_jobs(jobs, open_workers(cluster), progress, "Analysing")
    progress(1, "Analysed")
    present = {video.id: video for video in videos.every(workspace)}  # some may be in the bin now
    ended = [(present[v.id], job) for v, job in zip(chosen, jobs, strict=True) if v.id in present]
    return Analysed(
        [video for video, job in ended if not job.failure],
        [job.failure for _, job in ended if job.failure],
    )


def _steps(workspace: Workspace, video_id: int, method: str, again: bool) -> Steps:
    with _alone(workspace, video_id) as folder:
        video = videos.get(workspace, video_id)
        info = probe(locate(workspace, video))
        # The parts are removed last, so they also mark an analysis that was stopped near its end.
        if again or any(folder.glob(f"{_SCAN_PREFIX}*")) or not _is_whole(workspace, video):
            yield from _analysing(workspace, video, info, method)
        else:
            yield from _completing(workspace, video, info, method)


def _analysing(workspace: Workspace, video: Video, info: VideoInfo, method: str) -> Steps:
    """Scan the parts that are not there yet, join them all, and label the persons."""
    folder, pack = derived.video_folder(workspace, video.id), insight.pack()
    version = f"{scan.VERSION}-{'scrfd' if pack else 'blazeface'}-{str(video.digest)[:12]}"
    parts, with_proxy = scan.plan(info, folder / (_SCAN_PREFIX + version)), needs_proxy(info)
    yield [
        Call(partial(scan.scan, info, p, pack, with_proxy), (p.stop - p.start) / len(info.frames))
        for p in parts
        if not p.folder.exists()
    ] + _missing_extras(workspace, video, info)

    analysis = _ANALYSIS_PREFIX + secrets.token_hex(4)
    files = derived.analysis_files(workspace, replace(video, analysis=analysis))
    calls = [Call(partial(outputs.write_tracklets, info, parts, files))]
    if with_proxy:
        proxy = derived.proxy(workspace, video)
        calls.append(Call(partial(outputs.join_proxy, proxy, info, parts)))
    yield calls

    if not files.tracklet_numbers(0).exists():
        _tidy(folder, keep=video.analysis)
        remedy = f"Use a recording with a face at least {SMALLEST_FACE_PX} pixels wide."
        raise EcsError(info.path, "no face was found", remedy)
    adopt(workspace, video, analysis)
    label_video(workspace, video.id, method)
    _tidy(folder, keep=analysis)


def _completing(workspace: Workspace, video: Video, info: VideoInfo, method: str) -> Steps:
    """Make whatever an analysed video lacks."""
    calls, proxy = _missing_extras(workspace, video, info), derived.proxy(workspace, video)
    if needs_proxy(info) and not proxy.exists():
        calls.append(Call(partial(write_proxy, proxy, info), 1))
    yield calls
    for person in persons.of_video(workspace, video.id):
        if method not in {run.name for run in runs.of_person(workspace, person.id)}:
            label_person(workspace, person, method)


def _missing_extras(workspace: Workspace, video: Video, info: VideoInfo) -> list[Call]:
    writers = {
        derived.waveform(workspace, video): outputs.write_waveform,
        derived.thumbnail(workspace, video): outputs.write_thumbnail,
    }
    return [
        Call(partial(write, path, info)) for path, write in writers.items() if not path.exists()
    ]


def _is_whole(workspace: Workspace, video: Video) -> bool:
    """Whether the video has an analysis, with all of its files."""
    files = derived.analysis_files(workspace, video)
    return files.cuts.exists() and all(
        is_zipfile(files.tracklet_numbers(tracklet.number))
        and files.face_video(tracklet.number).exists()
        for person in persons.of_video(workspace, video.id, with_ignored=True)
        for tracklet in persons.tracklets(workspace, person.id)
    )


@contextmanager
def _alone(workspace: Workspace, video_id: int) -> Iterator[Path]:
    """The video's folder, which no other analysis uses meanwhile."""
    folder = derived.video_folder(workspace, video_id)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / "analysis.lock").acquire(blocking=False)
    except Timeout:
        name = videos.get(workspace, video_id).name
        raise EcsError(name, "it is being analysed already", "Wait for that to end.") from None
    with held:
        yield folder


def _tidy(folder: Path, keep: str | None) -> None:
    """Remove parts, earlier analyses and what a crash left. Each is first marked as not whole."""
    for path in list(folder.iterdir()):
        if path.name.startswith((_SCAN_PREFIX, _ANALYSIS_PREFIX)) and path.name != keep:
            with suppress(PermissionError):  # Windows refuses while the editor has a face open
                path.rename(folder / f"{PARTIAL_PREFIX}{secrets.token_hex(6)}")
    for path in folder.glob(f"{PARTIAL_PREFIX}*"):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
