"""Bringing annotation files into a workspace, as codings or runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from dataclasses import replace as changed

from ecs_core.errors import EcsError, StorageError
from ecs_core.files import PathLike
from ecs_core.formats import ReadOptions, TierMap
from ecs_core.progress import Progress, portion, silent
from ecs_core.workflows.imports.choices import Choices
from ecs_core.workflows.imports.files import read_files
from ecs_core.workflows.imports.memory import keep_mapping, keep_persons
from ecs_core.workflows.imports.plan import Entry, Plan, make_plan
from ecs_core.workflows.imports.storing import store_labels, store_video
from ecs_core.workspace import Workspace
from ecs_core.workspace.database import WorkspaceLike


@dataclass(frozen=True)
class Imported:
    entries: tuple[Entry, ...]
    notes: tuple[str, ...]
    """Doubts about the files, how each was settled, and the option that changes that."""
    failures: tuple[EcsError, ...]


def import_annotations(
    paths: Iterable[PathLike] | PathLike,
    workspace: WorkspaceLike,
    *,
    coder: str | None = None,
    run: str | None = None,
    mapping: TierMap = TierMap(),
    options: ReadOptions = ReadOptions(),
    video: str | None = None,
    without_videos: bool = False,
    replace: bool = False,
    crop: bool = False,
    offset_ms: int | None = None,
    fps: float | None = None,
    progress: Progress = silent,
) -> Imported:
    """Import files and folders. Each file is matched to a video by its media link or its name.

    `mapping` is kept for the next import. `video` names the video where the match is unclear.
    `without_videos` makes a recording without a file where none matches, as happens anyway in a
    workspace that has no video files. `replace` lets a file take the place of other labels by
    the same coder, as one edit that can be undone. `crop` leaves out what lies beyond the video.
    `offset_ms` is added to the file's times in place of its media offset. `fps` is the rate of a
    per-frame table or of a recording without a file.
    """
    choices = Choices(coder, run, mapping, video, without_videos, replace, crop, offset_ms, fps)
    files = read_files(paths, options, portion(progress, 0, 0.5))
    if not files.read:
        return Imported((), (), files.failures)
    opened = Workspace.of(workspace, create=True)
    return carry_out(opened, make_plan(opened, files, choices), portion(progress, 0.5, 1))


def carry_out(workspace: Workspace, plan: Plan, progress: Progress = silent) -> Imported:
    """Each file is stored whole or not at all."""
    done, failures = [], list(plan.failures)
    made: dict[int, int] = {}
    for index, step in enumerate(plan.steps):
        file, document, video, *_ = step.where
        progress(index / len(plan.steps), f"Importing {document.path.name}")
        try:
            with workspace.write():
                known = changed(video, id=made.get(video.id, video.id))
                video_id = store_video(workspace, known, plan.choices.fps)
                store_labels(workspace, step, video_id)
                if whose := plan.choices.mapping.persons:
                    keep_persons(workspace, video_id, file.identity, whose)
        except EcsError as error:
            remedy = error.remedy if isinstance(error, StorageError) else "Import it again."
            failures.append(EcsError(document.path, error.cause, remedy))
        else:
            made[video.id] = video_id
            done.append(step)
    if plan.choices.mapping.rules and done:
        keep_mapping(workspace, plan.choices.mapping, [step.where.document for step in done])
    entries = tuple(entry for step in done for entry in step.entries)
    return Imported(entries, plan.notes, tuple(failures))
