"""Analysing videos."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from ecs_core.cli.console import WorkspaceOption, finish, progress_bar

commands = typer.Typer()


@commands.command()
def analyze(
    videos: Annotated[list[Path], typer.Argument(help="Videos, or folders of them.")],
    workspace: WorkspaceOption,
    method: Annotated[
        Literal["default", "paper", "paper-camera"],
        typer.Option(help="How gaze targets are found."),
    ] = "default",
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also redo analysed videos. Codings are kept.")
    ] = False,
) -> None:
    """Find the faces in videos and label their eye contact, ready to review."""
    from ecs_core.perception.insight import notice
    from ecs_core.workflows import analyze as workflow

    if line := notice():
        typer.echo(line, err=True)
    with progress_bar() as progress:
        done = workflow.analyze(
            videos, workspace, method=method, cluster=cluster, again=again, progress=progress
        )
    if count := len(done.videos):
        typer.echo(f"{count} video{'s' * (count > 1)} ready. {how_to_review(workspace)}")
    finish(done.failures)


def how_to_review(workspace: Path) -> str:
    """With a command that can be pasted into a terminal."""
    quoted = f'"{workspace}"' if os.name == "nt" else shlex.quote(str(workspace))
    return f"Review with: ecs app -w {quoted}"
