"""A person's labels frame by frame, as a report reads them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ecs_core.labels import NOT_VISIBLE, FrameTable, Labels, Span, State, Target, paint, spans
from ecs_core.metrics import UNREVIEWED, States
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Bools
from ecs_core.workflows import sources
from ecs_core.workflows.agreement import independent
from ecs_core.workflows.reports.subjects import Subject, by_video
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, codings, persons, targets, videos
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.imports import RUN_ORIGIN
from ecs_core.workspace.persons import Person

FACELESS_MS = 1000


@dataclass(frozen=True, eq=False)
class Timeline:
    """One person's labels frame by frame."""

    subject: Subject
    frames: FrameTable
    labels: Labels
    states: States
    """`UNREVIEWED` where nobody has labelled the frame at all."""
    reviewed: Bools
    merged_from: list[list[Target]]
    """The targets of each coding or run that went into the labels, where there are several."""

    @property
    def person(self) -> Person:
        return self.subject.person

    @property
    def source(self) -> str:
        return self.subject.source.describe(self.frames.duration_ms)

    @cached_property
    def visible(self) -> Bools:
        return self.states <= State.CONTACT

    @cached_property
    def contact(self) -> Bools:
        return self.states == State.CONTACT

    def looking_at(self, values: Iterable[str]) -> Bools:
        wanted = set(values)
        return self.frames.mask([row for row in self.labels.intervals if row.value in wanted])


def timeline(workspace: Workspace, subject: Subject) -> Timeline:
    frames = videos.frame_table(workspace, subject.video.id)
    labels, states = as_reported(workspace, subject.source, frames)
    merged_from = _merged_from(workspace, subject.source)
    return Timeline(subject, frames, labels, states, frames.mask(labels.reviewed), merged_from)


def as_reported(workspace: Workspace, source: Source, frames: FrameTable) -> tuple[Labels, States]:
    """The labels, with `not_visible` where a gap has no face, and a `Timeline`'s states."""
    labels, blank = sources.load(workspace, source)
    if _lacks_sight(workspace, source):
        gaps = _faceless_gaps(persons.tracklets(workspace, source.person_id), frames, labels)
        labels = paint(labels, gaps, NOT_VISIBLE) if gaps else labels
    states = frames.states(labels)
    if blank:
        states[frames.mask(blank)] = UNREVIEWED
    return labels, states


def timelines(
    workspace: Workspace, everyone: Sequence[Subject], progress: Progress = silent
) -> Iterator[list[Timeline]]:
    """A video at a time."""
    groups = by_video(everyone)
    for done, present in enumerate(groups):
        progress(done / len(groups), "Measuring")
        yield [timeline(workspace, subject) for subject in present]


def _parts(workspace: Workspace, coding: Coding) -> list[Coding]:
    """The codings that a consensus is made of; any other is its own only part."""
    merged = coding.coder == CONSENSUS
    return independent(codings.of_person(workspace, coding.person_id)) if merged else [coding]


def _merged_from(workspace: Workspace, source: Source) -> list[list[Target]]:
    coding_ids = [part.id for part in _parts(workspace, source.coding)] if source.coding else []
    run_ids = [source.run.id] if source.run else []
    if len(coding_ids) + len(run_ids) < 2:
        return []
    coded, made = (
        targets.of(workspace, "codings", coding_ids),
        targets.of(workspace, "runs", run_ids),
    )
    return [*coded.values(), *made.values()]


def _lacks_sight(workspace: Workspace, source: Source) -> bool:
    """Whether the labels began without an analysis's `not_visible`; of a consensus, any part."""
    coding = source.coding
    if not coding:
        return bool(source.run and RUN_ORIGIN in source.run.settings)
    return any(one.run_id is None for one in (coding, *_parts(workspace, coding)))


def _faceless_gaps(
    tracklets: list[persons.Tracklet], frames: FrameTable, labels: Labels
) -> tuple[Span, ...]:
    """Where labels have a gap because the person was out of view, not looking away.

    These are the stretches of `FACELESS_MS` or more in which the analysis found no face of theirs
    and no contact begins and ends, which would show that the coder could see the eyes.
    """
    if not tracklets:
        return ()
    tracked = [frames.edges_ms[list(tracklet[1:])].tolist() for tracklet in tracklets]
    lost = spans.subtract([Span(0, frames.duration_ms)], tracked)
    values = labels.contact_values
    contact = [row.span for row in labels.intervals if row.value in values]
    unseen = []
    for start_ms, end_ms in lost:
        first = bisect_left(contact, (start_ms,))
        seen = first < len(contact) and contact[first].end_ms <= end_ms
        if end_ms - start_ms >= FACELESS_MS and not seen:
            unseen.append((start_ms, end_ms))
    return spans.subtract(unseen, (row.span for row in labels.intervals))
