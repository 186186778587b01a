"""Scoring predictions against a reference."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ecs_core.cli.console import JsonOption, WorkspaceOption, finish, print_json, progress_bar
from ecs_core.cli.reading import with_reading
from ecs_core.errors import EcsError
from ecs_core.progress import silent

if TYPE_CHECKING:
    from ecs_core.formats import ReadOptions, TierMap
    from ecs_core.workflows.compare import Leaderboard

commands = typer.Typer()

ConventionOption = Annotated[
    Literal["default", "paper"],
    typer.Option(help="paper: score as Wu and Sugano's evaluator does."),
]


@commands.command()
@with_reading
def evaluate(
    reference: Annotated[str, typer.Argument(help="A file, a folder, or with -w a coder.")],
    prediction: Annotated[str, typer.Argument(help="A file, a folder, or with -w a run.")],
    workspace: Annotated[
        Path | None, typer.Option("--workspace", "-w", help="The workspace of the coder and run.")
    ] = None,
    fps: Annotated[float, typer.Option(help="Frames a second at which files are scored.")] = 25,
    duration: Annotated[
        float | None, typer.Option(help="Seconds to score; else until the later file ends.")
    ] = None,
    convention: ConventionOption = "default",
    tracklets: Annotated[
        Path | None, typer.Option(help="Score only these: a CSV of video, start and end frame.")
    ] = None,
    as_json: JsonOption = False,
    *,
    options: "ReadOptions",
    mapping: "TierMap",
) -> None:
    """Score a prediction against a reference: accuracy, kappa, edit and F1@k."""
    if workspace:
        if duration is not None or tracklets or fps != 25:
            cause = "a workspace knows its videos' frames, lengths and tracklets"
            raise EcsError("--fps, --duration, --tracklets", cause, "Leave them out with -w.")
        board = _leaderboard(workspace, reference, [prediction], convention=convention)
        if as_json:
            whole = board.to_json()
            print_json({**whole.pop("runs")[0], **whole, "convention": convention})
        else:
            typer.echo(board.to_text())
        return
    from ecs_core.workflows import evaluate as workflow

    with progress_bar() if Path(reference).is_dir() else nullcontext(silent) as progress:
        result = workflow.evaluate(
            reference,
            prediction,
            fps=fps,
            duration_s=duration,
            convention=convention,
            tracklets=tracklets,
            options=options,
            mapping=mapping,
            progress=progress,
        )
    if as_json:
        print_json({**result.to_json(), "convention": convention})
    else:
        typer.echo(result.to_text())
    finish(result.failures)


@commands.command()
def compare(
    coder: Annotated[str, typer.Argument(help="Whose reviewed stretches are the reference.")],
    workspace: WorkspaceOption,
    runs: Annotated[list[str] | None, typer.Argument(help="Else all that fit.")] = None,
    convention: ConventionOption = "default",
    unseen: Annotated[
        bool, typer.Option("--unseen", help="Leave out the videos that a run was trained on.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Rank runs against a coder, on the videos that all of them label."""
    board = _leaderboard(workspace, coder, runs, convention=convention, unseen=unseen)
    if as_json:
        print_json({**board.to_json(), "convention": convention})
    else:
        typer.echo(board.to_text())


def _leaderboard(
    workspace: Path, coder: str, runs: Sequence[str] | None, **how: Any
) -> "Leaderboard":
    from ecs_core.workflows import compare as workflow

    with progress_bar() as progress:
        return workflow.compare(workspace, coder, runs, **how, progress=progress)
