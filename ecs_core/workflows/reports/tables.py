"""The tidy tables of a report: one row for each person or pair, window of time and target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ecs_core.formats.spreadsheet import csv_text
from ecs_core.labels import CONTACT, FrameTable, Span, State, spans
from ecs_core.metrics import UNREVIEWED
from ecs_core.metrics.bouts import Bouts, Stretches, bouts
from ecs_core.tracks import Bools
from ecs_core.workflows.reports import pairs
from ecs_core.workflows.reports.pairs import Looking
from ecs_core.workflows.reports.timelines import Timeline
from ecs_core.workflows.reports.windows import Window, Windows
from ecs_core.workflows.wording import counted

Cells = tuple[Any, ...]

NO_CONTACT = "no_contact"

_MEASURES = (*Bouts._fields, "reviewed_pct")
_TABLES = {
    "gaze": (("video", "person"), ("level", "target", "contact", *_MEASURES, "source")),
    "mutual_gaze": (("video", "person", "other"), ("measure", *_MEASURES)),
}
_STATES = {
    "uncertain_s": State.UNCERTAIN,
    "not_visible_s": State.NOT_VISIBLE,
    "uncoded_s": UNREVIEWED,
}
BEHAVIOURS = ("contact", "partner", "mutual_gaze")
"""Those that the table of persons has columns for. The last two need a video of two persons."""
_SUMMARY = {"pct": "share_pct", "bouts": "bouts", "mean_s": "mean_s"}
_PERSON_COLUMNS = (
    *("video", "person", "duration_s", "visible_s", *_STATES, "reviewed_pct", "source", "folder"),
    *(f"{behaviour}_{figure}" for behaviour in BEHAVIOURS for figure in _SUMMARY),
)


class Table(NamedTuple):
    """`pandas.DataFrame(table.rows)` makes a data frame of it."""

    columns: tuple[str, ...]
    rows: list[dict[str, Any]]

    def to_csv(self) -> str:
        cells = (map(row.__getitem__, self.columns) for row in self.rows)
        rounded = ([round(c, 4) if isinstance(c, float) else c for c in row] for row in cells)
        return csv_text(self.columns, rounded)


def measure(of_videos: Iterable[list[Timeline]], windows: Windows) -> dict[str, Table]:
    """By name: `persons`, `gaze`, `mutual_gaze`, and their `_by_bin` or `_by_episode`."""
    tables = {"persons": Table(_PERSON_COLUMNS, [])} | {
        name + suffix: Table((*who, *key, *what), [])
        for name, (who, what) in _TABLES.items()
        for suffix, key in windows.columns.items()
    }
    for present in of_videos:
        for name, cells in _rows(present, windows):
            tables[name].rows.append(dict(zip(tables[name].columns, cells, strict=True)))
    return tables


def missing_mutual_gaze(tables: dict[str, Table]) -> Iterator[str]:
    """A warning if some pairs have no figure for it."""
    known, every = (
        [
            (r["video"], r["person"], r["other"])
            for r in tables["mutual_gaze"].rows
            if r["measure"] == name
        ]
        for name in ("mutual_gaze", "both_in_contact")
    )
    if missing := sorted(set(every) - set(known)):
        video, person, other = missing[0]
        yield (
            f"Mutual gaze is missing for {len(missing):,} of {counted(len(every), 'pair')}, such as"
            f" {person} and {other} in {video}. It needs each one's labels to name the other as the"
            " target: set that on the Gaze page, or under Targets in Review."
        )


def _rows(present: list[Timeline], windows: Windows) -> Iterator[tuple[str, Cells]]:
    """Those of one video, each with its table's name."""
    video, frames = present[0].subject.video_name, present[0].frames
    video_id = present[0].subject.video.id
    for one in present:
        yield "persons", (video, one.person.name, *_summary(one, present))
        own, source = windows.of(video_id, frames, one.person.name), one.source
        for window, cells in _measures(_behaviours(one), one.reviewed, frames, own):
            yield f"gaze{window.suffix}", (video, one.person.name, *window.key, *cells, source)
    for one, other in combinations(present, 2):
        who, reviewed = (video, one.person.name, other.person.name), one.reviewed & other.reviewed
        shared = {(name,): looking for name, looking in pairs.shared(one, other, present).items()}
        for window, cells in _measures(shared, reviewed, frames, windows.of(video_id, frames)):
            yield f"mutual_gaze{window.suffix}", (*who, *window.key, *cells)


def _behaviours(one: Timeline) -> dict[Cells, Looking]:
    """By (level, target, contact). Labels that know no target give the totals alone."""
    found = {("total", CONTACT, 1): one.contact, ("total", NO_CONTACT, 0): ~one.contact}
    named = defaultdict(list)
    for target in one.labels.targets:
        named["target", target.name, int(target.contact)].append(target.id)
    found |= {key: one.looking_at(ids) for key, ids in named.items()}
    if named and (unknown := one.looking_at([CONTACT])).any():
        found["target", "(unknown)", 1] = unknown
    return {key: Looking(holds, one.visible) for key, holds in found.items()}


def _measures(
    behaviours: dict[Cells, Looking], reviewed: Bools, frames: FrameTable, windows: Iterable[Window]
) -> Iterator[tuple[Window, Cells]]:
    """For each window and behaviour, the behaviour's key and `_MEASURES`."""
    checked = Stretches.of(reviewed, frames)
    stretches = {key: _stretches(looking, frames) for key, looking in behaviours.items()}
    for window in windows:
        length_ms = spans.total_ms(window.spans)
        reviewed_pct = 100 * checked.total_ms(window.spans) / length_ms if length_ms else None
        for key, (holds, judged) in stretches.items():
            found = bouts(holds, judged.total_ms(window.spans), window.spans)
            yield window, (*key, *found, reviewed_pct)


def _stretches(looking: Looking, frames: FrameTable) -> tuple[Stretches, Stretches]:
    """A bout ends where sight is lost."""
    holds, judged = looking
    return Stretches.of(holds & judged, frames), Stretches.of(judged, frames)


def _summary(one: Timeline, present: list[Timeline]) -> Iterator[Any]:
    """A person's cells after their name."""
    frames, path = one.frames, one.subject.video.path
    lengths_ms, whole = np.diff(frames.edges_ms), [Span(0, frames.duration_ms)]
    seconds = (np.bincount(one.states, lengths_ms, UNREVIEWED + 1) / 1000).tolist()
    yield from (frames.duration_ms / 1000, seconds[State.AWAY] + seconds[State.CONTACT])
    yield from (seconds[state] for state in _STATES.values())
    yield 100 * int(lengths_ms[one.reviewed].sum()) / max(frames.duration_ms, 1)
    yield from (one.source, path.parent.name if path else "")
    partner = mutual = None
    if len(present) == 2:
        other = present[one is present[0]]
        partner = pairs.at_person(one, other.person, present)
        mutual = pairs.shared(one, other, present).get("mutual_gaze")
    for looking in (Looking(one.contact, one.visible), partner, mutual):
        found = None
        if looking:
            holds, judged = _stretches(looking, frames)
            found = bouts(holds, judged.total_ms(whole), whole)
        yield from (getattr(found, field, None) for field in _SUMMARY.values())
