"""The tracks of the few persons who are being looked at, shared by pages and routes."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

from ecs_core.tracks import Track
from ecs_core.workspace import Workspace, derived, persons, videos
from ecs_core.workspace.persons import Person

_loading = Lock()
"""A page and its pictures ask at the same moment."""


def track(workspace: Workspace, person: Person) -> Track | None:
    """Like `derived.load_track`, but the very same object for as long as it is true."""
    try:
        with _loading:
            return _load(workspace.root, person, version(workspace, person))
    except LookupError:
        return None


def version(workspace: Workspace, person: Person) -> object:
    """It changes with a new analysis, a merge or a split, and when files go or come back."""
    video, tracklets = (
        videos.get(workspace, person.video_id),
        persons.tracklets(workspace, person.id),
    )
    there = (derived.tracklet_numbers(workspace, video, t.number).exists() for t in tracklets)
    return video.analysis, tuple(tracklets), all(there)


@lru_cache(maxsize=6)
def _load(root: Path, person: Person, _version: object) -> Track:
    """Raises for a damaged file, so that a mended one is read again."""
    if (found := derived.load_track(Workspace(root, create=False), person)) is None:
        raise LookupError
    return found
