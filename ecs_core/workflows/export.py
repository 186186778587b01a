"""Writing a workspace's labels as annotation files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.formats import ReadOptions, writer
from ecs_core.progress import Progress, silent
from ecs_core.workflows import sources
from ecs_core.workflows.exports import per_video
from ecs_core.workflows.exports.outputs import Content, Output
from ecs_core.workflows.exports.write_back import outputs as corrected_copies
from ecs_core.workflows.imports.files import Files, read_files
from ecs_core.workspace import Workspace
from ecs_core.workspace.database import WorkspaceLike


class Written(NamedTuple):
    path: Path
    holds: str
    """Whose labels it has for each person, and how much of them was reviewed."""


@dataclass(frozen=True)
class Exported:
    files: tuple[Written, ...]
    notes: tuple[str, ...]
    failures: tuple[EcsError, ...]


def export(
    workspace: WorkspaceLike,
    out: PathLike,
    format: str = "csv",
    *,
    run: str | None = None,
    coder: str | None = None,
    into: Files | Sequence[PathLike] | PathLike = (),
    into_imported: bool = False,
    write_back: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write a run's labels, a coder's, or the best there are, as csv, eaf, txt or textgrid.

    With `into`, ELAN files or folders of them, each video's file is a copy of the one that
    matches it, with our tiers added. `into_imported` takes the ELAN files that were imported.
    `write_back` instead corrects the user's own tiers, in copies of those files under their names.
    """
    opened, folder = Workspace.of(workspace), Path(out).expanduser()
    extension = writer.EXTENSIONS.get(format.lower())
    if not extension:
        raise EcsError(format, "it is no format", f"Choose from {', '.join(writer.EXTENSIONS)}.")
    if (into or into_imported or write_back) and extension != ".eaf":
        raise EcsError(format, "only ELAN files can be written into", "Pass --format eaf.")
    if write_back and (run or into or into_imported):
        cause = "it puts a coder's corrections into the files that were imported"
        raise EcsError("--write-back", cause, "Leave out --run, --into and --into-imported.")
    if folder.is_file():
        raise EcsError(folder, "it is a file", "Give --out a folder, for a file for each video.")
    chosen = sources.choose_all(opened, run=run, coder=coder)
    if not chosen:
        raise EcsError(opened.root, "it has no labels yet", "Analyse a video or import a file.")
    notes: list[str] = []
    failures: list[EcsError] = []
    if write_back:
        outputs, notes = corrected_copies(opened, chosen, coder)
    else:
        files = into if isinstance(into, Files) else _read(into)
        outputs, failures = per_video.outputs(opened, chosen, extension, files, into_imported)
    written = []
    for index, output in enumerate(outputs):
        progress(index / len(outputs), f"Writing {output.name}")
        path = folder / output.name
        try:
            content = _save(output, path, overwrite)
        except (EcsError, OSError) as error:
            failures.append(explain(error))
        else:
            written.append(Written(path, content.holds))
            notes += [f"{path}: {note}" for note in content.notes]
    return Exported(tuple(written), tuple(notes), tuple(failures))


def _read(paths: Sequence[PathLike] | PathLike) -> Files | None:
    return read_files(paths, ReadOptions()) if paths else None


def _save(output: Output, path: Path, overwrite: bool) -> Content:
    if output.copy_of and str(path.resolve()) == output.copy_of:
        raise EcsError(path, "it would replace your own file", "Choose another --out.")
    content = output.content(path)
    writer.save(path, content.text, overwrite=overwrite)
    return content
