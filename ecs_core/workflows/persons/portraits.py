"""A picture to know a face by."""

from ecs_core.perception import identity
from ecs_core.tracks import Track
from ecs_core.video.picture import Pixels
from ecs_core.video.seek import own_pictures
from ecs_core.workspace import Workspace, derived
from ecs_core.workspace.persons import Tracklet
from ecs_core.workspace.videos import Video


def portrait(workspace: Workspace, video: Video, tracklet: Tracklet) -> Pixels | None:
    """The clearest RGB frame of a tracklet's face video; `None` where its files are gone."""
    numbers = derived.tracklet_numbers(workspace, video, tracklet.number)
    face_video = derived.face_video(workspace, video, tracklet.number)
    if not (numbers.exists() and face_video.exists()):
        return None
    (row,) = identity.clearest_rows(Track.load(numbers), 1)
    return own_pictures(face_video, row, 1)[0].rgb()
