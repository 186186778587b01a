"""What the commands share: the workspace option, progress bars and error lines."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ecs_core.errors import EcsError
from ecs_core.progress import Progress

WorkspaceOption = Annotated[
    Path,
    typer.Option("--workspace", "-w", envvar="ECS_WORKSPACE", help="The workspace folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_json(result: dict[str, Any]) -> None:
    typer.echo(json.dumps(result, indent=1, allow_nan=False))


def complain(error: EcsError) -> None:
    typer.echo(f"Error: {error}", err=True)


def finish(failures: Sequence[EcsError]) -> None:
    """Give each failed file its line, and exit with status 1 if there was any."""
    for failure in failures:
        complain(failure)
    if failures:
        raise typer.Exit(1)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with the time left, on a terminal's standard error."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, doing: bar.update(task, completed=share, description=doing)
