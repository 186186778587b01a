"""Wu and Sugano's method: a six-point body, and OPTICS on the cylinder around it."""

from ecs_core.targets.paper.rule import MIN_TRACKLET_MS, Plane, discover, plane_points, tracklets

__all__ = ["MIN_TRACKLET_MS", "Plane", "discover", "plane_points", "tracklets"]
