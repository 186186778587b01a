"""The default method: targets from dwell and return, labels in time, and no settings."""

import re
from collections.abc import Sequence
from itertools import count

import numpy as np

from ecs_core.labels import FrameTable, Target
from ecs_core.labels.frames import segments
from ecs_core.targets import blinks
from ecs_core.targets.default import fixations, places, roles, samples
from ecs_core.targets.default.roles import Place
from ecs_core.targets.default.samples import Samples
from ecs_core.targets.discovery import Discovery, Other, assemble
from ecs_core.targets.geometry import cylinder, regions
from ecs_core.tracks import Floats, Ints, Track

_CAMERA = "camera"
_DOWN = "looking down"

_SHORTEST_GLANCE_MS = 100
_SHORTEST_BOUT_MS = 140
_LISTED_SHARE = 0.08
"""A place that is no contact is listed from this share on, so that the user can tick it."""

SETTINGS = {
    "shortest_look_away_ms": _SHORTEST_GLANCE_MS,
    "shortest_contact_ms": _SHORTEST_BOUT_MS,
    "longest_closure_bridged_ms": blinks.LONGEST_SHUT_MS,
}
"""The clean-up that a methods section has to state. It is recorded with each run."""


def discover(track: Track, frames: FrameTable, others: Sequence[Other] = ()) -> Discovery:
    """Find a person's targets and label every frame of the video.

    With no clear target, none counts as contact and every visible frame is doubtful.
    """
    seen = samples.collect(track, frames, others)
    nothing = assemble(track, frames, (), np.full(len(track), -1), np.full(len(track), 0.5))
    if seen is None:
        return nothing
    fixed = fixations.find(seen)
    seeds = places.seeds(seen, fixed)
    if not seeds:
        return nothing
    dwelling = places.fit(seen, fixed, seeds)
    found = roles.decide(roles.describe(seen, fixed, dwelling))
    listed = [p for p in found if p.contact or (p.share >= _LISTED_SHARE and (p.down or p.recurs))]

    choice, contact = (fixed.spread_over(v) for v in _choose(dwelling.probability, found, listed))
    names = _names(listed, others)
    targets = [
        Target(
            f"t{number + 1}",
            names[number],
            bool(place.contact),
            regions.outline(cylinder.to_mm(seen.gaze_deg[choice == number])),
            place.person_id if place.contact else None,
        )
        for number, place in enumerate(listed)
    ]

    choice = to_rows(choice, seen, track)
    counts = np.array([*(place.contact for place in listed), False])[choice]
    confidence = np.where(counts, contact[seen.source], 1 - contact[seen.source])
    if not counts.any():
        confidence = np.minimum(confidence, 0.6)
    return assemble(track, frames, targets, choice, np.where(seen.shut, 0.9, confidence))


def is_camera(target: Target) -> bool:
    """Whether it has the name that `discover` gives to a place at the lens."""
    return target.person_id is None and bool(re.fullmatch(rf"{_CAMERA}( \d+)?", target.name))


def _choose(probability: Floats, found: list[Place], listed: list[Place]) -> tuple[Ints, Floats]:
    """Each fixation's index into `listed` or −1, and the chance that it is contact."""
    trust, counts = np.ones(probability.shape[1]), np.zeros(probability.shape[1], bool)
    for place in found:
        trust[place.index], counts[place.index] = place.trust, place.contact
    # A less trusted target must fit better; doubt about all of them only lowers the confidence.
    is_contact = probability @ (trust * counts) > (trust * counts).max() / 2
    indices = [place.index for place in listed]
    votes = probability[:, indices] * (counts[indices] == is_contact[:, None])
    choice = np.column_stack([np.where(is_contact, 0, 0.5), votes]).argmax(axis=1) - 1
    return choice, probability @ np.where(counts, trust, 1 - trust)


def to_rows(choice: Ints, seen: Samples, track: Track) -> Ints:
    """Each row's target from each sample's, with −1 for none.

    Blinks are bridged, and runs too short to be a look, such as the middle of a saccade, go to
    their neighbours.
    """
    choice = np.where(seen.shut, -1, choice[seen.source])
    for shortest_ms, on_target in ((_SHORTEST_GLANCE_MS, False), (_SHORTEST_BOUT_MS, True)):
        starts, ends = segments(choice)
        brief = ((ends - starts) * seen.step_ms < shortest_ms) & (
            (choice[starts] >= 0) == on_target
        )
        kept = np.flatnonzero(~np.repeat(brief, ends - starts))
        if len(kept):
            choice = choice[kept[samples.nearest(track.frame[kept], track.frame)]]
    return choice


def _names(listed: list[Place], others: Sequence[Other]) -> list[str]:
    """A different name for each place."""
    persons = {other.person_id: other.name for other in others}
    names: list[str] = []
    for number, place in enumerate(listed, 1):
        if not place.contact:
            name = _DOWN if place.down else f"spot {number}"
        elif place.person_id is not None:
            name = persons[place.person_id]
        else:
            name = _CAMERA if place.at_camera else f"target {number}"
        variants = (f"{name} {n}" if n > 1 else name for n in count(1))
        names.append(next(variant for variant in variants if variant not in names))
    return names
