"""Picking a person by reference photos, as Wu and Sugano pick each video's celebrity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path

import cv2
import numpy as np

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.perception import identity, insight
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Floats, Track
from ecs_core.workflows.persons import regrouping
from ecs_core.workflows.persons.editing import label_again
from ecs_core.workspace import Workspace, derived, persons, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person, Tracklet
from ecs_core.workspace.videos import Video


@dataclass(frozen=True)
class Picked:
    persons: list[Person]
    """One for each video in which the face was found."""
    failures: list[EcsError]


def pick_by_photos(
    workspace: WorkspaceLike,
    name: str,
    photos: Sequence[PathLike],
    video_ids: Iterable[int] | None = None,
    *,
    progress: Progress = silent,
) -> Picked:
    """In each analysed video, make the tracklets that match any photo one person of this name."""
    workspace, weights = Workspace.of(workspace), insight.required_pack()
    recogniser, name = insight.arcface(weights), regrouping.tidy_name(name)
    if not photos:
        raise EcsError(name, "there is no photo of them", "Give at least one.")
    wanted = np.array([recogniser.describe(_face(weights, Path(photo))) for photo in photos])
    ids = [video.id for video in videos.every(workspace)] if video_ids is None else list(video_ids)
    picked = Picked([], [])
    for index, video_id in enumerate(ids):
        try:
            video = videos.get(workspace, video_id)
            progress(index / len(ids), f"Looking for {name} in {video.name}")
            if person := _pick(workspace, video, name, wanted, recogniser):
                picked.persons.append(person)
        except (EcsError, OSError) as error:
            picked.failures.append(explain(error))
    return picked


def _face(weights: insight.Pack, path: Path) -> identity.View:
    data = np.fromfile(path.expanduser(), np.uint8)
    photo = cv2.imdecode(data, cv2.IMREAD_COLOR) if len(data) else None
    if photo is None:
        raise EcsError(path.name, "it is not a picture", "Use a JPEG or PNG file.")
    face = insight.largest_face(weights, np.asarray(photo[..., ::-1], np.uint8))
    if face is None:
        raise EcsError(path.name, "no face was found in it", "Use a clear photo from the front.")
    return face


def _pick(
    workspace: Workspace, video: Video, name: str, wanted: Floats, recogniser: identity.Recogniser
) -> Person | None:
    def matches(tracklet: Tracklet) -> bool:
        track = Track.load(derived.tracklet_numbers(workspace, video, tracklet.number))
        face_video = derived.face_video(workspace, video, tracklet.number)
        cosines = identity.look(face_video, track, recogniser) @ wanted.T
        return bool(np.median(cosines, axis=0).max() > insight.SAME_PERSON)

    everyone = persons.of_video(workspace, video.id, with_ignored=True)
    theirs = {person: persons.tracklets(workspace, person.id) for person in everyone}
    matching = {person: {t.number for t in theirs[person] if matches(t)} for person in everyone}
    if not any(matching.values()):
        return None
    parts = persons.faceless(workspace, video.id, name)
    with workspace.write():
        for person, numbers in matching.items():
            if numbers:
                whole = len(numbers) == len(theirs[person])
                parts.append(person if whole else regrouping.split(workspace, person, numbers))
        merged = reduce(partial(regrouping.merge, workspace), parts)
        persons.update(workspace, kept := replace(merged, ignored=False))
        (named,) = regrouping.rename(workspace, {kept: name})
    if kept not in everyone or len(parts) > 1:
        label_again(workspace, video.id)
    return named
