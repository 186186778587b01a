"""Starting Streamlit on `app.py`, from a checkout or an installed package."""

from pathlib import Path

from streamlit.web import cli

from ecs_core.web import context


def launch(port: int | None) -> None:
    """Serve until stopped."""
    context.workspace()  # a refused workspace gets its line here, not a server's traceback
    package = Path(__file__).parents[2]
    folder = package / "_app" if (package / "_app").exists() else package.parent
    options = [] if port is None else [f"--server.port={port}"]
    cli.main(["run", str(folder / "app.py"), "--server.address=127.0.0.1", *options], "streamlit")
