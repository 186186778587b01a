"""Whose labels stand for a person: a named run's, a named coder's, or the best there are."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Span, spans, splice
from ecs_core.labels.edits import crop
from ecs_core.labels.intervals import NOT_VISIBLE
from ecs_core.metrics import UNREVIEWED, States
from ecs_core.workspace import Workspace, codings, persons, runs
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.runs import Run


@dataclass(frozen=True)
class Source:
    """A run, a coding, or a coding with a run for the stretches that its coder left blank."""

    person_id: int
    coding: Coding | None = None
    run: Run | None = None

    @property
    def kind(self) -> str:
        return "coder" if self.coding else "run"

    @property
    def name(self) -> str:
        """The coder's, or else the run's."""
        return self.coding.coder if self.coding else self.run.name if self.run else ""

    @property
    def reviewed_ms(self) -> int:
        return self.coding.reviewed_ms if self.coding else 0

    def describe(self, duration_ms: int) -> str:
        """`run default (not reviewed)` or `coder ann (40% reviewed)`."""
        if not self.reviewed_ms:
            return f"{self.kind} {self.name} (not reviewed)"
        share = min(100 * self.reviewed_ms // max(duration_ms, 1), 100) or "under 1"
        return f"coder {self.name} ({share}% reviewed)"


def choose(
    workspace: Workspace, person_id: int, *, run: str | None = None, coder: str | None = None
) -> Source | None:
    """The source for one person; `None` where they have no such labels."""
    _at_most_one(run, coder)
    their_runs = [] if coder else runs.of_person(workspace, person_id)
    their_codings = [] if run else codings.of_person(workspace, person_id)
    return _best(
        workspace,
        person_id,
        [coding for coding in their_codings if coder in (None, coding.coder)],
        [one for one in their_runs if run in (None, one.name)],
    )


def choose_all(
    workspace: Workspace, *, run: str | None = None, coder: str | None = None
) -> dict[int, Source]:
    """`choose` for all persons who are not ignored, by id. Raise `EcsError` for an unknown name."""
    _at_most_one(run, coder)
    all_runs: defaultdict[int, list[Run]] = defaultdict(list)
    all_codings: defaultdict[int, list[Coding]] = defaultdict(list)
    for name in [] if coder else [run] if run else runs.names(workspace):
        for one in runs.named(workspace, name):
            all_runs[one.person_id].append(one)
    if not run:
        for coding in codings.by_coder(workspace, coder) if coder else codings.every(workspace):
            all_codings[coding.person_id].append(coding)
    if run and not all_runs:
        raise unknown("run", run, runs.names(workspace))
    if coder and not all_codings:
        raise unknown("coder", coder, codings.coders(workspace))
    everyone = persons.every(workspace)
    found = (_best(workspace, p.id, all_codings[p.id], all_runs[p.id]) for p in everyone)
    return {source.person_id: source for source in found if source}


def best_run(made: Iterable[Run]) -> Run | None:
    """One whose targets the user adjusted, else the default method's, else the newest."""
    return max(
        made,
        key=lambda r: (bool(r.settings.get("adjusted")), r.name == runs.DEFAULT, r.id),
        default=None,
    )


def labels(workspace: Workspace, source: Source) -> Labels:
    """Only what lies within the result's `reviewed` is a human's."""
    return load(workspace, source)[0]


def load(workspace: Workspace, source: Source) -> tuple[Labels, tuple[Span, ...]]:
    """The labels, and the stretches of which they say nothing.

    In a coding that started from nothing, an unreviewed stretch with no label is not yet
    "looking away", and the source's run fills it. One with labels was re-annotated; but in a
    consensus it is an open disagreement, where to count contact alone would inflate the share.
    """
    if not source.coding:
        return runs.labels(workspace, source.run.id) if source.run else Labels(), ()
    own = codings.labels(workspace, source.coding.id)
    if source.coding.run_id is not None:
        return own, ()
    blank = spans.subtract([Span(0, _FOREVER_MS)], own.reviewed)
    if source.coding.coder != CONSENSUS:
        starts = [row.start_ms for row in crop(own.intervals, blank) if row.value != NOT_VISIBLE]
        blank = tuple(s for s in blank if bisect_left(starts, s[0]) == bisect_left(starts, s[1]))
    if source.run:
        return borrow(own, runs.labels(workspace, source.run.id), blank), ()
    return own, blank


def borrow(into: Labels, other: Labels, where: Sequence[Span]) -> Labels:
    """Take other labels' intervals for some stretches, with the targets that they need.

    Targets are the same when their names and contact flags are.
    """
    taken = list(crop(other.intervals, where))
    used = {interval.value for interval in taken}
    ids = {}
    for target in (target for target in other.targets if target.id in used):
        same = [t.id for t in into.targets if (t.name, t.contact) == (target.name, target.contact)]
        ids[target.id] = same[0] if same else into.next_target_id()
        if not same:
            into = replace(into, targets=(*into.targets, target._replace(id=ids[target.id])))
    return splice(into, where, [row._replace(value=ids.get(row.value, row.value)) for row in taken])


def reviewed_states(frames: FrameTable, coded: Labels) -> States:
    """(n,) a coding as a reference: `UNREVIEWED` wherever no human has checked it."""
    return np.where(frames.mask(coded.reviewed), frames.states(coded), np.int8(UNREVIEWED))


def unknown(kind: str, name: str, known: Iterable[str]) -> EcsError:
    """The error for a name that the workspace does not have."""
    choices = list(known)
    names = ", ".join(choices[:_MOST_NAMES]) + (", ..." if choices[_MOST_NAMES:] else "")
    remedy = f"Choose from: {names}" if names else f"It has no {kind} yet: analyse or import."
    return EcsError(name, f"this workspace has no {kind} of that name", remedy)


_FOREVER_MS = 2**62
_MOST_NAMES = 20


def _at_most_one(run: str | None, coder: str | None) -> None:
    if run and coder:
        raise EcsError(f"{run} and {coder}", "both a run and a coder are named", "Name one.")


def _best(
    workspace: Workspace, person_id: int, candidates: list[Coding], made: list[Run]
) -> Source | None:
    """The consensus unless a coder has gone on past it, else the most reviewed, else a run.

    Of equally reviewed codings, a blind one is taken for the reliability check, not the main one.
    """
    run = best_run(made)
    coding = max(
        candidates, key=lambda c: (c.reviewed_ms, not c.blind, c.updated_at, c.id), default=None
    )
    if coding is None or (run and not coding.reviewed_ms):
        return Source(person_id, run=run) if run else None
    settled = next((c for c in candidates if c.coder == CONSENSUS), None)
    if settled and not _has_gone_past(workspace, coding, settled):
        coding = settled
    return Source(person_id, coding, run if coding.run_id is None else None)


def _has_gone_past(workspace: Workspace, coding: Coding, settled: Coding) -> bool:
    """Whether it has more reviewed than the consensus, and gained some of that since.

    The totals alone do not tell: a consensus lacks its open disagreements.
    """
    if coding.reviewed_ms <= settled.reviewed_ms or coding.updated_at <= settled.updated_at:
        return False
    return any(
        spans.subtract(edit.patch.added.reviewed, edit.patch.removed.reviewed)
        for edit in codings.history(workspace, coding.id)
        if edit.made_at > settled.updated_at
    )
