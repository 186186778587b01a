"""How large an annotation file may be. Each limit is far above real use."""

from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError


class Limit(NamedTuple):
    most: int
    of: str

    def check(self, path: Path, count: float) -> None:
        if count > self.most:
            raise EcsError(
                path,
                f"it is over the limit of {self.most:,} {self.of}",
                "Check that it is the right file, or split it into smaller ones.",
            )


MEGABYTES = Limit(50, "MB for an annotation file")
LINES = Limit(1_000_000, "lines")
CELLS = Limit(8_000_000, "cells")
COLUMNS = Limit(5_000, "columns")
ELEMENTS = Limit(2_000_000, "XML elements and attributes")
DEPTH = Limit(50, "levels of nesting")
TIERS = Limit(20_000, "tiers")
LABELLINGS = Limit(500, "persons and coders in one recording")
HOURS = Limit(48, "hours")

SLACK_MS = 500
"""Players end a file with its sound, which often outlasts the last frame a little."""
