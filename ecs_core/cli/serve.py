"""Opening the app, and letting others in."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from ecs_core.errors import EcsError

commands = typer.Typer()


@commands.command("app")
def open_app(
    workspace: Annotated[
        Path | None,
        typer.Option(
            "--workspace", "-w", help="The workspace folder.", show_default="~/ecs-workspace"
        ),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, show_default="the first free from 8501")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="ECS_PUBLIC_URL",
            help="Also answer to this https:// address, which a proxy on this machine forwards.",
        ),
    ] = None,
) -> None:
    """Open the app in the browser."""
    if public_url and not re.fullmatch(r"https://[\w.-]+(:\d+)?/?", public_url):
        raise EcsError(public_url, "not an HTTPS address without a path", "Use https://HOST.")
    chosen = {"WORKSPACE": workspace, "PUBLIC_URL": public_url, "NO_BROWSER": no_browser}
    os.environ.update({f"ECS_{name}": str(value) for name, value in chosen.items() if value})

    from ecs_core.web.serving.launch import launch

    launch(port)
