"""What the browser plays for a video."""

from pathlib import Path

from ecs_core.video.probe import start_us
from ecs_core.workflows.library.linking import locate
from ecs_core.workspace import Workspace, derived
from ecs_core.workspace.videos import Video


def playback(workspace: Workspace, video: Video) -> tuple[Path, int]:
    """The proxy if there is one, else the video, and the first frame's time in µs on its clock."""
    proxy = derived.proxy(workspace, video)
    if proxy.exists():
        return proxy, 0
    path = locate(workspace, video)
    return path, start_us(path)
