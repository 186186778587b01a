"""Training and running models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ecs_core.cli.console import WorkspaceOption, finish, progress_bar
from ecs_core.errors import EcsError

if TYPE_CHECKING:
    from ecs_core.models.card import Card
    from ecs_core.workspace import Workspace

commands = typer.Typer()
shelf = typer.Typer(help="List, import, export and delete models.", no_args_is_help=True)
commands.add_typer(shelf, name="models")

Name = Annotated[str, typer.Argument(help="The model's name.")]
Device = Annotated[str, typer.Option(help="auto (CUDA, then MPS, then the CPU), cpu, cuda or mps.")]
Preset = Annotated[str, typer.Option(help="quick, or paper for the papers' settings.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what has this name.")]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a setting of the preset, such as epochs=20, seed=1, teacher=paper,"
        " features=network, keep_rate=0.7, blocks=6, classes=4 or per_video=true.",
    ),
]


@commands.command()
def train(
    kind: Annotated[str, typer.Argument(help="mstcn, fsfnet or svm.")],
    workspace: WorkspaceOption,
    name: Annotated[str, typer.Option(help="What to call the model and its run.")],
    preset: Preset = "quick",
    device: Device = "auto",
    changes: Changes = None,
    test_on: Annotated[
        list[str] | None,
        typer.Option(metavar="VIDEO", help="Hold this video out to score on; repeat it for more."),
    ] = None,
    images: Annotated[
        Path | None, typer.Option(help="FSFNet: learn from this CSV of images and classes.")
    ] = None,
    backbone_file: Annotated[
        Path | None, typer.Option(help="FSFNet: a face-pretrained IR-50 checkpoint.")
    ] = None,
    overwrite: Overwrite = False,
    restart: Annotated[
        bool, typer.Option("--restart", help="Do not resume an unfinished training.")
    ] = False,
) -> None:
    """Train a model on the workspace's labels. The same command resumes a stopped training."""
    from ecs_core.workflows import models
    from ecs_core.workflows import train as training
    from ecs_core.workflows.training import request
    from ecs_core.workspace import Workspace

    opened = Workspace.of(workspace)
    asked = request.make(kind, name, preset, _parsed(changes), images, backbone_file, test_on or ())
    if restart:
        models.discard_training(opened, name)
    if request.check(opened, asked, overwrite=overwrite):
        typer.echo("Resuming, on the labels as they were; --restart starts anew.", err=True)
    with progress_bar() as progress:
        card = training.train(
            opened, **asked.arguments, device=device, overwrite=overwrite, progress=progress
        )
    _show(opened, card)
    typer.echo(f"Saved {name}. `ecs predict` labels the videos with it.")


@commands.command()
def predict(
    name: Name,
    workspace: WorkspaceOption,
    device: Device = "auto",
    smooth: Annotated[bool, typer.Option(help="FSFNet: smooth the predictions in time.")] = True,
) -> None:
    """Label every analysed video with a model. The run takes the model's name."""
    from ecs_core.workflows import predict as predicting

    with progress_bar() as progress:
        result = predicting.predict(
            workspace, name, device=device, smooth=smooth, progress=progress
        )
    typer.echo(f"Run {name}: {predicting.summary(result.runs)}.")
    finish(result.failures)


@commands.command()
def reproduce(
    workspace: WorkspaceOption,
    authors: Annotated[
        Path | None, typer.Option(help="The folder of Wu and Sugano's annotations and tracklets.")
    ] = None,
    coder: Annotated[str | None, typer.Option(help="Whose labels are the reference.")] = None,
    preset: Preset = "quick",
    device: Device = "auto",
    changes: Changes = None,
) -> None:
    """Run the rows of Wu and Sugano's Tables 1 to 3 on a workspace, and print them as Markdown."""
    from ecs_core.workflows import reproduce as reproducing

    with progress_bar() as progress:
        tables = reproducing.reproduce(
            workspace,
            authors=authors,
            coder=coder,
            preset=preset,
            device=device,
            changes=_parsed(changes),
            progress=progress,
        )
    typer.echo(tables.markdown())
    finish(tables.failures)


@shelf.command("list")
def list_(workspace: WorkspaceOption) -> None:
    """Show each model with its scores from training."""
    from ecs_core.workflows.models import list_models
    from ecs_core.workspace import Workspace

    found = list_models(opened := Workspace.of(workspace))
    for card in found.cards:
        _show(opened, card)
    if not found.cards:
        typer.echo("No models yet. `ecs train` makes one.")
    finish(found.failures)


@shelf.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="An exported model or an MS-TCN++ checkpoint.")],
    workspace: WorkspaceOption,
    name: Annotated[str | None, typer.Option(help="Another name for it.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Bring in a model. No code in the file is run."""
    from ecs_core.workflows.models import import_model

    typer.echo(f"Imported {import_model(workspace, file, name, overwrite=overwrite).name}.")


@shelf.command()
def export(
    name: Name,
    workspace: WorkspaceOption,
    out: Annotated[Path, typer.Option(help="A .safetensors file, or a folder.")],
    overwrite: Overwrite = False,
) -> None:
    """Write a model as one file, for another workspace."""
    from ecs_core.workflows.models import export_model

    typer.echo(f"Wrote {export_model(workspace, name, out, overwrite=overwrite)}.")


@shelf.command()
def delete(name: Name, workspace: WorkspaceOption) -> None:
    """Move a model to the models' bin. Its run stays."""
    from ecs_core.workflows.models import delete_model

    typer.echo(f"Moved to {delete_model(workspace, name)}; `ecs models import` brings it back.")


def _parsed(changes: list[str] | None) -> dict[str, Any]:
    parsed: dict[str, Any] = {}
    for change in changes or []:
        key, equals, text = (part.strip() for part in change.partition("="))
        if not equals:
            raise EcsError(f"--set {change}", "it has no value", "Write it as KEY=VALUE.")
        value = None if text.lower() == "none" else int(text) if text.isdecimal() else text
        parsed[key.lower().replace("-", "_")] = text if key == "teacher" else value
    return parsed


def _show(workspace: "Workspace", card: "Card") -> None:
    from rich.console import Console
    from rich.table import Table

    from ecs_core.models.learning.scoring import table
    from ecs_core.workflows.models import score_notes

    typer.echo(f"{card.name}: {card.description}")
    if card.scores:
        header, rows = table(card.scores)
        shown = Table(*header, box=None)
        for who, *figures in rows:
            shown.add_row(str(who), *("–" if f is None else f"{f:.2f}" for f in figures))
        Console(markup=False, highlight=False).print(shown)
        typer.echo(score_notes(workspace, card))
