"""One face followed through consecutive frames: when to measure what, and whether it is lost."""

import math
from bisect import bisect_right

import numpy as np

from ecs_core.perception.measuring.landmarks import (
    Mesh,
    measure_eye,
    measure_mesh,
    measure_shoulders,
)
from ecs_core.perception.tracking.face_video import FaceVideo
from ecs_core.perception.tracking.measures import Measures
from ecs_core.perception.tracking.quality import HALF_PROFILE_DEG
from ecs_core.tracks import Floats
from ecs_core.video.picture import Picture, Square

# The eyes jump, so they are measured up to 40 times a second. The head and the body only glide.
_EYES_EVERY_MS = 25
_MESH_EVERY_MS = 90
_SHOULDERS_EVERY_MS = 990
_BACKGROUND_EVERY_MS = 190
_TURNS_WITHIN_MS = 70
_SACCADE_MM = 0.6
_BLINK_MM = 1.2
_ASTRAY_MM = 5
_TRAVELLED_MM = 50
_BRISK_MM_PER_MS = 0.1
_MIN_LIKENESS = 0.4
"""Between two looks a moment apart. Less, and the mesh has slid onto something else."""


class Face:
    """Each measure is taken only as often as it changes."""

    def __init__(self, mesh: Mesh, frame: int, time_ms: float, video: FaceVideo) -> None:
        self.measures, self.video = Measures(frame), video
        self.mesh, self.seen_ms, self.lost = mesh, time_ms, False
        self._usual_look = mesh.look
        self._tried_ms, self._eyes_ms, self._turn = time_ms, -math.inf, 0
        self._px_per_ms: Floats = np.zeros(2)
        self._at_shoulders = -math.inf, mesh.next_crop
        self._hurried = False
        self.accept(mesh, time_ms)

    @property
    def likeness(self) -> float:
        """How much the face looks as it has lately."""
        return float(self.mesh.look @ self._usual_look)

    @property
    def at_rest(self) -> bool:
        """Whether it is in plain view, and moves slowly if at all."""
        return not (self.lost or self._hurried)

    def follow(self, picture: Picture, time_ms: float, *, background: bool, closely: bool) -> None:
        """Fit the mesh again if it is time, or the face moves; it may turn out to be lost."""
        every_ms = _EYES_EVERY_MS if closely or self._hurried else _MESH_EVERY_MS
        if background and not closely and not self._hurried:
            every_ms = _BACKGROUND_EVERY_MS
        if time_ms - self._tried_ms < every_ms:
            return
        self._tried_ms = time_ms
        crop = self.expected(time_ms)
        mesh = measure_mesh(picture, crop)
        if math.dist(mesh.next_crop[:2], crop[:2]) > 0.06 * crop.side and mesh.presence > -5:
            mesh = measure_mesh(picture, mesh.next_crop)
        if mesh.presence > 0 and self.could_be(mesh, time_ms):
            self.accept(mesh, time_ms)
        else:
            self.lost = True
            lost = self.measures.lost  # it may have gone in any frame since it was seen
            since = bisect_right(self.measures.times_ms, self.seen_ms)
            lost[since:] = [True] * (len(lost) - since)

    def expected(self, time_ms: float) -> Square:
        """Where the face should be by now."""
        x, y, side, roll_deg = self.mesh.next_crop
        dx, dy = self._shift_px(time_ms).tolist()
        return Square(x + dx, y + dy, side, roll_deg)

    def could_be(self, mesh: Mesh, time_ms: float) -> bool:
        """Whether a face is close enough in place, size and look to continue this one."""
        old, new = self.expected(time_ms), mesh.next_crop
        travel_px = min(math.hypot(*self._px_per_ms) * (time_ms - self.seen_ms), old.side)
        return (
            math.dist(old[:2], new[:2]) < 0.5 * old.side + travel_px
            and 0.7 < new.side / old.side < 1.4
            and float(mesh.look @ self.mesh.look) > _MIN_LIKENESS
        )

    def accept(self, mesh: Mesh, time_ms: float) -> None:
        """Take this mesh as the face's in the current frame."""
        moved_px = np.subtract(mesh.next_crop[:2], self.mesh.next_crop[:2])
        self._px_per_ms = 0.3 * self._px_per_ms + 0.7 * moved_px / max(time_ms - self.seen_ms, 1)
        speed_mm_per_ms = math.hypot(*self._px_per_ms) / mesh.px_per_mm
        self._hurried = speed_mm_per_ms > _BRISK_MM_PER_MS or mesh.presence < 5
        look = self._usual_look + 0.15 * self.mesh.look
        self._usual_look = look / (np.linalg.norm(look) + 1e-6)
        self.mesh, self.seen_ms, self.lost = mesh, time_ms, False
        self.measures.meshes[time_ms] = mesh

    def record(self, picture: Picture, time_ms: float, *, background: bool) -> None:
        """Add the current frame: its eyes, now and then its shoulders, and its picture."""
        every_ms = _BACKGROUND_EVERY_MS if background else _EYES_EVERY_MS
        if not self.lost and time_ms - self._eyes_ms >= every_ms:
            self._measure_eyes(picture, time_ms)
        if not (self.lost or background):
            self._measure_shoulders(picture, time_ms)
        crop = self.video.add(picture, time_ms, self.mesh, self._shift_px(time_ms))
        self.measures.times_ms.append(time_ms)
        self.measures.crops.append(crop)
        self.measures.lost.append(self.lost)

    def _shift_px(self, time_ms: float) -> Floats:
        """(2,) how far the face should have moved since its last mesh."""
        return self._px_per_ms * min(time_ms - self.seen_ms, 120)

    def _measure_eyes(self, picture: Picture, time_ms: float) -> None:
        """The eyes move as one, so they take turns; a saccade or a blink calls on the other too."""
        shift_px = self._shift_px(time_ms)
        earlier_ms, self._eyes_ms = self._eyes_ms, time_ms
        both = (
            time_ms - earlier_ms > _TURNS_WITHIN_MS or abs(self.mesh.head_deg[0]) > HALF_PROFILE_DEG
        )
        self._turn = 1 - self._turn
        for which in (self._turn, 1 - self._turn):
            eye = measure_eye(picture, self.mesh, which, shift_px)
            series = self.measures.eyes[which]
            self._hurried |= eye.astray > _ASTRAY_MM
            before = next(reversed(series.values()), eye)
            jumped = (
                math.dist(eye[:2], before[:2]) > _SACCADE_MM
                or abs(eye.lid - before.lid) > _BLINK_MM
            )
            if jumped:  # the other eye showed no change a frame ago, so neither did this one
                series.setdefault(earlier_ms, before)
            series[time_ms] = eye
            if not (both or jumped):
                break

    def _measure_shoulders(self, picture: Picture, time_ms: float) -> None:
        """Once a second while the head travels, and rarely while it stays."""
        last_ms, place = self._at_shoulders
        moved_mm = math.dist(self.mesh.next_crop[:2], place[:2]) / self.mesh.px_per_mm
        if time_ms - last_ms >= _SHOULDERS_EVERY_MS * (1 if moved_mm > _TRAVELLED_MM else 4):
            self._at_shoulders = time_ms, self.mesh.next_crop
            self.measures.shoulders_px[time_ms] = measure_shoulders(picture, self.mesh)
