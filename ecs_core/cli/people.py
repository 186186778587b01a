"""Commands on videos and persons."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ecs_core.cli.analysis import how_to_review
from ecs_core.cli.console import WorkspaceOption, finish, progress_bar

commands = typer.Typer()


@commands.command()
def sample(
    workspace: Annotated[
        Path | None,
        typer.Option("--workspace", "-w", help="Add it here, analysed and with its true labels."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write sample.mp4 and sample.eaf into this folder.")
    ] = None,
) -> None:
    """Make a synthetic clip with known labels, to try everything without a recording."""
    from ecs_core.workflows.sample import make_sample, try_sample

    with progress_bar() as progress:
        if out or not workspace:
            path = make_sample(out or Path(), progress=progress)
            typer.echo(f"Wrote the synthetic {path}, with its true labels in sample.eaf.")
        if workspace:
            try_sample(workspace, progress=progress)
            typer.echo(f"The synthetic sample is ready. {how_to_review(workspace)}")


@commands.command()
def add(
    videos: Annotated[list[Path], typer.Argument(help="Videos, or folders of them.")],
    workspace: WorkspaceOption,
) -> None:
    """Add videos without analysing them, or find moved ones again by their content."""
    from ecs_core.workflows.add import add_videos

    with progress_bar() as progress:
        added = add_videos(videos, workspace, progress=progress)
    typer.echo(f"Linked {_videos(len(added.videos))} in {workspace}.")
    finish(added.failures)


@commands.command()
def pick(
    name: Annotated[str, typer.Argument(help="What to call the person.")],
    photos: Annotated[list[Path], typer.Argument(help="Photos of their face.")],
    workspace: WorkspaceOption,
) -> None:
    """Find and name a person in all analysed videos by photos. Needs InsightFace."""
    from ecs_core.workflows.persons.photos import pick_by_photos

    with progress_bar() as progress:
        picked = pick_by_photos(workspace, name, photos, progress=progress)
    typer.echo(f"Found {name} in {_videos(len(picked.persons))}.")
    finish(picked.failures)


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

    with progress_bar() as progress:
        done = run_gaze_network(
            workspace, None, checkpoint, method=method, device=device, progress=progress
        )
    typer.echo(f"Stored gaze, features and a run for {_videos(len(done.videos))}.")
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


def _videos(count: int) -> str:
    return f"{count} video{'s' * (count != 1)}"
