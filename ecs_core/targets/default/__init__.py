"""The default method: samples are cut into fixations, which rest on places, which get roles."""

from ecs_core.targets.default.labelling import SETTINGS, discover, is_camera

__all__ = ["SETTINGS", "discover", "is_camera"]
