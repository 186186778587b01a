"""Which runs are scored on which of a coder's persons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, codings, persons, runs
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.persons import Person
from ecs_core.workspace.runs import Run


class Entry(NamedTuple):
    """A person with a reviewed coding, and their part of each run that is compared."""

    person: Person
    coding: Coding
    runs: dict[str, Run]


@dataclass(frozen=True)
class Contest:
    """What is compared. All runs are scored on the same persons."""

    coder: str
    runs: tuple[str, ...]
    entries: tuple[Entry, ...]
    left_out: int
    """Persons with reviewed stretches whom one of the runs has not labelled."""
    passed_over: tuple[str, ...]
    """The runs that were not named and label too few of the coder's persons."""

    def trained_on(self) -> dict[int, list[str]]:
        """For each video that a model saw in training, the names of those runs."""
        seen: dict[int, dict[str, None]] = {}
        for person, _, made in self.entries:
            for name, run in made.items():
                if run.settings.get("seen_in_training") in ("labels", "video"):
                    seen.setdefault(person.video_id, {})[name] = None
        return {video_id: list(names) for video_id, names in seen.items()}

    def unseen(self) -> "Contest":
        """Without the videos that any of the runs was trained on."""
        seen = self.trained_on()
        entries = tuple(entry for entry in self.entries if entry.person.video_id not in seen)
        if not entries:
            cause = "every video that they reviewed was in the training of one of these runs"
            raise EcsError(self.coder, cause, "Review another video, or choose other runs.")
        return replace(self, entries=entries)


def references(workspace: Workspace) -> list[str]:
    """The coders who have reviewed anything, by how much, the consensus first among equals."""
    reviewed_ms: Counter[str] = Counter()
    for coding in codings.every(workspace):
        reviewed_ms[coding.coder] += coding.reviewed_ms
    return sorted(+reviewed_ms, key=lambda coder: (-reviewed_ms[coder], coder != CONSENSUS))


def contest(workspace: Workspace, coder: str, run_names: Sequence[str] | None = None) -> Contest:
    """Raise `EcsError` where there is nothing to score."""
    theirs = codings.by_coder(workspace, coder)
    if not theirs:
        raise sources.unknown("coder", coder, codings.coders(workspace))
    reviewed = {coding.person_id: coding for coding in theirs if coding.reviewed_ms}
    coded = {person.id: person for person in persons.every(workspace) if person.id in reviewed}
    if not coded:
        raise EcsError(
            coder,
            "they have reviewed nothing yet, and only reviewed stretches count as reference",
            "Check some labels in Review, or import a file.",
        )
    known = runs.names(workspace)
    for name in run_names or ():
        if name not in known:
            raise sources.unknown("run", name, known)
    made = {
        name: {run.person_id: run for run in runs.named(workspace, name) if run.person_id in coded}
        for name in run_names or known
    }
    names = list(made) if run_names else _most_complete(made)
    entries = tuple(
        Entry(person, reviewed[person.id], {name: made[name][person.id] for name in names})
        for person in coded.values()
        if names and all(person.id in made[name] for name in names)
    )
    if not entries:
        raise EcsError(
            coder,
            f"nobody whom they reviewed is labelled by {' and '.join(names) or 'any run'}",
            "Analyse those videos, or choose other runs.",
        )
    passed_over = tuple(name for name in made if name not in names)
    return Contest(coder, tuple(names), entries, len(coded) - len(entries), passed_over)


def _most_complete(made: dict[str, dict[int, Run]]) -> list[str]:
    """As many runs as leave at least half of the fullest one's persons to be scored."""
    kept: set[str] = set()
    fullest = max(made.values(), key=len, default={})
    shared = set(fullest)
    for name in sorted(made, key=lambda name: -len(made[name])):
        if made[name] and 2 * len(shared & made[name].keys()) >= len(fullest):
            kept.add(name)
            shared &= made[name].keys()
    return [name for name in made if name in kept]
