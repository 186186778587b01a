"""Who codes blind."""

from ecs_core.workspace import Workspace, codings, settings
from ecs_core.workspace.team import Viewer


def is_blind(workspace: Workspace, person_id: int, viewer: Viewer) -> bool:
    """Whether runs, gaze estimates and other coders are hidden. A blind coding keeps them so."""
    coding = codings.find(workspace, person_id, viewer.name)
    return viewer.blind or prefers_blind(workspace, viewer) or bool(coding and coding.blind)


def prefers_blind(workspace: Workspace, viewer: Viewer) -> bool:
    return settings.get(workspace, f"review.blind:{viewer.name}", False)


def prefer_blind(workspace: Workspace, viewer: Viewer, blind: bool) -> None:
    settings.put(workspace, f"review.blind:{viewer.name}", blind)
