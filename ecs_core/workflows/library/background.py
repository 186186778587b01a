"""Adding and analysing videos as a job, and what such a job leaves for the Videos page."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_core.errors import EcsError
from ecs_core.progress import Progress, silent
from ecs_core.workflows import jobs
from ecs_core.workspace import Workspace, imports, overview, settings, videos
from ecs_core.workspace import jobs as queue
from ecs_core.workspace.videos import Video

if TYPE_CHECKING:
    from ecs_core.workflows.analyze import Analysed

_ELAN_FOLDER = "elan_folder"


def start_analysis(workspace: Workspace, video_ids: Sequence[int], *, again: bool = False) -> int:
    """Analyse in the background, and return the job's id."""
    names = [videos.get(workspace, video_id).name for video_id in video_ids]
    title = names[0] if len(names) == 1 else f"{len(names)} videos"
    return jobs.submit(workspace, analysis, title, video_ids=list(video_ids), again=again)


def start_adding(workspace: Workspace, path: Path) -> int:
    """Add and analyse a file or folder in the background, and return the job's id."""
    if not path.exists():
        raise EcsError(path, "there is no such file or folder", "Check the path.")
    return jobs.submit(workspace, analysis, path.name or str(path), path=str(path.absolute()))


def analysis(
    workspace: Workspace,
    *,
    path: str | None = None,
    video_ids: Sequence[int] = (),
    again: bool = False,
    progress: Progress = silent,
) -> "Analysed":
    """The job behind both: being of one kind, they take turns. Deleted videos are passed over."""
    from ecs_core.workflows.analyze import analyze, analyze_videos

    if path:
        done = analyze(path, workspace, progress=progress)
        imported = any(imports.original(workspace, video.id) for video in done.videos)
        if not imported and any(Path(path).rglob("[!.]*.eaf")):
            settings.put(workspace, _ELAN_FOLDER, [path, overview.last_import(workspace)])
    else:
        present = videos.display_names(workspace)
        wanted = [video_id for video_id in video_ids if video_id in present]
        done = analyze_videos(workspace, wanted, again=again, progress=progress)
    with workspace.write():  # A video's row keeps the cause when the job's lines are dismissed.
        for error in done.failures:
            settings.put(workspace, _failure_key(error.subject), error.args)
        for video in done.videos:
            settings.put(workspace, _failure_key(video.path), None)
    return done


def is_queued(workspace: Workspace, video: Video, *, analysed: bool) -> bool:
    """Whether an unfinished job is going to analyse the video."""
    for job in queue.pending(workspace):
        if job.kind != analysis.__name__ or (analysed and not job.params.get("again")):
            continue
        if path := job.params.get("path"):
            if video.path and video.path.is_relative_to(Path(path).resolve()):
                return True
        elif video.id in job.params["video_ids"]:
            return True
    return False


def failure(workspace: Workspace, video: Video) -> EcsError | None:
    """Why the last job could not analyse the video."""
    parts = settings.get(workspace, _failure_key(video.path))
    return EcsError(*parts) if parts else None


def elan_folder(workspace: Workspace) -> str | None:
    """The folder that was last added with ELAN files in it, until anything is imported."""
    folder, imported = settings.get(workspace, _ELAN_FOLDER) or (None, None)
    return folder if folder and imported == overview.last_import(workspace) else None


def forget_elan_folder(workspace: Workspace) -> None:
    settings.put(workspace, _ELAN_FOLDER, None)


def _failure_key(path: object) -> str:
    return f"analysis_failure/{path}"
