"""Commands on videos and persons."""

from pathlib import Path
from typing import Annotated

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
    from ecs_core.workflows.wording import counted

    with progress_bar() as progress:
        added = add_videos(videos, workspace, progress=progress)
    typer.echo(f"Linked {counted(len(added.videos), 'video')} in {workspace}.")
    finish(added.failures)


@commands.command()
def pick(
    name: Annotated[str, typer.Argument(help="What to call the person.")],
    photos: Annotated[list[Path], typer.Argument(help="Photos of their face.")],
    workspace: WorkspaceOption,
) -> None:
    """Find and name a person in all analysed videos by photos. Needs InsightFace."""
    from ecs_core.workflows.persons.photos import pick_by_photos
    from ecs_core.workflows.wording import counted

    with progress_bar() as progress:
        picked = pick_by_photos(workspace, name, photos, progress=progress)
    typer.echo(f"Found {name} in {counted(len(picked.persons), 'video')}.")
    finish(picked.failures)
