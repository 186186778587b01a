"""What counts as contact in a report's labels. Each person's labels say so for themselves."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ecs_core.labels import Target
from ecs_core.workflows.reports.subjects import Subject
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, targets

_NUMBERED = re.compile(r"(target|spot|cluster) \d+")
"""The methods' own names, which stand for something else in each video."""
_UNNAMED = "an unnamed target"
_MOST_NAMES = 6


class Meaning(NamedTuple):
    """In sentences."""

    definition: str
    """Empty where the labels know no targets."""
    warnings: list[str]
    """One for each target that counts for some persons and not for others."""


def meaning(workspace: Workspace, everyone: Sequence[Subject]) -> Meaning:
    chosen = [subject.source for subject in everyone]
    coded = targets.of(workspace, "codings", (s.coding.id for s in chosen if s.coding))
    made = targets.of(workspace, "runs", (s.run.id for s in chosen if s.run))
    counts: defaultdict[str, list[Subject]] = defaultdict(list)
    does_not: defaultdict[str, list[Subject]] = defaultdict(list)
    for subject, source in zip(everyone, chosen, strict=True):
        own = coded[source.coding.id] if source.coding else []
        own = own + made[source.run.id] if source.run else own
        for words, contact in dict.fromkeys((_words(target), target.contact) for target in own):
            (counts if contact else does_not)[words].append(subject)
    does_not.pop(_UNNAMED, None)
    excluded = [words for words in does_not if words not in counts]
    named = {subject.person.id for those in counts.values() for subject in those}
    definition = _definition(list(counts), excluded, len(everyone) - len(named))
    mixed = (words for words in does_not if words in counts)
    return Meaning(definition, [_warning(words, counts[words], does_not[words]) for words in mixed])


def _definition(counted_as: list[str], excluded: list[str], without: int) -> str:
    if not counted_as:
        return ""
    but = f", and not at {_either(excluded)}" if excluded else ""
    rest = f" For {counted(without, 'person')} the labels name no such target." if without else ""
    return f"Contact is a look at {_either(counted_as)}{but}.{rest}"


def _words(target: Target) -> str:
    if target.person_id is not None:
        return "another person in view"
    return _UNNAMED if _NUMBERED.fullmatch(target.name) else f"“{target.name}”"


def _either(names: list[str]) -> str:
    *others, last = names if len(names) <= _MOST_NAMES else [*names[:_MOST_NAMES], "others"]
    return f"{', '.join(others)} or {last}" if others else last


def _warning(words: str, yes: list[Subject], no: list[Subject]) -> str:
    odd = min(no, yes, key=len)[0]
    return (
        f"A look at {words} counts as contact for {counted(len(yes), 'person')} but not for"
        f" {len(no):,}, so their figures are not comparable. {odd.person.name} in"
        f" {odd.video_name} is among the fewer."
    )
