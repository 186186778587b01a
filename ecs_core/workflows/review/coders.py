"""The names that the owner codes under, and whose codings a viewer may edit."""

from dataclasses import replace

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.workflows.review.blindness import prefer_blind, prefers_blind
from ecs_core.workflows.review.desk import keep_place, place
from ecs_core.workspace import Workspace, codings, persons, settings, team
from ecs_core.workspace.codings import CONSENSUS
from ecs_core.workspace.team import Viewer


def rename_owner(workspace: Workspace, name: str, *, with_codings: bool = False) -> None:
    """Change the name that the owner codes under. Their codings so far may keep the old one."""
    if name in {CONSENSUS, *_members(workspace)}:
        raise EcsError(f"coder {name!r}", "that name is taken", "Choose another.")
    with workspace.write():
        before, former, renamed = (
            team.owner(workspace),
            former_names(workspace),
            _renamed(workspace),
        )
        settings.put(workspace, "owner_name", name)
        after = team.owner(workspace)
        prefer_blind(workspace, after, prefers_blind(workspace, before))
        if with_codings:
            _hand_over(workspace, before, after)
            renamed |= dict.fromkeys(names_of(workspace, before), name)
        else:
            former.add(before.name)
        renamed.pop(name, None)
        settings.put(workspace, "review.former_names", sorted(former - {name}))
        settings.put(workspace, "review.renamed", renamed)


def former_names(workspace: Workspace) -> set[str]:
    """Those that the owner has left, with their codings, to start as another coder."""
    return set(settings.get(workspace, "review.former_names", []))


def names_of(workspace: Workspace, viewer: Viewer) -> list[str]:
    """The viewer's name, and those that they had before they were renamed."""
    return [viewer.name, *(old for old, new in _renamed(workspace).items() if new == viewer.name)]


def others_to_edit(workspace: Workspace, person_id: int, viewer: Viewer) -> list[str]:
    """Whose codings of this person the owner may correct: imported ones, for the most part."""
    if not viewer.owner:
        return []
    closed = {viewer.name, *_members(workspace)}
    coded = codings.of_person(workspace, person_id)
    return [coding.coder for coding in coded if not coding.blind and coding.coder not in closed]


def acting_for(workspace: Workspace, person_id: int, viewer: Viewer, coder: str) -> Viewer:
    """The viewer as this coder. Raise `ForbiddenError` unless they may edit that coding.

    A tab that was opened before the owner changed their name still has to save.
    """
    if coder == viewer.name:
        return viewer
    if viewer.owner and coder not in _members(workspace):
        if coder in {*former_names(workspace), *others_to_edit(workspace, person_id, viewer)}:
            return replace(viewer, name=coder)
        if new := _renamed(workspace).get(coder):
            return acting_for(workspace, person_id, viewer, new)
    cause = f"it is gone, or not for {viewer.name} to edit"
    raise ForbiddenError(f"{coder}'s coding", cause, "Reload the page.")


def _hand_over(workspace: Workspace, old: Viewer, new: Viewer) -> None:
    """All that is stored under a coder's name, but for the history."""
    from ecs_core.workflows.agreement import DRAWS

    codings.rename_coder(workspace, old.name, new.name)
    assigned = team.assigned(workspace, old.name)
    team.unassign(workspace, old.name, assigned)
    team.assign(workspace, new.name, assigned)
    if draws := settings.get(workspace, DRAWS):
        moved = [d | {"coder": new.name} if d["coder"] == old.name else d for d in draws]
        settings.put(workspace, DRAWS, moved)
    for person in persons.every(workspace):
        if time_ms := place(workspace, person.id, old):
            keep_place(workspace, person.id, new, time_ms)


def _members(workspace: Workspace) -> set[str]:
    """Coders with a link of their own. Only they work under their names."""
    return {member.name for member in team.members(workspace)}


def _renamed(workspace: Workspace) -> dict[str, str]:
    """For each name whose codings were renamed, the name that they have now."""
    return settings.get(workspace, "review.renamed", {})
