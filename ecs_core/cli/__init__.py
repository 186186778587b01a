"""The `ecs` command. Each module imports its workflows only when a command runs."""

import sys

import typer

from ecs_core.cli import (
    analysis,
    coders,
    exchange,
    models,
    report,
    scores,
    serve,
    upkeep,
    videos,
    weights,
)
from ecs_core.cli.console import complain
from ecs_core.errors import EcsError, explain

app = typer.Typer(
    help="Eye-contact labels from conversation videos.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (serve, analysis, videos, exchange, scores, coders, report, models, weights, upkeep):
    app.add_typer(group.commands)


def main() -> None:
    """Run a command; bad input ends it with one line and status 1."""
    try:
        app()
    except (EcsError, OSError) as error:
        complain(explain(error))
        sys.exit(1)
