"""Whose codings a viewer may edit, and which one opens."""

from dataclasses import replace

from ecs_core.errors import EcsError, ForbiddenError
from ecs_core.workflows import sources
from ecs_core.workflows.review.blindness import is_blind, prefer_blind, prefers_blind
from ecs_core.workspace import Workspace, codings, persons, settings, team, videos
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer


def rename_owner(workspace: Workspace, name: str, *, with_codings: bool = False) -> None:
    """Change the name that the owner codes under. Their codings so far may keep the old one."""
    with workspace.write():
        before = team.owner(workspace)
        coders = codings.coders(workspace) if with_codings else []
        if name in {CONSENSUS, *_members(workspace), *coders}:
            raise EcsError(f"coder {name!r}", "that name is taken", "Choose another.")
        former = _former_names(workspace) - {before.name, name}
        if with_codings:
            codings.rename_coder(workspace, before.name, name)
            assigned = team.assigned(workspace, before.name)
            team.unassign(workspace, before.name, assigned)
            team.assign(workspace, name, assigned)
        else:
            former.add(before.name)
        settings.put(workspace, "review.former_names", sorted(former))
        settings.put(workspace, "owner_name", name)
        prefer_blind(workspace, team.owner(workspace), prefers_blind(workspace, before))


def others_to_edit(workspace: Workspace, person_id: int, viewer: Viewer) -> list[str]:
    """Whose codings of this person the owner may correct: imported ones, for the most part."""
    if not viewer.owner:
        return []
    closed = {viewer.name, *_members(workspace)}
    coded = codings.of_person(workspace, person_id)
    return [coding.coder for coding in coded if not coding.blind and coding.coder not in closed]


def acting_for(workspace: Workspace, person_id: int, viewer: Viewer, coder: str) -> Viewer:
    """The viewer as this coder. Raise `ForbiddenError` unless they may edit that coding."""
    if coder == viewer.name:
        return viewer
    # A tab that was opened before the owner changed their name still has to save.
    former = _former_names(workspace) - _members(workspace) if viewer.owner else set()
    if coder not in {*former, *others_to_edit(workspace, person_id, viewer)}:
        cause = f"it is gone, or not for {viewer.name} to edit"
        raise ForbiddenError(f"{coder}'s coding", cause, "Reload the page.")
    return replace(viewer, name=coder)


def coding_to_open(workspace: Workspace, person: Person, viewer: Viewer) -> Coding | None:
    """The first that there is of: the consensus that results use, the coding that the viewer
    edited last, their own, and the furthest imported one.

    A new name starts afresh, and the sample's true labels are nobody's work to go on with.
    """
    own = codings.find(workspace, person.id, viewer.name)
    others = set(others_to_edit(workspace, person.id, viewer)) - _former_names(workspace)
    if not others or is_blind(workspace, person.id, viewer):
        return own
    best = sources.choose(workspace, person.id) if CONSENSUS in others else None
    if best and best.name == CONSENSUS:
        return best.coding
    if (last := codings.last_edited(workspace, person.id, viewer.name)) and last.coder in others:
        return last
    if own or videos.get(workspace, person.video_id).synthetic:
        return own
    theirs = (c for c in codings.of_person(workspace, person.id) if c.coder in others)
    return max(theirs, key=lambda coding: coding.reviewed_ms)


def next_unfinished(workspace: Workspace, after: int, viewer: Viewer) -> Person | None:
    """The next person who is not wholly reviewed, in the viewer's assigned videos if any."""
    assigned = team.assigned(workspace, viewer.name)
    durations = {video.id: video.duration_ms for video in videos.every(workspace)}
    everyone = persons.every(workspace)
    here = next((i for i, person in enumerate(everyone) if person.id == after), 0)
    for person in everyone[here + 1 :] + everyone[:here]:
        if assigned and person.video_id not in assigned:
            continue
        coding = coding_to_open(workspace, person, viewer)
        if not coding or coding.reviewed_ms < durations[person.video_id]:
            return person
    return None


def _members(workspace: Workspace) -> set[str]:
    """Coders with a link of their own. Only they work under their names."""
    return {member.name for member in team.members(workspace)}


def _former_names(workspace: Workspace) -> set[str]:
    return set(settings.get(workspace, "review.former_names", []))
