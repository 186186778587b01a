"""What was measured on a face at odd moments, and the track with a row for every frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ecs_core.perception.measuring.landmarks import Eye, Mesh
from ecs_core.perception.tracking.quality import quality
from ecs_core.tracks import Floats, Track
from ecs_core.video.picture import Square


@dataclass(eq=False)
class Measures:
    """The lists have an entry for each frame from `start`; the dictionaries are by time in ms."""

    start: int
    times_ms: list[float] = field(default_factory=list)
    crops: list[Square] = field(default_factory=list)
    lost: list[bool] = field(default_factory=list)
    meshes: dict[float, Mesh] = field(default_factory=dict)
    eyes: tuple[dict[float, Eye], ...] = field(default_factory=lambda: ({}, {}))
    shoulders_px: dict[float, Floats] = field(default_factory=dict)

    def track(self, size_px: tuple[int, int]) -> Track:
        """Interpolated between the measures; `quality` is 0 only where the face was lost.

        `tracklet`, `shot` and `gaze` are left at zero, for when the parts are stitched.
        """
        count = len(self.times_ms)
        box_px, landmarks_px, head_deg, px_per_mm, presence = (
            self._per_frame({time_ms: getattr(mesh, name) for time_ms, mesh in self.meshes.items()})
            for name in ("box_px", "landmarks_px", "head_deg", "px_per_mm", "presence")
        )
        eyes = np.stack([self._per_frame(_eye_rows(series)) for series in self.eyes], axis=1)
        iris_mm, lid_mm, detail, likeness = eyes[..., :2], eyes[..., 2], eyes[..., 3], eyes[..., 4]
        centre_px = (landmarks_px[:, :4].mean(axis=1) + landmarks_px[:, 4:].mean(axis=1)) / 2
        rays_px = np.column_stack(
            [centre_px - np.divide(size_px, 2), np.full(count, size_px[0] / 2)]
        )
        measured = {
            "box_px": box_px,
            "crop_px": np.array(self.crops),
            "landmarks_px": landmarks_px,
            "head_deg": head_deg,
            "origin_mm": rays_px / px_per_mm[:, None],
            "gaze": np.zeros((count, 3)),
            "iris_mm": iris_mm,
            "lid_mm": lid_mm,
            "shoulders_px": self._per_frame(self.shoulders_px or {0.0: np.full((2, 2), np.nan)}),
            "quality": np.zeros(count),
        }
        track = Track(
            size_px=size_px,
            frame=np.arange(self.start, self.start + count, dtype=np.int32),
            tracklet=np.zeros(count, np.int32),
            shot=np.zeros(count, np.int32),
            **{name: column.astype(np.float32) for name, column in measured.items()},
        )
        judged = np.maximum(quality(track, presence, detail, likeness), 0.01)
        return replace(track, quality=np.where(self.lost, 0, judged).astype(np.float32))

    def _per_frame(self, series: Mapping[float, ArrayLike]) -> Floats:
        values = np.array(list(series.values()), float)
        frames_ms, measured_ms = np.array(self.times_ms), np.array(list(series))
        columns = values.reshape(len(values), -1).T
        filled = [np.interp(frames_ms, measured_ms, column) for column in columns]
        return np.transpose(filled).reshape(-1, *values.shape[1:])


def _eye_rows(series: dict[float, Eye]) -> dict[float, ArrayLike]:
    """Each measure's iris, lid, detail, and likeness to how this eye usually looks."""
    usual = np.median([eye.look for eye in series.values()], axis=0)
    usual /= np.linalg.norm(usual) + 1e-6
    return {time_ms: (*eye[:4], float(eye.look @ usual)) for time_ms, eye in series.items()}
