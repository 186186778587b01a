"""Importing, exporting and converting annotations."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from ecs_core.cli.console import WorkspaceOption, finish, progress_bar
from ecs_core.cli.reading import with_reading

if TYPE_CHECKING:
    from ecs_core.formats import ReadOptions, TierMap

commands = typer.Typer()
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]


@commands.command("import")
@with_reading
def import_(
    files: Annotated[list[Path], Argument(help="Annotation files, or folders of them.")],
    workspace: WorkspaceOption,
    coder: Annotated[str | None, Option(help="Who coded them.")] = None,
    run: Annotated[str | None, Option(help="The model or method that made them.")] = None,
    video: Annotated[str | None, Option(help="Their video, where the match is unclear.")] = None,
    without_videos: Annotated[
        bool, Option("--without-videos", help="Also take files that match no video.")
    ] = False,
    replace: Annotated[
        bool, Option("--replace", help="Replace the coder's other labels, as one undoable edit.")
    ] = False,
    crop: Annotated[bool, Option("--crop", help="Leave out what lies beyond the video.")] = False,
    offset_ms: Annotated[
        int | None, Option(help="Add this to the times, in place of the file's media offset.")
    ] = None,
    fps: Annotated[
        float | None, Option(help="The rate of a per-frame table, if not the video's own.")
    ] = None,
    *,
    mapping: "TierMap",
    options: "ReadOptions",
) -> None:
    """Import ELAN, TextGrid, BORIS or per-frame files as codings or runs."""
    from ecs_core.workflows.importing import import_annotations

    with progress_bar() as progress:
        result = import_annotations(
            files,
            workspace,
            coder=coder,
            run=run,
            mapping=mapping,
            options=options,
            video=video,
            without_videos=without_videos,
            replace=replace,
            crop=crop,
            offset_ms=offset_ms,
            fps=fps,
            progress=progress,
        )
    for entry in result.entries:
        typer.echo(
            f"{entry.file} -> {entry.video}, {entry.person}, {entry.kind} {entry.name}:"
            f" {len(entry.labelled.labels.intervals)} labels, {entry.outcome}"
        )
    _tell(result.notes)
    finish(result.failures)


@commands.command()
def export(
    workspace: WorkspaceOption,
    out: Annotated[Path, Option(help="The folder to write to.")],
    format: Annotated[
        Literal["csv", "eaf", "txt", "textgrid"], Option(case_sensitive=False)
    ] = "csv",
    run: Annotated[str | None, Option(help="This run's labels.")] = None,
    coder: Annotated[str | None, Option(help="This coder's labels.")] = None,
    into: Annotated[
        list[Path] | None,
        Option(help="Add our tiers to a copy of this ELAN file, or of those in this folder."),
    ] = None,
    into_imported: Annotated[
        bool, Option("--into-imported", help="Add them to copies of the imported ELAN files.")
    ] = False,
    write_back: Annotated[
        bool,
        Option("--write-back", help="Instead correct your own tiers, in copies of those files."),
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Write one file for each video: a run's labels, a coder's, or the best there are."""
    from ecs_core.workflows.export import export

    with progress_bar() as progress:
        result = export(
            workspace,
            out,
            format,
            run=run,
            coder=coder,
            into=into or (),
            into_imported=into_imported,
            write_back=write_back,
            overwrite=overwrite,
            progress=progress,
        )
    for file in result.files:
        typer.echo(f"{file.path}: {file.holds}")
    _tell(result.notes)
    finish(result.failures)


@commands.command()
@with_reading
def convert(
    source: Annotated[Path, Argument(metavar="IN", help="An annotation file.")],
    target: Annotated[Path, Argument(metavar="OUT", help="Ends in .csv, .eaf, .txt or .TextGrid.")],
    fps: Annotated[float | None, Option(help="The rate of a per-frame table.")] = None,
    overwrite: Overwrite = False,
    *,
    options: "ReadOptions",
) -> None:
    """Write a file's tiers, values and times in another format."""
    from ecs_core.workflows.convert import convert

    document = convert(source, target, options, fps=fps, overwrite=overwrite)
    count = sum(len(tier.annotations) for tier in document.tiers)
    typer.echo(f"{target}: {count} annotations in {len(document.tiers)} tiers")
    _tell(f"{source}: {note}" for note in document.notes)


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        typer.echo(f"Note: {note}", err=True)
