"""What becomes of labels when persons are merged, split or renamed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ecs_core.labels import NOT_VISIBLE, Labels, Span, Target, paint, spans
from ecs_core.workflows.sources import borrow
from ecs_core.workspace.persons import Person


class Side(NamedTuple):
    """One person's labels, and when their face is on screen."""

    labels: Labels
    faces: tuple[Span, ...]

    @property
    def absent(self) -> tuple[Span, ...]:
        """Where the labels say `not_visible` only because the face was not found to be theirs."""
        unseen = (row.span for row in self.labels.intervals if row.value == NOT_VISIBLE)
        return spans.subtract(unseen, self.faces) if self.faces else ()

    @property
    def vouched(self) -> tuple[Span, ...]:
        return spans.subtract(self.labels.reviewed, self.absent)


def taken_over(base: Side, extra: Side) -> tuple[Span, ...]:
    """Where a merge takes `extra`'s labels: reviewed beats unreviewed, then the face decides."""
    reviewed = spans.subtract(extra.vouched, spans.subtract(base.vouched, extra.faces))
    return spans.union([*reviewed, *spans.intersect(extra.faces, base.absent)])


def combined(base: Side, extra: Side) -> Labels:
    """One timeline of two. Targets of the same name and meaning become one."""
    where = taken_over(base, extra)
    reviewed = [
        *spans.subtract(base.labels.reviewed, where),
        *spans.intersect(extra.labels.reviewed, where),
    ]
    return replace(borrow(base.labels, extra.labels, where), reviewed=spans.union(reviewed))


def without(labels: Labels, where: tuple[Span, ...]) -> Labels:
    """The labels of a person whose face is no longer theirs in these spans."""
    reviewed = spans.subtract(labels.reviewed, where)
    return replace(paint(labels, where, NOT_VISIBLE), reviewed=reviewed)


def retargeted(labels: Labels, changes: Mapping[Person, Person]) -> Labels:
    """Targets that stood for an old person stand for the new; a name that a user gave stays."""

    def follow(target: Target) -> Target:
        for old, new in changes.items():
            if target.person_id == old.id:
                name = new.name if target.name == old.name else target.name
                return target._replace(person_id=new.id, name=name)
        return target

    return replace(labels, targets=tuple(map(follow, labels.targets)))
