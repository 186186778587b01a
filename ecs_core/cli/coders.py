"""Double coding, and agreement between coders."""

from typing import Annotated

import typer

from ecs_core.cli.console import JsonOption, WorkspaceOption, print_json, progress_bar
from ecs_core.errors import EcsError

commands = typer.Typer()


@commands.command()
def agreement(workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Measure how well coders agree on the stretches that both have reviewed."""
    from ecs_core.workflows import agreement as workflow

    with progress_bar() as progress:
        found = workflow.agreement(workspace, progress=progress)
    if not found.pairs:
        cause = "no two coders have reviewed the same stretch, so agreement is undefined"
        raise EcsError(workspace, cause, "Assign videos with `ecs double-code`, or import some.")
    if as_json:
        print_json(found.to_json())
    else:
        typer.echo("\n".join(found.sentences()))


@commands.command()
def double_code(
    coder: Annotated[str, typer.Argument(help="The second coder.")],
    workspace: WorkspaceOption,
    share: Annotated[float, typer.Option(help="Of the videos; rounded up.")] = 0.2,
    seed: Annotated[int, typer.Option(help="The same seed draws the same videos.")] = 1,
) -> None:
    """Draw a random share of the videos and assign them to a second coder."""
    from ecs_core.workflows import agreement as workflow
    from ecs_core.workspace import Workspace, videos

    drawn = workflow.double_code(workspace, coder, share=share, seed=seed)
    names = videos.display_names(Workspace.of(workspace))
    typer.echo(f"Assigned {len(drawn)} of {len(names)} videos to {coder}:")
    typer.echo("\n".join(names[video.id] for video in drawn))
