"""What the browser plays for a video."""

from pathlib import Path

from ecs_core.video.probe import start_us
from ecs_core.workflows.library.linking import locate
from ecs_core.workspace import Workspace, derived
from ecs_core.workspace.videos import Video


def played_file(workspace: Workspace, video: Video) -> Path:
    """The proxy if there is one, else the video."""
    proxy = derived.proxy(workspace, video)
    return proxy if proxy.exists() else locate(workspace, video)


def playback(workspace: Workspace, video: Video) -> tuple[Path, int]:
    """The `played_file`, and the first frame's time in µs on its clock."""
    path = played_file(workspace, video)
    return path, 0 if path == derived.proxy(workspace, video) else start_us(path)
