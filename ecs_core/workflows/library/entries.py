"""What the Videos page says about each video."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from statistics import fmean

import numpy as np

from ecs_core.errors import EcsError, explain
from ecs_core.labels import State
from ecs_core.metrics import UNREVIEWED
from ecs_core.workflows import review, sources
from ecs_core.workflows.library import background
from ecs_core.workflows.library.linking import locate
from ecs_core.workflows.persons.seats import seated
from ecs_core.workflows.reports.timelines import as_reported
from ecs_core.workspace import Workspace, codings, derived, overview, persons, videos
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer
from ecs_core.workspace.videos import Video

FINISHED = 0.995
"""The share reviewed from which a video counts as done."""


class Stage(Enum):
    NO_FILE = "Annotations only"
    LOST = "File moved or changed"
    NEW = "Not analysed"
    FAILED = "Analysis failed"
    ANALYSING = "Analysing"
    ASKING = "Check who is who"
    READY = "Ready to review"
    BEGUN = "In review"
    DONE = "Reviewed"


@dataclass(frozen=True)
class Part:
    """One person's part in an entry."""

    person: Person
    coder: str | None
    """Whose coding `reviewed` is a share of."""
    reviewed: float
    contact: float | None
    """The share of the time in which the eyes can be judged, as in a report; `None` if not told."""
    patchy: bool
    """Whether there are stretches without any labels, which `contact` leaves out."""


@dataclass(frozen=True)
class Entry:
    video: Video
    stage: Stage
    trouble: EcsError | None
    parts: list[Part]
    seated: bool
    """Whether `parts` are several, and in the order of their seats from the left."""
    ignored: int
    """How many persons are."""
    reviewed: float


def entry(workspace: Workspace, video_id: int, viewer: Viewer) -> Entry:
    hindrance, trouble = _hindrance(workspace, videos.get(workspace, video_id), viewer)
    video = videos.get(workspace, video_id)  # its file may just have been found under a new name
    everyone = persons.of_video(workspace, video_id, with_ignored=True)
    present = [person for person in everyone if not person.ignored]
    seats = seated(workspace, present) if len(present) > 1 else None
    parts = [_part(workspace, video, person, viewer) for person in seats or present]
    reviewed = fmean(part.reviewed for part in parts) if parts else 0
    stage = Stage.DONE if reviewed >= FINISHED else Stage.BEGUN if reviewed else Stage.READY
    ignored = len(everyone) - len(present)
    return Entry(video, hindrance or stage, trouble, parts, bool(seats), ignored, reviewed)


def groups(workspace: Workspace, viewer: Viewer) -> dict[str, list[int]]:
    """The ids of the videos under each of the list's filters."""
    own = not viewer.owner or review.prefers_blind(workspace, viewer)
    standings = overview.standings(workspace, viewer.name, own=own)
    done = {
        id_
        for id_, one in standings.items()
        if one.least >= FINISHED or (one.most >= FINISHED and _is_done(workspace, id_, viewer))
    }
    return {
        "All": list(standings),
        "To analyse": [id_ for id_, one in standings.items() if one.has_file and not one.analysed],
        "To review": [id_ for id_, one in standings.items() if one.analysed and id_ not in done],
        "Reviewed": sorted(done),
    }


def _is_done(workspace: Workspace, video_id: int, viewer: Viewer) -> bool:
    video, present = videos.get(workspace, video_id), persons.of_video(workspace, video_id)
    return fmean(_progress(workspace, video, one, viewer)[1] for one in present) >= FINISHED


def _hindrance(
    workspace: Workspace, video: Video, viewer: Viewer
) -> tuple[Stage | None, EcsError | None]:
    """What has to happen before the video is reviewed."""
    if video.path is None:
        return Stage.NO_FILE, None
    try:
        locate(workspace, video)
    except (EcsError, OSError) as error:
        return Stage.LOST, explain(error)
    analysed = derived.cuts(workspace, video).exists()
    if background.is_queued(workspace, video, analysed=analysed):
        return Stage.ANALYSING, None
    if not analysed:
        failure = background.failure(workspace, video)
        return Stage.FAILED if failure else Stage.NEW, failure
    return Stage.ASKING if viewer.owner and persons.questions(workspace, video.id) else None, None


def _part(workspace: Workspace, video: Video, person: Person, viewer: Viewer) -> Part:
    blind = review.is_blind(workspace, person.id, viewer)
    contact = (None, False) if blind else _contact(workspace, video, person)
    return Part(person, *_progress(workspace, video, person, viewer), *contact)


def _progress(
    workspace: Workspace, video: Video, person: Person, viewer: Viewer
) -> tuple[str | None, float]:
    """Whose coding counts, and the share of it that is reviewed."""
    coding = review.coding_to_open(workspace, person, viewer)
    if not coding and viewer.owner and not video.synthetic:
        coding = _furthest(workspace, person, viewer)
    if not coding:
        return None, 0
    return coding.coder, min(coding.reviewed_ms / max(video.duration_ms, 1), 1)


def _furthest(workspace: Workspace, person: Person, viewer: Viewer) -> Coding | None:
    """A blind coding is a second opinion, which leaves the first still to be made."""
    if review.is_blind(workspace, person.id, viewer):
        return None
    sighted = (coding for coding in codings.of_person(workspace, person.id) if not coding.blind)
    return max(sighted, key=lambda coding: coding.reviewed_ms, default=None)


def _contact(workspace: Workspace, video: Video, person: Person) -> tuple[float | None, bool]:
    source = sources.choose(workspace, person.id)
    if source is None:
        return None, False
    tracklets = tuple(persons.tracklets(workspace, person.id))
    version = video, source.coding, source.run and source.run.id, tracklets
    return _measured(workspace, person, version)


@lru_cache(maxsize=1000)
def _measured(workspace: Workspace, person: Person, version: object) -> tuple[float | None, bool]:
    """Kept, since an hour of labels takes 10 ms and the page is drawn again on every click."""
    source = sources.choose(workspace, person.id) or sources.Source(person.id)
    frames = videos.frame_table(workspace, person.video_id)
    _, states = as_reported(workspace, source, frames)
    times = np.bincount(states, np.diff(frames.edges_us), minlength=len(State))
    judged = times[State.CONTACT] + times[State.AWAY]
    return float(times[State.CONTACT] / judged) if judged else None, UNREVIEWED in states
