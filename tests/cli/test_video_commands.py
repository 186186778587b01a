import subprocess
from pathlib import Path

from typer.testing import CliRunner

from ecs_core.cli import app
from ecs_core.cli.analysis import how_to_review
from ecs_core.workspace import videos
from tests.support.casts import clip


def test_add_links_the_good_files_and_names_the_bad(workspace, tmp_path):
    clip(tmp_path / "in" / "talk.mp4")
    (tmp_path / "in" / "empty.mp4").touch()
    result = CliRunner().invoke(app, ["add", str(tmp_path / "in"), "-w", str(workspace.root)])
    assert (result.exit_code, len(videos.every(workspace))) == (1, 1)
    assert "Linked 1 video in" in result.stdout
    assert result.stderr.count("\n") == 1
    assert "empty.mp4" in result.stderr


def test_the_suggested_command_keeps_any_path_as_it_is():
    assert how_to_review(Path("study")).endswith("-w study")
    name = """Ann's "new" $5 study"""
    word = how_to_review(Path(name)).partition("-w ")[2]
    assert subprocess.check_output(f"printf %s {word}", shell=True, text=True) == name
