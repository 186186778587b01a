"""Drawing persons' labels on a video's frames."""

from dataclasses import dataclass

import cv2
import numpy as np

from ecs_core.labels import CONTACT
from ecs_core.labels.colours import colour
from ecs_core.metrics import UNREVIEWED
from ecs_core.tracks import Floats, Ints, Track
from ecs_core.video.picture import Pixels
from ecs_core.workflows.reports.timelines import Timeline

_LANE_PX = 40
_DARK, _WHITE = (24, 24, 27), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_WORDS = {"": "looking away", "not_visible": "not visible"}


@dataclass(frozen=True, eq=False)
class Lane:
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


def lane_of(one: Timeline, track: Track | None, width_px: int) -> Lane:
    values, caption_of = np.unique(one.frames.values(one.labels), return_inverse=True)
    caption_of[one.states == UNREVIEWED] = len(values)
    captions = [_caption(one, value) for value in values.tolist()] + ["not coded"]
    rgb = [tuple(bytes.fromhex(colour(value)[1:])) for value in values.tolist()]
    colours = np.array([*rgb, _DARK], np.uint8)
    box_px = np.full((len(one.frames), 4), np.nan, np.float32)
    if track:
        box_px[track.frame] = track.box_px * width_px / track.size_px[0]
    columns = one.frames.frame_at((np.arange(width_px) + 0.5) * one.frames.duration_ms / width_px)
    bar = colours[caption_of[columns]]
    return Lane(one.person.name, one.source, captions, colours, caption_of, box_px, bar)


def _caption(one: Timeline, value: str) -> str:
    name = _WORDS.get(value) or one.labels.name_of(value)
    return f"contact: {name}" if value != CONTACT and value in one.labels.contact_values else name


def draw(rgb: Pixels, lanes: list[Lane], index: int, share: float) -> Pixels:
    """Frame `index` with the lanes under it, and a cursor at that share of their width."""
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
