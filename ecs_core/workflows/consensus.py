"""Settling coders' disagreements into a consensus coding. Their own codings never change.

The consensus holds what the coders agree on, what only one of them reviewed, and each decision.
An open disagreement has the first coder's labels and counts as not reviewed.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ecs_core.errors import EcsError
from ecs_core.labels import Labels, Span, spans
from ecs_core.progress import Progress, silent
from ecs_core.workflows.agreement import double_coded, independent
from ecs_core.workflows.comparison import decisions
from ecs_core.workflows.comparison.answers import Answer
from ecs_core.workflows.comparison.merging import Merger
from ecs_core.workspace import Workspace, codings, team, videos
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_SETTLE = "settle a disagreement"
_REOPEN = "reopen a disagreement"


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
    return [Disagreement(person, *one) for one in _merger(workspace, person).undecided()]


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
            consensus, merger = _merge(workspace, person, author)
            settled = partial(merger.settled, where=where, coder=coder)
            codings.change(workspace, consensus.id, settled, author=author, action=_SETTLE)


def reopen(
    workspace: WorkspaceLike, chosen: Sequence[Disagreement], *, author: str | None = None
) -> None:
    """Take back the decisions on these disagreements."""
    workspace = Workspace.of(workspace)
    author = author or team.owner(workspace).name
    with workspace.write():
        for person, where in _by_person(chosen).items():
            if consensus := codings.find(workspace, person.id, CONSENSUS):
                reopened = partial(_unreviewed, where=where)
                codings.change(workspace, consensus.id, reopened, author=author, action=_REOPEN)
                if len(independent(codings.of_person(workspace, person.id))) > 1:
                    _merge(workspace, person, author)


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
    return _merger(workspace, person).merged(labels) != labels


def _merger(workspace: Workspace, person: Person) -> Merger:
    theirs = independent(codings.of_person(workspace, person.id))
    if len(theirs) < 2:
        raise EcsError(person.name, "they are no longer coded twice", "Reload the disagreements.")
    frames = videos.frame_table(workspace, person.video_id)
    consensus = codings.find(workspace, person.id, CONSENSUS)
    return Merger(
        frames,
        {coding.coder: codings.labels(workspace, coding.id) for coding in theirs},
        decisions.read(codings.history(workspace, consensus.id) if consensus else [], frames),
    )


def _merge(workspace: Workspace, person: Person, author: str) -> tuple[Coding, Merger]:
    merger = _merger(workspace, person)
    consensus = codings.find(workspace, person.id, CONSENSUS) or codings.start(
        workspace,
        person.id,
        CONSENSUS,
        Labels(),
        origin=f"the codings of {', '.join(merger.coded)}",
        run_id=independent(codings.of_person(workspace, person.id))[0].run_id,
    )
    codings.change(workspace, consensus.id, merger.merged, author=author, action=decisions.MERGE)
    return consensus, merger


def _unreviewed(labels: Labels, where: Sequence[Span]) -> Labels:
    return replace(labels, reviewed=spans.subtract(labels.reviewed, where))


def _by_person(chosen: Sequence[Disagreement]) -> dict[Person, list[Span]]:
    grouped = defaultdict(list)
    for disagreement in chosen:
        grouped[disagreement.person].append(disagreement.span)
    return grouped
