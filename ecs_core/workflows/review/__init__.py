"""Coding on the Review page. `measurements` and `eyes` load OpenCV, and are imported by name."""

from ecs_core.workflows.review.blindness import is_blind, prefer_blind, prefers_blind
from ecs_core.workflows.review.coders import acting_for, others_to_edit, rename_owner
from ecs_core.workflows.review.desk import guiding_run, keep_place, open_desk, place
from ecs_core.workflows.review.opening import coding_to_open, next_unfinished, on_offer, prefer_own
from ecs_core.workflows.review.saving import Step, flag_everywhere, save, workspace_key

__all__ = [
    "Step",
    "acting_for",
    "coding_to_open",
    "flag_everywhere",
    "guiding_run",
    "is_blind",
    "keep_place",
    "next_unfinished",
    "on_offer",
    "open_desk",
    "others_to_edit",
    "place",
    "prefer_blind",
    "prefer_own",
    "prefers_blind",
    "rename_owner",
    "save",
    "workspace_key",
]
