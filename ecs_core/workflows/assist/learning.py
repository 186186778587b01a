"""What a coder's reviews teach: the order of the queue, and a refit of the rest."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, spans
from ecs_core.targets.aids import beliefs, queue
from ecs_core.targets.aids.beliefs import Beliefs, Looks
from ecs_core.targets.aids.queue import Doubt
from ecs_core.targets.aids.refit import Proposal, propose
from ecs_core.targets.discovery import Discovery, Other
from ecs_core.tracks import Track
from ecs_core.workflows import sources
from ecs_core.workflows.gaze import kept
from ecs_core.workspace import Workspace, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_LEAST_REVIEWED_MS = 500


@dataclass(frozen=True)
class _Subject:
    frames: FrameTable
    track: Track | None
    looks: Looks | None


def review_queue(workspace: WorkspaceLike, person_id: int, labels: Labels) -> list[Doubt]:
    """All of the labels' unreviewed time in stretches, the most doubtful first.

    It rests on runs, so it is not for blind coders. Other coders' labels are never read.
    """
    workspace = Workspace.of(workspace)
    subject = _subject(workspace, person_id)
    made = {
        run.name: runs.labels(workspace, run.id) for run in runs.of_person(workspace, person_id)
    }
    believed = _believe(workspace, person_id, subject, labels)
    return queue.rank(subject.frames, labels, subject.track, believed, made)


def refit(workspace: WorkspaceLike, person_id: int, labels: Labels) -> Proposal:
    """What the labels' reviewed stretches suggest for the unreviewed ones. Nothing is stored."""
    workspace = Workspace.of(workspace)
    subject, name = _subject(workspace, person_id), persons.get(workspace, person_id).name
    if subject.looks is None:
        raise EcsError(name, "their gaze has not been measured", "Analyse the video first.")
    if spans.total_ms(labels.reviewed) < _LEAST_REVIEWED_MS:
        raise EcsError(
            name, "there is nothing to learn from yet", "Correct or accept a few stretches first."
        )
    believed = _believe(workspace, person_id, subject, labels)
    return propose(subject.looks, subject.frames, labels, believed)


def _believe(workspace: Workspace, person_id: int, subject: _Subject, labels: Labels) -> Beliefs:
    frames = subject.frames
    run = sources.best_run(runs.of_person(workspace, person_id))
    confidence = runs.confidence(workspace, run.id) if run else None
    if run is None or confidence is None or len(confidence) != len(frames):
        return beliefs.believe(subject.looks, frames, labels)
    rated = Discovery(runs.labels(workspace, run.id), confidence)
    return beliefs.believe(subject.looks, frames, labels, rated)


def _subject(workspace: Workspace, person_id: int) -> _Subject:
    person = persons.get(workspace, person_id)
    everyone = [person, *(p for p in persons.of_video(workspace, person.video_id) if p != person)]
    versions = tuple(kept.version(workspace, one) for one in everyone)
    subject = _studied(workspace.root, tuple(everyone), versions)
    if subject.track is None and persons.tracklets(workspace, person_id):
        _studied.cache_clear()  # A damaged file may be mended.
    return subject


@lru_cache(maxsize=4)
def _studied(root: Path, everyone: tuple[Person, ...], _versions: object) -> _Subject:
    """The first person's, among the others. It is needed again after every few edits."""
    workspace, (person, *rest) = Workspace(root, create=False), everyone
    frames, track = videos.frame_table(workspace, person.video_id), kept.track(workspace, person)
    if track is None:
        return _Subject(frames, None, None)
    others = [
        Other(other.id, other.name, theirs)
        for other in rest
        if (theirs := kept.track(workspace, other)) is not None
    ]
    return _Subject(frames, track, beliefs.study(track, frames, others))
