"""Which coding Review opens, and which person comes next."""

from ecs_core.workflows import sources
from ecs_core.workflows.review.blindness import is_blind
from ecs_core.workflows.review.coders import former_names, names_of, others_to_edit
from ecs_core.workspace import Workspace, codings, persons, settings, team, videos
from ecs_core.workspace.codings import CONSENSUS, Coding
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer


def coding_to_open(workspace: Workspace, person: Person, viewer: Viewer) -> Coding | None:
    """What the viewer has begun, or the consensus in its place; else the one on offer."""
    theirs = _to_correct(workspace, person, viewer)
    if begun := _begun(workspace, person, viewer, theirs):
        return next((coding for coding in theirs if coding.coder == CONSENSUS), begun)
    if not theirs or settings.get(workspace, f"review.own:{viewer.name}"):
        return None
    return on_offer(workspace, person, viewer)


def on_offer(workspace: Workspace, person: Person, viewer: Viewer) -> Coding | None:
    """Another's coding, where nothing tells whether the viewer means to correct it or code anew.

    An assigned video is theirs to code, and the sample's true labels are nobody's work.
    """
    theirs = _to_correct(workspace, person, viewer)
    if (
        _begun(workspace, person, viewer, theirs)
        or person.video_id in team.assigned(workspace, viewer.name)
        or videos.get(workspace, person.video_id).synthetic
    ):
        return None
    return max(theirs, key=lambda c: (c.coder == CONSENSUS, c.reviewed_ms), default=None)


def prefer_own(workspace: Workspace, viewer: Viewer, own: bool) -> None:
    """Whether to begin a coding of the viewer's own, rather than open the one on offer."""
    settings.put(workspace, f"review.own:{viewer.name}", own)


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


def _to_correct(workspace: Workspace, person: Person, viewer: Viewer) -> list[Coding]:
    """The imported codings, and the consensus where results use it. A new name starts afresh."""
    others = set(others_to_edit(workspace, person.id, viewer)) - former_names(workspace)
    if not others or is_blind(workspace, person.id, viewer):
        return []
    if CONSENSUS in others:
        best = sources.choose(workspace, person.id)
        if not best or best.name != CONSENSUS:
            others.remove(CONSENSUS)
    return [c for c in codings.of_person(workspace, person.id) if c.coder in others]


def _begun(
    workspace: Workspace, person: Person, viewer: Viewer, theirs: list[Coding]
) -> Coding | None:
    """The one of `theirs` that has the viewer's latest edit, or else the viewer's own."""
    if theirs:
        last = codings.last_edited(workspace, person.id, names_of(workspace, viewer))
        if last in theirs:
            return last
    return codings.find(workspace, person.id, viewer.name)
