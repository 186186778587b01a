"""Following every face: when to look for new ones, and when one has ended."""

import math
from itertools import combinations, cycle
from pathlib import Path

from ecs_core.perception.measuring.detector import Detector
from ecs_core.perception.measuring.landmarks import measure_mesh
from ecs_core.perception.tracking.face import Face
from ecs_core.perception.tracking.face_video import FaceVideo
from ecs_core.video.picture import Picture, Square
from ecs_core.video.probe import VideoInfo

MAX_FACES = 12
"""At once. In a crowd the largest are followed."""
BRIDGE_MS = 700
"""How long a face may be lost and still go on as the same tracklet."""
_SEARCH_EVERY_MS = 490
_SEARCH_WHEN_MISSING_MS = 110
_WATCHFUL_MS = 2000
_NEW_FACE_LOGIT = 3
_BACKGROUND_SIZE = 0.35
"""A face this much smaller than the largest is measured less often."""
_TOUCHING, _NEAR = 0.6, 0.9
"""In sides of a crop, of which a face is a little over half as wide."""


class Tracker:
    """Takes consecutive frames. Where identity is in doubt it ends a tracklet: none is mixed."""

    def __init__(self, info: VideoInfo, detector: Detector, folder: Path) -> None:
        self.faces: list[Face] = []
        self.ended: list[Face] = []
        self._info, self._detector, self._folder = info, detector, folder
        self._whole, *self._tiles = detector.regions(info.orientation.size_px)
        self._turns = cycle(
            [r for tile in self._tiles for r in (tile, self._whole)] or [self._whole]
        )
        self._searched_ms = self._swept_ms = self._lost_ms = -math.inf

    def add(self, picture: Picture, frame: int, time_ms: float, *, last: bool) -> None:
        at_risk = [self._may_be_crossed(face) for face in self.faces]
        for face, risk in zip(self.faces, at_risk, strict=True):
            face.follow(
                picture, time_ms, background=self._is_background(face), closely=risk or last
            )
        self._end_doubtful(time_ms)
        for region in self._regions_due(time_ms):
            for crop in self._detector.find(picture, region):
                self._consider(picture, crop, frame, time_ms)
        for face in self.faces:
            face.record(picture, time_ms, background=self._is_background(face))

    def end_shot(self) -> None:
        for face in list(self.faces):
            self._end(face)
        self._searched_ms = -math.inf

    def _regions_due(self, time_ms: float) -> list[Square]:
        """All at a shot's start, then one at a time, and more often while a face is missing."""
        waited_ms = time_ms - self._searched_ms
        lost = [face.expected(time_ms) for face in self.faces if face.lost]
        missing = lost or not self.faces or time_ms - self._lost_ms < _WATCHFUL_MS
        if waited_ms < (_SEARCH_WHEN_MISSING_MS if missing else _SEARCH_EVERY_MS):
            return []
        self._searched_ms = time_ms
        if math.isinf(waited_ms) and time_ms - self._swept_ms > 2 * _SEARCH_EVERY_MS:
            self._swept_ms = time_ms
            return [self._whole, *self._tiles]
        if lost:
            self._lost_ms = time_ms
            return [Square(x, y, 3.5 * side) for x, y, side, _ in lost[:2]]
        return [self._whole if math.isinf(waited_ms) else next(self._turns)]

    def _consider(self, picture: Picture, crop: Square, frame: int, time_ms: float) -> None:
        """Let a detection resume a lost face or begin a new one, unless it is followed already."""
        smallest = min(self.faces, key=_side, default=None)
        full = smallest is not None and len(self.faces) >= MAX_FACES
        if self._is_followed(crop) or (full and smallest and crop.side < 1.5 * _side(smallest)):
            return
        mesh = measure_mesh(picture, measure_mesh(picture, crop).next_crop)
        if mesh.presence < _NEW_FACE_LOGIT or self._is_followed(mesh.next_crop):
            return
        lost = [face for face in self.faces if face.lost and face.could_be(mesh, time_ms)]
        if len(lost) == 1:
            lost[0].accept(mesh, time_ms)
            return
        if full and smallest:
            self._end(smallest)
        path = self._folder / f"face-{len(self.faces) + len(self.ended)}.mp4"
        self.faces.append(Face(mesh, frame, time_ms, FaceVideo(path, self._info.colorspace)))

    def _end_doubtful(self, time_ms: float) -> None:
        doubtful = [f for f in self.faces if f.lost and time_ms - f.seen_ms > BRIDGE_MS]
        for pair in combinations(self.faces, 2):
            lost, apart = [face for face in pair if face.lost], _apart(*pair)
            if lost and apart < 0.5:  # whoever reappears there could be either
                doubtful += lost
            elif apart < 0.2:  # both meshes sit on the face in front
                doubtful.append(min(pair, key=lambda face: face.likeness))
        for face in dict.fromkeys(doubtful):
            self._end(face)

    def _end(self, face: Face) -> None:
        self.faces.remove(face)
        self.ended.append(face)
        face.video.close()

    def _may_be_crossed(self, face: Face) -> bool:
        """Whether another face touches this one, or is near it while either is not at rest."""
        return any(
            _apart(face, other) < (_TOUCHING if face.at_rest and other.at_rest else _NEAR)
            for other in self.faces
            if other is not face
        )

    def _is_followed(self, crop: Square) -> bool:
        followed = (face.mesh.next_crop for face in self.faces if not face.lost)
        return any(math.dist(crop[:2], c[:2]) < 0.3 * max(crop.side, c.side) for c in followed)

    def _is_background(self, face: Face) -> bool:
        return _side(face) < _BACKGROUND_SIZE * max(map(_side, self.faces))


def _side(face: Face) -> float:
    return face.mesh.next_crop.side


def _apart(one: Face, other: Face) -> float:
    """The distance between two faces, in sides of the larger one's crop."""
    a, b = one.mesh.next_crop, other.mesh.next_crop
    return math.dist(a[:2], b[:2]) / max(a.side, b.side)
