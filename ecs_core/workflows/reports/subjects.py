"""Whom a report is about, and where their labels come from. Nothing here loads any labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.workflows import sources
from ecs_core.workflows.sources import Source
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, persons, videos
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video


class Subject(NamedTuple):
    """A person who has labels."""

    video: Video
    video_name: str
    """With as many folders as tell it from the others."""
    person: Person
    source: Source

    @property
    def reviewed_ms(self) -> int:
        return min(self.source.reviewed_ms, self.video.duration_ms)


def subject(video: Video, video_name: str, person: Person, source: Source) -> Subject:
    """A coding that is reviewed from start to end takes nothing from a run."""
    if source.coding and source.reviewed_ms >= video.duration_ms:
        source = Source(person.id, source.coding)
    return Subject(video, video_name, person, source)


def subjects(workspace: Workspace, run: str | None, coder: str | None) -> list[Subject]:
    """In the order of their videos. Raise `EcsError` where there is nobody."""
    chosen = sources.choose_all(workspace, run=run, coder=coder)
    if not chosen:
        raise EcsError(
            workspace.root, "it has no labels to report", "Analyse a video or import annotations."
        )
    names, recordings = videos.display_names(workspace), {v.id: v for v in videos.every(workspace)}
    return [
        subject(recordings[person.video_id], names[person.video_id], person, chosen[person.id])
        for person in persons.every(workspace)
        if person.id in chosen
    ]


def by_video(everyone: Sequence[Subject]) -> list[list[Subject]]:
    grouped = defaultdict(list)
    for one in everyone:
        grouped[one.video.id].append(one)
    return list(grouped.values())


def reviewed_pct(everyone: Sequence[Subject]) -> float:
    """Of all persons' time."""
    total_ms = sum(one.video.duration_ms for one in everyone)
    return 100 * sum(one.reviewed_ms for one in everyone) / max(total_ms, 1)


def provenance(everyone: Sequence[Subject]) -> str:
    """In one line, whose labels these are and how much of them a human has checked."""
    origins = Counter(
        one.source.name if one.source.coding else f"run {one.source.name}" for one in everyone
    )
    parts = ", ".join(f"{name} for {counted(n, 'person')}" for name, n in origins.most_common())
    return f"Labels from {parts}. {reviewed_pct(everyone):.1f}% of the time is reviewed."
