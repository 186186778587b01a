"""Settling coders' disagreements into a consensus coding. Their own codings never change.

The consensus holds what the coders agree on, what only one of them reviewed, and each decision.
An open disagreement has the first coder's labels and counts as not reviewed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ecs_core.errors import EcsError
from ecs_core.labels import (
    CONTACT,
    NOT_VISIBLE,
    UNCERTAIN,
    Interval,
    Labels,
    Span,
    State,
    paint,
    spans,
    splice,
)
from ecs_core.labels.edits import crop
from ecs_core.progress import Progress, silent
from ecs_core.workflows.agreement import double_coded, independent
from ecs_core.workflows.comparison import decisions
from ecs_core.workflows.comparison.answers import Answer, Piece, pieces
from ecs_core.workflows.comparison.decisions import Decisions, Meaning
from ecs_core.workspace import Workspace, codings, team, videos
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_SETTLE = "settle a disagreement"
_REOPEN = "reopen a disagreement"
_VALUES = {
    State.AWAY: None,
    State.CONTACT: CONTACT,
    State.UNCERTAIN: UNCERTAIN,
    State.NOT_VISIBLE: NOT_VISIBLE,
}


@dataclass(frozen=True)
class Disagreement:
    """A stretch that coders have reviewed and read differently."""

    person: Person
    span: Span
    answers: tuple[Answer, ...]
    """Of each coder who reviewed it."""

    @property
    def length_ms(self) -> int:
        return self.span.end_ms - self.span.start_ms

    @property
    def coders(self) -> list[str]:
        return [answer.coder for answer in self.answers]


def disagreements(workspace: WorkspaceLike, *, progress: Progress = silent) -> list[Disagreement]:
    """Those not yet settled, the longest first."""
    workspace = Workspace.of(workspace)
    shared, found = double_coded(workspace), []
    for done, person in enumerate(shared):
        progress(done / len(shared), "Finding disagreements")
        found += of_person(workspace, person)
    return longest_first(found)


def of_person(workspace: Workspace, person: Person) -> list[Disagreement]:
    """One person's open disagreements, in time order."""
    theirs = independent(codings.of_person(workspace, person.id))
    frames = videos.frame_table(workspace, person.video_id)
    answered = defaultdict(list)
    for piece in pieces(frames, _labels(workspace, theirs)) if theirs else []:
        if piece.disputed:
            answered[piece.answers].append(piece.span)
    decided = _decisions(workspace, person).spans
    decided_frames = frames.spans(frames.mask(decided)) if decided else ()
    found = (
        Disagreement(person, span, answers)
        for answers, where in answered.items()
        for span in spans.subtract(where, decided_frames)
    )
    return sorted(found, key=lambda disagreement: disagreement.span)


def longest_first(found: Iterable[Disagreement]) -> list[Disagreement]:
    return sorted(found, key=lambda disagreement: -disagreement.length_ms)


def settle(
    workspace: WorkspaceLike,
    chosen: Sequence[Disagreement],
    coder: str | None,
    *,
    author: str | None = None,
) -> None:
    """Follow one coder in these disagreements; `None` marks them `uncertain`."""
    workspace = Workspace.of(workspace)
    for disagreement in chosen:
        if coder is not None and coder not in disagreement.coders:
            place = f"{disagreement.person.name} at {disagreement.span.start_ms} ms"
            raise EcsError(coder, f"they did not review {place}", "Follow a coder who did.")
    author = author or team.owner(workspace).name
    with workspace.write():
        for person, where in _by_person(chosen).items():
            consensus = _merge(workspace, person, author)
            labels = codings.labels(workspace, consensus.id)
            if coder and (followed := codings.find(workspace, person.id, coder)):
                labels, _ = _take(workspace, person, labels, [followed], where)
                labels = _with_neighbours_targets(labels, where)
            else:
                labels = paint(labels, where, UNCERTAIN)
            labels = replace(labels, reviewed=spans.union([*labels.reviewed, *where]))
            _store(workspace, consensus, labels, author, _SETTLE)


def reopen(
    workspace: WorkspaceLike, chosen: Sequence[Disagreement], *, author: str | None = None
) -> None:
    """Take back the decisions on these disagreements."""
    workspace = Workspace.of(workspace)
    author = author or team.owner(workspace).name
    with workspace.write():
        for person, where in _by_person(chosen).items():
            if consensus := codings.find(workspace, person.id, CONSENSUS):
                before = codings.labels(workspace, consensus.id)
                after = replace(before, reviewed=spans.subtract(before.reviewed, where))
                _store(workspace, consensus, after, author, _REOPEN)


