"""A copy of a video with its labels drawn on it."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ecs_core.errors import EcsError, explain
from ecs_core.labels import CONTACT
from ecs_core.labels.colours import colour
from ecs_core.metrics import UNREVIEWED
from ecs_core.progress import Progress, portion, silent
from ecs_core.tracks import Floats, Ints
from ecs_core.video.decode import pictures
from ecs_core.video.encode import write_video
from ecs_core.video.picture import Pixels, fitted
from ecs_core.video.probe import probe
from ecs_core.workflows import sources
from ecs_core.workflows.add import locate
from ecs_core.workflows.export import file_stems
from ecs_core.workflows.report import refuse_existing
from ecs_core.workflows.reports.tables import Timeline, timeline
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, derived, persons, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_LONGEST_PX = 1280
_LANE_PX = 40
_DARK, _WHITE = (24, 24, 27), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_WORDS = {"": "looking away", "not_visible": "not visible"}


@dataclass(frozen=True)
class Copies:
    """The videos that were written, and a line for each that was not."""

    paths: list[Path]
    failures: list[EcsError]


@dataclass(frozen=True, eq=False)
class _Lane:
    """What is drawn for one person."""

    name: str
    source: str
    captions: list[str]
    colours: Pixels
    """(captions, 3)"""
    caption_of: Ints
    """(frames,)"""
    box_px: Floats
    """(frames, 4) NaN where there is no face."""
    bar: Pixels
    """(width, 3) the whole timeline."""


def labelled_video(
    workspace: WorkspaceLike,
    video: int | str,
    out: str | os.PathLike[str] | None = None,
    *,
    run: str | None = None,
    coder: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Path:
    """Write an MP4 with each person's label at their face, their timeline below, and the sound.

    `video` is an id or a name. Without `out` the copy goes to `kept_copy`, in place of any
    earlier one.
    """
    workspace = Workspace.of(workspace)
    video_id = video if isinstance(video, int) else _named(workspace, video)
    recording, chosen = videos.get(workspace, video_id), _chosen(workspace, video_id, run, coder)
    if not chosen:
        raise EcsError(
            recording.name, "it has no such labels", "Analyse it, or choose other labels."
        )
    if out is None:
        path = kept_copy(workspace, video_id, run, coder)
    else:
        path = Path(out).expanduser()
        refuse_existing([path], overwrite)
    info = probe(locate(workspace, recording))
    if path.exists() and path.samefile(info.path):
        raise EcsError(path, "that is the recording itself", "Choose another name.")
    size = fitted((info.width, info.height), _LONGEST_PX)
    lanes = [
        _lane(workspace, timeline(workspace, recording.name, person, source), size[0])
        for person, source in chosen.items()
    ]

    def drawn() -> Iterator[Pixels]:
        for index, picture in enumerate(pictures(info)):
            if index % 25 == 0:
                progress(index / len(info.frames), f"Drawing on {recording.name}")
            share = info.frames.midpoints_ms[index] / info.frames.duration_ms
            yield _draw(picture.rgb(size), lanes, index, share)

    write_video(path, drawn(), info.frames.edges_us, info)
    if out is None:
        for earlier in set(path.parent.glob("labelled-*.mp4")) - {path}:
            earlier.unlink(missing_ok=True)
    return path


def labelled_videos(
    workspace: WorkspaceLike,
    out: str | os.PathLike[str],
    *,
    run: str | None = None,
    coder: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Copies:
    """`labelled_video` into a folder, for each video that has a file and such labels."""
    workspace = Workspace.of(workspace)
    stems, copies = file_stems(videos.display_names(workspace)), Copies([], [])
    ready = drawable(workspace, run, coder)
    for done, video_id in enumerate(ready):
        path = Path(out) / f"{stems[video_id]}-labelled.mp4"
        step = portion(progress, done / len(ready), (done + 1) / len(ready))
        try:
            labelled_video(
                workspace, video_id, path, run=run, coder=coder, overwrite=overwrite, progress=step
            )
            copies.paths.append(path)
        except (EcsError, OSError) as error:
            copies.failures.append(explain(error))
    return copies


def drawable(workspace: Workspace, run: str | None, coder: str | None) -> list[int]:
    """The ids of the videos that have a file and such labels."""
    chosen = sources.choose_all(workspace, run=run, coder=coder)
    covered = {person.video_id for person in persons.every(workspace) if person.id in chosen}
    return [video.id for video in videos.every(workspace) if video.path and video.id in covered]


def kept_copy(workspace: Workspace, video_id: int, run: str | None, coder: str | None) -> Path:
    """Where the workspace keeps it. The name follows the labels, so a stale copy is not found."""
    digest = hashlib.sha256(repr(_chosen(workspace, video_id, run, coder)).encode()).hexdigest()
    return derived.video_folder(workspace, video_id) / f"labelled-{digest[:12]}.mp4"


def _named(workspace: Workspace, name: str) -> int:
    ids = {shown: video_id for video_id, shown in videos.display_names(workspace).items()}
    if name not in ids:
        raise sources.unknown("video", name, ids)
    return ids[name]


def _chosen(
    workspace: Workspace, video_id: int, run: str | None, coder: str | None
) -> dict[Person, Source]:
    return {
        person: source
        for person in persons.of_video(workspace, video_id)
        if (source := sources.choose(workspace, person.id, run=run, coder=coder))
    }


def _lane(workspace: Workspace, one: Timeline, width_px: int) -> _Lane:
    values, caption_of = np.unique(one.frames.values(one.labels), return_inverse=True)
    caption_of[one.states == UNREVIEWED] = len(values)
    captions = [_caption(one, value) for value in values.tolist()] + ["not coded"]
    rgb = [tuple(bytes.fromhex(colour(value)[1:])) for value in values.tolist()]
    colours = np.array([*rgb, _DARK], np.uint8)
    box_px = np.full((len(one.frames), 4), np.nan, np.float32)
    if track := derived.load_track(workspace, one.person):
        box_px[track.frame] = track.box_px * width_px / track.size_px[0]
    columns = one.frames.frame_at((np.arange(width_px) + 0.5) * one.frames.duration_ms / width_px)
    source = one.source.describe(one.frames.duration_ms)
    bar = colours[caption_of[columns]]
    return _Lane(one.person.name, source, captions, colours, caption_of, box_px, bar)


def _caption(one: Timeline, value: str) -> str:
    name = _WORDS.get(value) or one.labels.name_of(value)
    return f"contact: {name}" if value != CONTACT and value in one.labels.contact_values else name


def _draw(rgb: Pixels, lanes: list[_Lane], index: int, share: float) -> Pixels:
    height, width = rgb.shape[:2]
    canvas = np.empty((height + _LANE_PX * len(lanes), width, 3), np.uint8)
    canvas[:height] = rgb
    cv2.rectangle(canvas, (0, height), (width, len(canvas)), _DARK, cv2.FILLED)
    for row, lane in enumerate(lanes):
        caption = lane.captions[lane.caption_of[index]]
        if np.isfinite(lane.box_px[index]).all():
            fill = lane.colours[lane.caption_of[index]].tolist()
            _tag(canvas[:height], lane.box_px[index].astype(int).tolist(), caption, fill)
        top = height + row * _LANE_PX
        line = f"{lane.name}, {lane.source}: {caption}"
        scale = min(0.5, (width - 12) / cv2.getTextSize(line, _FONT, 1, 1)[0][0])
        cv2.putText(canvas, line, (6, top + 18), _FONT, scale, _WHITE, 1, cv2.LINE_AA)
        canvas[top + 26 : top + _LANE_PX - 2] = lane.bar
        x = int(share * width)
        cv2.line(canvas, (x, top + 23), (x, top + _LANE_PX), _WHITE, 2)
    return canvas


def _tag(picture: Pixels, box: list[int], caption: str, fill: list[int]) -> None:
    left, top, right, bottom = box
    cv2.rectangle(picture, (left, top), (right, bottom), fill, 3)
    (text_px, _), _ = cv2.getTextSize(caption, _FONT, 0.6, 1)
    x, y = max(min(left - 2, picture.shape[1] - text_px - 12), 0), max(top, 26)
    cv2.rectangle(picture, (x, y - 26), (x + text_px + 12, y), fill, cv2.FILLED)
    ink = _DARK if np.dot(fill, (0.3, 0.59, 0.11)) > 130 else _WHITE
    cv2.putText(picture, caption, (x + 6, y - 7), _FONT, 0.6, ink, 1, cv2.LINE_AA)
