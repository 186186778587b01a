"""What the user has said about an import."""

from dataclasses import dataclass, field

from ecs_core.errors import EcsError
from ecs_core.formats import TierMap


@dataclass(frozen=True)
class Choices:
    """The keywords of `import_annotations`."""

    coder: str | None = None
    run: str | None = None
    mapping: TierMap = field(default_factory=TierMap)
    video: str | None = None
    without_videos: bool = False
    replace: bool = False
    crop: bool = False
    offset_ms: int | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        if self.coder is not None and self.run is not None:
            raise EcsError("import", "both a coder and a run are named", "Give --coder or --run.")
        if any(name is not None and not name.strip() for name in (self.coder, self.run)):
            raise EcsError("import", "the name is empty", "Give the coder or run a name.")
        if self.fps is not None and not 1 <= self.fps <= 240:
            raise EcsError("--fps", f"{self.fps} is no frame rate", "Give one from 1 to 240.")
