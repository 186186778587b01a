"""Fetching weights, and running the gaze network that needs its own."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ecs_core.cli.console import WorkspaceOption, finish, progress_bar

commands = typer.Typer()


@commands.command()
def xgaze(
    workspace: WorkspaceOption,
    checkpoint: Annotated[
        Path | None,
        typer.Option(help="ETH-XGaze's ResNet-50 file. Without it, a ResNet-18 is downloaded."),
    ] = None,
    method: Annotated[
        Literal["default", "paper"], typer.Option(help="How gaze targets are found.")
    ] = "default",
    device: Annotated[str, typer.Option(help="auto, cuda, mps or cpu.")] = "auto",
) -> None:
    """Label analysed videos from the ETH-XGaze network's gaze (non-commercial weights)."""
    from ecs_core.workflows.gaze_network import run_gaze_network
    from ecs_core.workflows.wording import counted

    with progress_bar() as progress:
        done = run_gaze_network(
            workspace, None, checkpoint, method=method, device=device, progress=progress
        )
    typer.echo(f"Stored gaze, features and a run for {counted(len(done.videos), 'video')}.")
    finish(done.failures)


@commands.command()
def fetch(
    weights: Annotated[
        Literal["landmarks", "insightface"],
        typer.Argument(help="InsightFace's are for non-commercial research only."),
    ] = "landmarks",
) -> None:
    """Download weights: the landmark models ahead of going offline, or InsightFace's."""
    from ecs_core.perception import insight
    from ecs_core.perception.weights import ensure, models_folder

    if weights == "insightface":
        typer.echo(f"New analyses will use the InsightFace models in {insight.fetch()}.")
    else:
        ensure()
        typer.echo(f"The landmark models are in {models_folder()}.")
