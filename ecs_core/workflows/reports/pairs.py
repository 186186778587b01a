"""When two persons in one video look at each other."""

from collections.abc import Sequence
from typing import NamedTuple

from ecs_core.labels import CONTACT, Target
from ecs_core.tracks import Bools
from ecs_core.workflows.reports.timelines import Timeline
from ecs_core.workspace.persons import Person


class Looking(NamedTuple):
    """A behaviour frame by frame."""

    holds: Bools
    judged: Bools
    """Where the labels say whether it holds."""


def at_person(one: Timeline, other: Person, present: Sequence[Timeline]) -> Looking | None:
    """`None` where the labels do not say: they lack that target, or mostly name none.

    Contact with no target is a look at the other of two if nothing else counts as contact.
    Otherwise it is not judged.
    """
    ids = {target.id for target in one.labels.targets if _stands_for(target, other)}
    if not ids:
        return None
    if len(present) == 2 and one.labels.contact_values == {CONTACT, *ids}:
        return Looking(one.contact, one.visible)
    unknown = one.looking_at({CONTACT} | _maybe_aliases(one, other) - ids) & one.visible
    if 2 * unknown.sum() > one.contact.sum():
        return None
    return Looking(one.looking_at(ids), one.visible & ~unknown)


def shared(one: Timeline, other: Timeline, present: Sequence[Timeline]) -> dict[str, Looking]:
    """`both_in_contact`, and `mutual_gaze` where each one's labels say when they see the other."""
    visible = one.visible & other.visible
    found = {"both_in_contact": Looking(one.contact & other.contact, visible)}
    there, back = at_person(one, other.person, present), at_person(other, one.person, present)
    if there and back:
        # Where one is known to look elsewhere, the other's target does not matter.
        elsewhere = (there.judged & ~there.holds) | (back.judged & ~back.holds)
        judged = visible & (elsewhere | (there.judged & back.judged))
        found["mutual_gaze"] = Looking(there.holds & back.holds, judged)
    return found


def _stands_for(target: Target, person: Person) -> bool:
    return target.person_id == person.id or target.name.casefold() == person.name.casefold()


def _maybe_aliases(one: Timeline, other: Person) -> set[str]:
    """The targets that may be another word for `other`, such as an imported file's "partner".

    In merged labels, they are the contact targets unknown to every part that names `other`.
    """
    telling = (own for own in one.merged_from if any(_stands_for(t, other) for t in own))
    known = {target.name.casefold() for own in telling for target in own}
    unlinked = (t for t in one.labels.targets if t.contact and t.person_id is None)
    return {target.id for target in unlinked if known and target.name.casefold() not in known}
