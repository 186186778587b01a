"""The parts of a video that are measured apart: the whole, time bins and episodes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.formats import Tier
from ecs_core.labels import FrameTable, Span, spans
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, imports

OUTSIDE = "(outside)"
"""The episode that holds whatever a tier leaves blank."""
MOST_EPISODE_VALUES = 20
"""A tier with more is a transcript: all its annotations are then one kind of episode."""


class Window(NamedTuple):
    """What one row of a table covers."""

    suffix: str
    """Of the table's name."""
    key: tuple[Any, ...]
    """The cells that name it."""
    spans: list[Span]
    """On the edges of frames."""


class Episodes(NamedTuple):
    """The imported tiers of one name."""

    name: str
    of_video: dict[int, list[Tier]]
    by_value: bool
    """Whether their values name the kinds of episode."""


@dataclass(frozen=True)
class Windows:
    """Which windows are asked for."""

    bin_s: float | None
    episodes: list[Episodes]

    @classmethod
    def asked(cls, workspace: Workspace, bin_s: float | None, tiers: Sequence[str]) -> "Windows":
        if bin_s is not None and not 1 <= bin_s < math.inf:
            cause = "it must be at least 1 second"
            raise EcsError(f"time bin {bin_s}", cause, "Give a longer one.")
        return cls(bin_s, [_episodes(workspace, name) for name in dict.fromkeys(tiers)])

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """For each suffix, the columns of a window's key."""
        bins = {"_by_bin": ("bin_start_s", "bin_end_s")} if self.bin_s else {}
        return {"": (), **bins, **({"_by_episode": ("tier", "episode")} if self.episodes else {})}

    def of(self, video_id: int, frames: FrameTable, participant: str = "") -> Iterator[Window]:
        """Where tiers have participants, that one's are used."""
        end_ms = frames.duration_ms
        yield Window("", (), [Span(0, end_ms)])
        if self.bin_s:
            bins = list(pairwise([*range(0, end_ms, round(self.bin_s * 1000)), end_ms]))
            for (start_ms, stop_ms), span in zip(bins, _on_frames(frames, bins), strict=True):
                yield Window("_by_bin", (start_ms / 1000, stop_ms / 1000), [span])
        for episodes in self.episodes:
            for kind, where in _kinds(episodes, video_id, end_ms, participant).items():
                snapped = _on_frames(frames, spans.union(where))
                yield Window("_by_episode", (episodes.name, kind), snapped)


def _episodes(workspace: Workspace, name: str) -> Episodes:
    found = imports.tiers_named(workspace, name)
    if not found:
        raise sources.unknown("imported tier", name, imports.tier_names(workspace))
    values = {row.value for tiers in found.values() for tier in tiers for row in tier.annotations}
    return Episodes(name, found, len(values) <= MOST_EPISODE_VALUES)


def _kinds(
    episodes: Episodes, video_id: int, end_ms: int, participant: str
) -> dict[str, list[tuple[int, int]]]:
    tiers = episodes.of_video.get(video_id, [])
    own = [t for t in tiers if participant and t.participant.casefold() == participant.casefold()]
    kinds: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for tier in own or tiers:
        for row in tier.annotations:
            kinds[row.value if episodes.by_value and row.value else episodes.name].append(row[:2])
    covered = [span for where in kinds.values() for span in where]
    if tiers and (blank := spans.subtract([Span(0, end_ms)], covered)):
        kinds[OUTSIDE] = list(blank)
    return kinds


def _on_frames(frames: FrameTable, where: Sequence[tuple[int, int]]) -> list[Span]:
    return list(
        map(Span._make, frames.edges_ms[np.searchsorted(frames.midpoints_ms, where)].tolist())
    )
