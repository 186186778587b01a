"""A workspace's results as files."""

from pathlib import Path
from typing import Annotated

import typer

from ecs_core.cli.console import WorkspaceOption, finish, progress_bar

commands = typer.Typer()


@commands.command()
def report(
    workspace: WorkspaceOption,
    out: Annotated[Path, typer.Option(help="The folder for the files.")],
    run: Annotated[str | None, typer.Option(help="Report this run's labels.")] = None,
    coder: Annotated[str | None, typer.Option(help="Report this coder's labels.")] = None,
    bin_s: Annotated[
        float | None, typer.Option("--bin", help="Add tables by time bins of so many seconds.")
    ] = None,
    episodes: Annotated[
        list[str] | None, typer.Option(help="Add tables by the episodes of this imported tier.")
    ] = None,
    with_videos: Annotated[
        bool, typer.Option("--videos", help="Add a copy of each video with the labels on it.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
) -> None:
    """Write tidy CSV files and an HTML report, by default of the best labels there are."""
    from ecs_core.workflows import report as workflow

    with progress_bar() as progress:
        made = workflow.report(
            workspace,
            out,
            run=run,
            coder=coder,
            bin_s=bin_s,
            episodes=episodes or (),
            overwrite=overwrite,
            progress=progress,
        )
    typer.echo(made.provenance)
    for warning in made.warnings:
        typer.echo(f"Warning: {warning}")
    typer.echo("\n".join(str(out / name) for name in made.files))
    if with_videos:
        from ecs_core.workflows.reports.video import labelled_videos

        with progress_bar() as progress:
            copies = labelled_videos(
                workspace, out, run=run, coder=coder, overwrite=overwrite, progress=progress
            )
        for path in copies.paths:
            typer.echo(path)
        finish(copies.failures)
