"""What people have chosen in a consensus, read from its history, so that a merge leaves it be."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ecs_core.labels import FrameTable, Patch, Span, Target, spans
from ecs_core.workspace.codings import Edit

MERGE = "merge the coders' labels"
"""The action of the only edits that are nobody's choice."""

Meaning = tuple[str, bool]
"""A target's name in lower case, and whether it counts as contact."""


class Decisions(NamedTuple):
    """Those made on Compare, and corrections made in Review."""

    spans: tuple[Span, ...]
    target_ids: dict[Meaning, str]
    """Under every meaning that a target has had: the coders may still use an earlier one."""


def meaning(target: Target) -> Meaning:
    return target.name.casefold(), target.contact


def read(history: Iterable[Edit], frames: FrameTable) -> Decisions:
    """Frame by frame, so that each edit costs no more than what it changed."""
    decided, reviewed = np.zeros((2, len(frames)), bool)
    ids: dict[Meaning, str] = {}
    for edit in history:
        removed, added = edit.patch.removed, edit.patch.added
        chosen = edit.action != MERGE
        for span in spans.subtract(removed.reviewed, added.reviewed):
            rows = frames.frames_in(*span)
            reviewed[rows] = decided[rows] = False
        for span in spans.subtract(added.reviewed, removed.reviewed):
            rows = frames.frames_in(*span)
            reviewed[rows], decided[rows] = True, chosen
        for span in _relabelled(edit.patch) if chosen else ():
            rows = frames.frames_in(*span)
            decided[rows] = reviewed[rows]
        gone = {target.id for target in removed.targets} - {target.id for target in added.targets}
        earlier = {known: id_ for known, id_ in ids.items() if id_ not in gone}
        ids = {meaning(target): target.id for target in reversed(added.targets)} | earlier
    return Decisions(frames.spans(decided), ids)


def _relabelled(patch: Patch) -> list[Span]:
    """Where an edit changed the value or the note."""
    sides = (patch.removed.intervals, patch.added.intervals)
    changed: list[Span] = []
    for kind in {row[2:] for side in sides for row in side}:
        old, new = ([row.span for row in side if row[2:] == kind] for side in sides)
        changed += [*spans.subtract(old, new), *spans.subtract(new, old)]
    return changed
