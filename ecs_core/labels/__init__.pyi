from .edits import Patch, apply, diff, paint, replay, splice
from .frames import FrameTable, State
from .intervals import CONTACT, NOT_VISIBLE, UNCERTAIN, Interval, Labels, Target
from .spans import Span

__all__ = [
    "CONTACT",
    "NOT_VISIBLE",
    "UNCERTAIN",
    "FrameTable",
    "Interval",
    "Labels",
    "Patch",
    "Span",
    "State",
    "Target",
    "apply",
    "diff",
    "paint",
    "replay",
    "splice",
]