def merge_coders(
    workspace: WorkspaceLike, *, author: str | None = None, progress: Progress = silent
) -> None:
    """Bring the consensus of every double-coded person up to date."""
    workspace = Workspace.of(workspace)
    shared = double_coded(workspace)
    for done, person in enumerate(shared):
        progress(done / len(shared), "Writing the consensus")
        with workspace.write():
            _merge(workspace, person, author or team.owner(workspace).name)


def is_outdated(workspace: Workspace, person: Person) -> bool:
    """Whether `merge_coders` would write anything for this double-coded person."""
    consensus = codings.find(workspace, person.id, CONSENSUS)
    labels = codings.labels(workspace, consensus.id) if consensus else Labels()
    theirs = independent(codings.of_person(workspace, person.id))
    return _merged(workspace, person, labels, theirs) != labels


def _merge(workspace: Workspace, person: Person, author: str) -> Coding:
    theirs = independent(codings.of_person(workspace, person.id))
    if len(theirs) < 2:
        raise EcsError(person.name, "they are no longer coded twice", "Reload the disagreements.")
    consensus = codings.find(workspace, person.id, CONSENSUS) or codings.start(
        workspace,
        person.id,
        CONSENSUS,
        Labels(),
        origin=f"the codings of {', '.join(coding.coder for coding in theirs)}",
        run_id=theirs[0].run_id,
    )
    merged = _merged(workspace, person, codings.labels(workspace, consensus.id), theirs)
    _store(workspace, consensus, merged, author, decisions.MERGE)
    return consensus


def _merged(workspace: Workspace, person: Person, labels: Labels, theirs: list[Coding]) -> Labels:
    decided = _decisions(workspace, person).spans
    free = spans.subtract([Span(0, videos.get(workspace, person.video_id).duration_ms)], decided)
    labels, agreed = _take(workspace, person, labels, theirs, free)
    return replace(labels, reviewed=spans.union([*agreed, *decided]))


def _take(
    workspace: Workspace, person: Person, into: Labels, theirs: list[Coding], where: Sequence[Span]
) -> tuple[Labels, list[Span]]:
    """The consensus with what these codings add up to in `where`, and all that they agree on."""
    coded, ids = _labels(workspace, theirs), _decisions(workspace, person).target_ids
    ids = {decisions.meaning(target): target.id for target in reversed(into.targets)} | ids
    for target in (target for labels in coded.values() for target in labels.targets):
        if (meaning := decisions.meaning(target)) not in ids:
            ids[meaning] = into.next_target_id()
            into = replace(into, targets=(*into.targets, target._replace(id=ids[meaning])))
    timeline = pieces(videos.frame_table(workspace, person.video_id), coded)
    agreed = [piece.span for piece in timeline if piece.reviewed and not piece.disputed]
    return splice(into, where, _intervals(timeline, ids)), agreed


def _intervals(timeline: list[Piece], ids: Mapping[Meaning, str]) -> Iterator[Interval]:
    def label(piece: Piece) -> tuple[str | None, str]:
        (_, state, target), note = piece.merged()
        return ids[target.casefold(), state == State.CONTACT] if target else _VALUES[state], note

    for (value, note), alike in groupby(timeline, label):
        run = [piece.span for piece in alike]
        if value:
            yield Interval(run[0].start_ms, run[-1].end_ms, value, note)


def _with_neighbours_targets(labels: Labels, where: Sequence[Span]) -> Labels:
    """Contact with no target in `where` takes that of the bout that it lengthens."""
    named = [row for row in labels.intervals if row.value in labels.contact_values - {CONTACT}]
    ending, starting = ({row[side]: row.value for row in named} for side in (1, 0))
    renamed = []
    for row in crop(labels.intervals, where):
        beside = set(filter(None, [ending.get(row.start_ms), starting.get(row.end_ms)]))
        if row.value == CONTACT and len(beside) == 1:
            renamed.append(row._replace(value=beside.pop()))
    return splice(labels, [row.span for row in renamed], renamed)


def _labels(workspace: Workspace, theirs: list[Coding]) -> dict[str, Labels]:
    return {coding.coder: codings.labels(workspace, coding.id) for coding in theirs}


def _decisions(workspace: Workspace, person: Person) -> Decisions:
    consensus = codings.find(workspace, person.id, CONSENSUS)
    return decisions.read(codings.history(workspace, consensus.id) if consensus else [])


def _store(workspace: Workspace, coding: Coding, labels: Labels, author: str, action: str) -> None:
    codings.change(workspace, coding.id, lambda _: labels, author=author, action=action)


def _by_person(chosen: Sequence[Disagreement]) -> dict[Person, list[Span]]:
    grouped = defaultdict(list)
    for disagreement in chosen:
        grouped[disagreement.person].append(disagreement.span)
    return grouped
