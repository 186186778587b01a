"""What the Videos page says about each video."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from ecs_core.errors import EcsError, explain
from ecs_core.labels import State
from ecs_core.workflows import review, sources
from ecs_core.workflows.library import background
from ecs_core.workflows.library.linking import locate
from ecs_core.workflows.reports.timelines import as_reported
from ecs_core.workspace import Workspace, derived, persons, videos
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
class Entry:
    video: Video
    stage: Stage
    trouble: EcsError | None
    ignored: int
    """How many persons are."""
    contact: dict[Person, float | None]
    """Each person's share of the time in which their eyes can be judged; `None` if not told."""


def entry(workspace: Workspace, video_id: int, viewer: Viewer, reviewed: float) -> Entry:
    video, trouble = videos.get(workspace, video_id), None
    try:
        locate(workspace, video)
    except (EcsError, OSError) as error:
        trouble = explain(error)
    analysed = derived.cuts(workspace, video).exists()
    if video.path is None:
        stage, trouble = Stage.NO_FILE, None
    elif trouble:
        stage = Stage.LOST
    elif background.is_queued(workspace, video, analysed=analysed):
        stage = Stage.ANALYSING
    elif not analysed:
        trouble = background.failure(workspace, video)
        stage = Stage.FAILED if trouble else Stage.NEW
    elif viewer.owner and persons.questions(workspace, video_id):
        stage = Stage.ASKING
    else:
        stage = Stage.DONE if reviewed >= FINISHED else Stage.BEGUN if reviewed else Stage.READY
    everyone = persons.of_video(workspace, video_id, with_ignored=True)
    contact = {
        person: None
        if review.is_blind(workspace, person.id, viewer)
        else _contact(workspace, person)
        for person in everyone
        if not person.ignored
    }
    return Entry(
        videos.get(workspace, video_id), stage, trouble, len(everyone) - len(contact), contact
    )


def _contact(workspace: Workspace, person: Person) -> float | None:
    source = sources.choose(workspace, person.id)
    if source is None:
        return None
    frames = videos.frame_table(workspace, person.video_id)
    _, states = as_reported(workspace, source, frames)
    times = np.bincount(states, np.diff(frames.edges_us), minlength=len(State))
    judged = times[State.CONTACT] + times[State.AWAY]
    return float(times[State.CONTACT] / judged) if judged else None
