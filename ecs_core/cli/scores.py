"""Scoring, agreement and reports."""

import json
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ecs_core.cli.console import WorkspaceOption, finish, progress_bar
from ecs_core.cli.reading import with_reading
from ecs_core.errors import EcsError
from ecs_core.progress import silent

if TYPE_CHECKING:
    from ecs_core.formats import ReadOptions, TierMap
    from ecs_core.metrics import Scores
    from ecs_core.workflows.compare import Leaderboard

commands = typer.Typer()

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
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
        board = _leaderboard(workspace, reference, [prediction], convention, as_json)
        if as_json:
            whole = board.to_json()
            _print_json({**whole.pop("runs")[0], **whole, "convention": convention})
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
        _print_json({**result.to_json(), "convention": convention})
    else:
        _print_scores({"prediction": result.scores}, result.baseline_name, result.baseline)
        typer.echo("\n".join(result.notes), nl=bool(result.notes))
    finish(result.failures)


@commands.command()
def compare(
    coder: Annotated[str, typer.Argument(help="Whose reviewed stretches are the reference.")],
    workspace: WorkspaceOption,
    runs: Annotated[list[str] | None, typer.Argument(help="Else all that fit.")] = None,
    convention: ConventionOption = "default",
    as_json: JsonOption = False,
) -> None:
    """Rank runs against a coder, on the videos that all of them label."""
    board = _leaderboard(workspace, coder, runs, convention, as_json)
    if as_json:
        _print_json({**board.to_json(), "convention": convention})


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
        _print_json(found.to_json())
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


def _leaderboard(
    workspace: Path,
    coder: str,
    runs: Sequence[str] | None,
    convention: Literal["default", "paper"],
    quiet: bool,
) -> "Leaderboard":
    from ecs_core.workflows import compare as workflow

    with progress_bar() as progress:
        board = workflow.compare(workspace, coder, runs, convention=convention, progress=progress)
    if not quiet:
        scores = {standing.name: standing.scores for standing in board.standings}
        _print_scores(scores, board.baseline.name, board.baseline.scores)
        seen = [f"In training, {s.name}: {s.training}." for s in board.standings if s.training]
        for line in (*seen, *board.notes):
            typer.echo(line)
    return board


def _print_scores(scores: dict[str, "Scores"], baseline_name: str, baseline: "Scores") -> None:
    from ecs_core.workflows.wording import FIGURES, coverage, number

    columns = {**scores, f"baseline: {baseline_name}": baseline}
    _print_table(
        [
            ["", *columns],
            *(
                [heading, *(number(getattr(own, name), digits) for own in columns.values())]
                for name, (heading, digits) in FIGURES.items()
            ),
        ]
    )
    typer.echo(coverage(baseline, scores))


def _print_table(rows: Iterable[list[str]]) -> None:
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for first, *rest in table:
        typer.echo("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))


def _print_json(result: dict[str, Any]) -> None:
    typer.echo(json.dumps(result, indent=1, allow_nan=False))
