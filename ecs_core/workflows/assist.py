"""Spending a coder's attention where the errors are: review queue, refit and scatter check."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Span, spans
from ecs_core.progress import Progress, silent
from ecs_core.targets.aids import beliefs, queue, scatter
from ecs_core.targets.aids.beliefs import Beliefs, Looks
from ecs_core.targets.aids.queue import Doubt
from ecs_core.targets.aids.refit import Proposal, propose
from ecs_core.targets.aids.scatter import Scatter
from ecs_core.targets.discovery import Discovery, Other
from ecs_core.tracks import Track
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, codings, derived, persons, runs, videos
from ecs_core.workspace import scatter as checks
from ecs_core.workspace.database import WorkspaceLike

_LEAST_REVIEWED_MS = 500
_STORE_EVERY = 50


class Ranked(NamedTuple):
    """One coding's scatter check."""

    coding_id: int
    person_id: int
    video_id: int
    coder: str
    score: float
    spread_deg: float
    too_scattered: bool


@dataclass(frozen=True)
class Ranking:
    """The codings, the most scattered first."""

    rows: list[Ranked]
    pending: int
    """How many are left out because there was no time to check them."""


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


def scatter_check(workspace: WorkspaceLike, person_id: int, labels: Labels) -> Scatter | None:
    """How scattered the gaze is in the frames labelled contact; `None` with too few to tell."""
    workspace = Workspace.of(workspace)
    person = persons.get(workspace, person_id)
    track = derived.load_track(workspace, person)
    if track is None:
        return None
    return scatter.check(track, videos.frame_table(workspace, person.video_id), labels)


def scatter_ranking(
    workspace: WorkspaceLike, *, progress: Progress = silent, budget_s: float | None = None
) -> Ranking:
    """The scatter check of every coding. Results are kept until their labels or gaze change.

    With `budget_s`, no new check is begun after that many seconds.
    """
    workspace, started = Workspace.of(workspace), time.monotonic()
    found = checks.every(workspace)
    stale = [check for check in found if not check.current]
    fresh: list[checks.Check] = []
    stored = 0
    for check in stale:
        if budget_s is not None and time.monotonic() - started >= budget_s:
            break
        progress(len(fresh) / len(stale), "Checking the gaze scatter")
        fresh.append(_checked(workspace, check))
        if len(fresh) - stored == _STORE_EVERY:
            checks.store(workspace, fresh[stored:])
            stored = len(fresh)
    checks.store(workspace, fresh[stored:])
    rows = [
        Ranked(
            c.coding_id,
            c.person_id,
            c.video_id,
            c.coder,
            c.score,
            c.spread_deg,
            c.score > scatter.LIMIT,
        )
        for c in [*fresh, *(check for check in found if check.current)]
        if c.score is not None and c.spread_deg is not None
    ]
    rows.sort(key=lambda row: (-row.score, -row.spread_deg, row.coding_id))
    return Ranking(rows, len(stale) - len(fresh))


def reannotate(
    workspace: WorkspaceLike,
    coding_id: int,
    where: Iterable[tuple[int, int]] | None = None,
    *,
    author: str,
) -> int:
    """Put the best run's labels, unreviewed, into stretches of a coding, or into all of it.

    It is one edit, so the earlier version stays in the history. Return the revision.
    """
    workspace = Workspace.of(workspace)
    coding = codings.get(workspace, coding_id)
    subject = f"{coding.coder}'s coding"
    if coding.blind:
        raise EcsError(subject, "it is blind, so it takes no machine labels", "Recode by hand.")
    run = sources.best_run(runs.of_person(workspace, coding.person_id))
    if run is None:
        raise EcsError(subject, "this person has no machine labels", "Analyse the video first.")
    frames = videos.frame_table(workspace, persons.get(workspace, coding.person_id).video_id)
    machine, chosen = runs.labels(workspace, run.id), None if where is None else spans.union(where)

    def renew(labels: Labels) -> Labels:
        end_ms = max([frames.duration_ms, *(row[1] for row in labels.intervals + labels.reviewed)])
        stretches = (Span(0, end_ms),) if chosen is None else chosen
        renewed = sources.borrow(labels, _named_like(labels, machine, frames), stretches)
        return replace(renewed, reviewed=spans.subtract(labels.reviewed, stretches))

    return codings.change(workspace, coding_id, renew, author=author, action="re-annotate")


def _checked(workspace: Workspace, check: checks.Check) -> checks.Check:
    found = scatter_check(workspace, check.person_id, codings.labels(workspace, check.coding_id))
    score, spread_deg = (found.score, found.spread_deg) if found else (None, None)
    return check._replace(score=score, spread_deg=spread_deg)


def _named_like(coded: Labels, machine: Labels, frames: FrameTable) -> Labels:
    """Call the machine's targets what the coder mostly calls their frames.

    A spot that is no contact and that the coder has no word for becomes plain looking away.
    """
    theirs, ours = frames.values(coded), frames.values(machine)
    targets, unnamed = [], set()
    for target in machine.targets:
        during = theirs[ours == target.id]
        alike = (t for t in coded.targets if t.contact == target.contact)
        count, name = max((((during == t.id).sum(), t.name) for t in alike), default=(0, ""))
        if 3 * count > len(during):
            targets.append(target._replace(name=name))
        elif target.contact or target in coded.targets:
            targets.append(target)
        else:
            unnamed.add(target.id)
    return Labels(tuple(i for i in machine.intervals if i.value not in unnamed), tuple(targets))


def _believe(workspace: Workspace, person_id: int, subject: _Subject, labels: Labels) -> Beliefs:
    frames = subject.frames
    run = sources.best_run(runs.of_person(workspace, person_id))
    confidence = runs.confidence(workspace, run.id) if run else None
    if run is None or confidence is None or len(confidence) != len(frames):
        return beliefs.believe(subject.looks, frames, labels)
    rated = Discovery(runs.labels(workspace, run.id), confidence)
    return beliefs.believe(subject.looks, frames, labels, rated)


def _subject(workspace: Workspace, person_id: int) -> _Subject:
    video = videos.get(workspace, persons.get(workspace, person_id).video_id)
    tracklets = tuple(persons.tracklets(workspace, person_id))
    subject = _studied(workspace.root, person_id, (video.analysis, tracklets))
    if subject.track is None and tracklets:
        _studied.cache_clear()  # The files may come back.
    return subject


@lru_cache(maxsize=4)
def _studied(root: Path, person_id: int, version: object) -> _Subject:
    """Kept for the few persons under review: it is needed again after every few edits."""
    workspace = Workspace(root, create=False)
    person = persons.get(workspace, person_id)
    frames = videos.frame_table(workspace, person.video_id)
    track = derived.load_track(workspace, person)
    if track is None:
        return _Subject(frames, None, None)
    others = [
        Other(other.id, other.name, theirs)
        for other in persons.of_video(workspace, person.video_id)
        if other.id != person_id and (theirs := derived.load_track(workspace, other)) is not None
    ]
    return _Subject(frames, track, beliefs.study(track, frames, others))
