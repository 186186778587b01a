"""The tidy tables of a report: one row for each person or pair, window of time and target."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.formats import Tier
from ecs_core.labels import CONTACT, NOT_VISIBLE, FrameTable, Labels, Span, State, paint, spans
from ecs_core.metrics import UNREVIEWED, States
from ecs_core.metrics.bouts import Bouts, bouts
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Bools
from ecs_core.workflows import sources
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, codings, imports, persons, videos
from ecs_core.workspace.persons import Person

Row = dict[str, Any]

NO_CONTACT = "no_contact"
OUTSIDE = "(outside)"
"""The episode that holds whatever a tier leaves blank."""
FACELESS_MS = 1000
MOST_EPISODE_VALUES = 20
"""A tier with more is a transcript: all its annotations are then one kind of episode."""

_MEASURES = (*Bouts._fields, "reviewed_pct")
_TABLES = {
    "gaze": (("video", "person"), ("level", "target", "contact", *_MEASURES, "source")),
    "mutual_gaze": (("video", "person", "other"), ("measure", *_MEASURES)),
}
_WINDOWS = {"": (), "_by_bin": ("bin_start_s", "bin_end_s"), "_by_episode": ("tier", "episode")}
_STATES = {
    "uncertain_s": State.UNCERTAIN,
    "not_visible_s": State.NOT_VISIBLE,
    "uncoded_s": UNREVIEWED,
}
_PERSON_COLUMNS = ("video", "person", "duration_s", "visible_s", *_STATES, "reviewed_pct", "source")


class Table(NamedTuple):
    """`pandas.DataFrame(table.rows)` makes a data frame of it."""

    columns: tuple[str, ...]
    rows: list[Row]


@dataclass(frozen=True, eq=False)
class Timeline:
    """One person's labels frame by frame."""

    video: str
    person: Person
    source: Source
    frames: FrameTable
    labels: Labels
    states: States
    """`UNREVIEWED` where nobody has labelled the frame at all."""
    reviewed: Bools

    @property
    def visible(self) -> Bools:
        return self.states <= State.CONTACT

    @property
    def contact(self) -> Bools:
        return self.states == State.CONTACT

    def looking_at(self, values: Iterable[str]) -> Bools:
        wanted = set(values)
        return self.frames.mask([row for row in self.labels.intervals if row.value in wanted])


class _Window(NamedTuple):
    suffix: str
    key: tuple[Any, ...]
    frames: list[slice]


def timeline(workspace: Workspace, video: str, person: Person, source: Source) -> Timeline:
    frames = videos.frame_table(workspace, person.video_id)
    labels, whole = sources.load(workspace, source)
    if source.coding and _has_blank_start(workspace, source.coding):
        labels = paint(labels, _faceless_gaps(workspace, person, frames, labels), NOT_VISIBLE)
    states = frames.states(labels) if whole else sources.reviewed_states(frames, labels)
    return Timeline(video, person, source, frames, labels, states, frames.mask(labels.reviewed))


def timelines(
    workspace: Workspace, chosen: dict[int, Source], progress: Progress = silent
) -> Iterator[list[Timeline]]:
    """The chosen persons, a video at a time."""
    names, by_video = videos.display_names(workspace), defaultdict(list)
    for person in persons.every(workspace):
        if person.id in chosen:
            by_video[person.video_id].append(person)
    for done, (video_id, present) in enumerate(by_video.items()):
        progress(done / len(by_video), "Measuring")
        yield [timeline(workspace, names[video_id], p, chosen[p.id]) for p in present]


def measure(
    workspace: Workspace,
    of_videos: Iterable[list[Timeline]],
    bin_s: float | None = None,
    episodes: Sequence[str] = (),
) -> dict[str, Table]:
    """By name: `persons`, `gaze`, `mutual_gaze`, and their `_by_bin` or `_by_episode`."""
    if bin_s is not None and not 1 <= bin_s < math.inf:
        raise EcsError(f"time bin {bin_s}", "it must be at least 1 second", "Give a longer one.")
    tiers = {name: _episode_tiers(workspace, name) for name in episodes}
    asked = {"": True, "_by_bin": bin_s, "_by_episode": episodes}
    tables = {"persons": Table(_PERSON_COLUMNS, [])} | {
        name + suffix: Table((*who, *window, *what), [])
        for name, (who, what) in _TABLES.items()
        for suffix, window in _WINDOWS.items()
        if asked[suffix]
    }

    def add(name: str, *cells: Any) -> None:
        tables[name].rows.append(dict(zip(tables[name].columns, cells, strict=True)))

    for present in of_videos:
        for one in present:
            who, source = (one.video, one.person.name), one.source.describe(one.frames.duration_ms)
            add("persons", *who, *_durations(one), source)
            behaviours, visible = list(_behaviours(one)), one.visible
            for window in _windows(one, bin_s, tiers, one.person.name):
                for what, looking in behaviours:
                    cells = _measures(looking, visible, one.reviewed, one.frames, window.frames)
                    add(f"gaze{window.suffix}", *who, *window.key, *what, *cells, source)
        for one, other in combinations(present, 2):
            pair = (one.video, one.person.name, other.person.name)
            shared = _shared_behaviours(one, other)
            visible, reviewed = one.visible & other.visible, one.reviewed & other.reviewed
            for window in _windows(one, bin_s, tiers, None):
                for name, looking in shared.items():
                    cells = _measures(looking, visible, reviewed, one.frames, window.frames)
                    add(f"mutual_gaze{window.suffix}", *pair, *window.key, name, *cells)
    return tables


