"""Checking a workspace, restoring its database, and returning a coding to an earlier point."""

from pathlib import Path

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.progress import Progress, silent
from ecs_core.workflows.library.linking import locate
from ecs_core.workspace import Workspace, codings, derived, persons, recovery, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.videos import Video


def check(workspace: WorkspaceLike, *, progress: Progress = silent) -> list[EcsError]:
    """All that is wrong with the database, the codings' histories and the videos' files."""
    workspace = Workspace.of(workspace)
    faults = recovery.database_faults(workspace)
    if faults:
        return [EcsError(workspace.database, fault, "Run `ecs restore`.") for fault in faults[:20]]
    problems: list[EcsError] = []
    every = videos.every(workspace)
    for done, video in enumerate(every):
        progress(done / len(every), f"Checking {video.name}")
        problems += _history_problems(workspace, video) + _file_problems(workspace, video)
    return problems


def restore(workspace: PathLike, backup: PathLike | None = None) -> tuple[Path, Path | None]:
    """Go back to a backup of the database, by default the newest sound one.

    Return that backup, and the copy that keeps what it replaced.
    """
    root = Path(workspace).expanduser().resolve()
    named = None if backup is None else root / "backups" / backup
    if backup is not None and Path(backup).is_file():
        named = Path(backup).resolve()
    return recovery.restore(root, named)


def return_to(workspace: Workspace, coding_id: int, revision: int, author: str) -> int:
    """Make a coding what it was at a revision. This is one more edit: the later ones stay."""
    earlier = codings.labels_at(workspace, coding_id, revision)
    action = f"return to step {revision}"
    return codings.change(workspace, coding_id, lambda _: earlier, author=author, action=action)


def _history_problems(workspace: Workspace, video: Video) -> list[EcsError]:
    return [
        EcsError(
            video.name,
            f"{coding.coder}'s labels of {person.name} differ from what their history gives",
            "Run `ecs restore`, or return to a step of the history on the Workspace page.",
        )
        for person in persons.of_video(workspace, video.id, with_ignored=True)
        for coding in codings.of_person(workspace, person.id)
        if not codings.matches_history(workspace, coding.id)
    ]


def _file_problems(workspace: Workspace, video: Video) -> list[EcsError]:
    if video.path is None:
        return []
    try:
        locate(workspace, video)
    except (EcsError, OSError) as error:
        return [explain(error)]
    if video.analysis is None or derived.is_whole(workspace, video):
        return []
    return [EcsError(video.name, "files of its analysis are gone or damaged", "Analyse it again.")]