def _has_blank_start(workspace: Workspace, coding: codings.Coding) -> bool:
    """Whether it began without a run's `not_visible`; for a consensus, whether any part did."""
    merged = coding.coder == codings.CONSENSUS
    parts = codings.of_person(workspace, coding.person_id) if merged else []
    return any(one.run_id is None for one in (coding, *(c for c in parts if c.reviewed_ms)))


def _faceless_gaps(
    workspace: Workspace, person: Person, frames: FrameTable, labels: Labels
) -> tuple[Span, ...]:
    """Where a coder left a gap because the person was out of view, not looking away.

    These are the stretches of `FACELESS_MS` or more in which the analysis found no face of theirs
    and no contact begins and ends, which would show that the coder could see the eyes.
    """
    tracked = [
        frames.edges_ms[list(t[1:])].tolist() for t in persons.tracklets(workspace, person.id)
    ]
    lost = spans.subtract([Span(0, frames.duration_ms)], tracked) if tracked else ()
    values = labels.contact_values
    contact = [row.span for row in labels.intervals if row.value in values]
    unseen = []
    for start_ms, end_ms in lost:
        first = bisect_left(contact, (start_ms,))
        seen = first < len(contact) and contact[first].end_ms <= end_ms
        if end_ms - start_ms >= FACELESS_MS and not seen:
            unseen.append((start_ms, end_ms))
    return spans.subtract(unseen, (row.span for row in labels.intervals))


def _durations(one: Timeline) -> list[float]:
    seconds = np.bincount(one.states, np.diff(one.frames.edges_ms), UNREVIEWED + 1) / 1000
    return [
        one.frames.duration_ms / 1000,
        float(seconds[State.AWAY] + seconds[State.CONTACT]),
        *(float(seconds[state]) for state in _STATES.values()),
        _reviewed_pct(one.reviewed, one.frames, [slice(0, len(one.frames))]) or 0.0,
    ]


def _behaviours(one: Timeline) -> Iterator[tuple[tuple[str, str, int], Bools]]:
    """(level, target, contact) and its frames. Labels that know no target give the totals alone."""
    yield ("total", CONTACT, 1), one.contact
    yield ("total", NO_CONTACT, 0), ~one.contact
    named = defaultdict(list)
    for target in one.labels.targets:
        named[target.name, int(target.contact)].append(target.id)
    for (name, contact), ids in named.items():
        yield ("target", name, contact), one.looking_at(ids)
    if named and (unknown := one.looking_at([CONTACT])).any():
        yield ("target", "(unknown)", 1), unknown


def _shared_behaviours(one: Timeline, other: Timeline) -> dict[str, Bools]:
    """Mutual gaze needs each one's labels to have the other as a target."""
    shared = {"both_in_contact": one.contact & other.contact}
    there, back = _targets_for(one, other.person), _targets_for(other, one.person)
    if there and back:
        shared["mutual_gaze"] = one.looking_at(there) & other.looking_at(back)
    return shared


def _targets_for(one: Timeline, person: Person) -> list[str]:
    if any(row.value == CONTACT for row in one.labels.intervals):
        return []
    return [
        target.id
        for target in one.labels.targets
        if target.person_id == person.id or target.name.casefold() == person.name.casefold()
    ]


def _measures(
    looking: Bools, visible: Bools, reviewed: Bools, frames: FrameTable, windows: list[slice]
) -> tuple[float | None, ...]:
    return (*bouts(looking, visible, frames, windows), _reviewed_pct(reviewed, frames, windows))


def _reviewed_pct(reviewed: Bools, frames: FrameTable, windows: list[slice]) -> float | None:
    checked_ms = all_ms = 0
    for window in windows:
        lengths_ms = np.diff(frames.edges_ms[window.start : window.stop + 1])
        checked_ms += int(lengths_ms[reviewed[window]].sum())
        all_ms += int(lengths_ms.sum())
    return 100 * checked_ms / all_ms if all_ms else None


def _episode_tiers(workspace: Workspace, name: str) -> tuple[dict[int, list[Tier]], bool]:
    """Each video's tiers of this name, and whether their values name the episodes."""
    found = imports.tiers_named(workspace, name)
    if not found:
        raise sources.unknown("imported tier", name, imports.tier_names(workspace))
    values = {row.value for tiers in found.values() for tier in tiers for row in tier.annotations}
    return found, len(values) <= MOST_EPISODE_VALUES


def _windows(
    one: Timeline,
    bin_s: float | None,
    tiers: dict[str, tuple[dict[int, list[Tier]], bool]],
    participant: str | None,
) -> Iterator[_Window]:
    frames, end_ms = one.frames, one.frames.duration_ms
    yield _Window("", (), [slice(0, len(frames))])
    if bin_s:
        step_ms = round(bin_s * 1000)
        for start_ms in range(0, end_ms, step_ms):
            stop_ms = min(start_ms + step_ms, end_ms)
            key = (start_ms / 1000, stop_ms / 1000)
            yield _Window("_by_bin", key, [frames.frames_in(start_ms, stop_ms)])
    for name, (of_video, by_value) in tiers.items():
        found = of_video.get(one.person.video_id, [])
        own = [
            t for t in found if participant and t.participant.casefold() == participant.casefold()
        ]
        episodes: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for tier in own or found:
            for row in tier.annotations:
                episodes[row.value if by_value and row.value else name].append(row[:2])
        covered = [span for value in episodes.values() for span in value]
        if found and (blank := spans.subtract([Span(0, end_ms)], covered)):
            episodes[OUTSIDE] = list(blank)
        for value, where in episodes.items():
            windows = [frames.frames_in(*span) for span in spans.union(where)]
            yield _Window("_by_episode", (name, value), windows)
