"""What each place of dwelling is: a partner, the camera, somewhere down, or just a habit."""

from dataclasses import dataclass, replace

import numpy as np

from ecs_core.labels.frames import segments
from ecs_core.targets.default.fixations import Fixations
from ecs_core.targets.default.places import Dwelling
from ecs_core.targets.default.samples import Samples
from ecs_core.tracks import Bools, Floats

_AT_CAMERA_DEG = 5.0
_ABOVE_CAMERA_DEG, _BELOW_CAMERA_DEG = 14.0, 7.0
"""Pitch is off by an amount of each person's own, so the camera is told mostly by yaw."""
_LENS_SCATTER_DEG = 2.5
"""A lens is a point. Fixations that range wider than this are on a face, a screen or a text."""
_UP_DEG = 10.0
"""No partner is this far above another."""
_DOWN_DEG = 7.0
"""A place this far under a partner is notes, hands or the floor."""
_FAR_DOWN_DEG = 22.0
"""So is one this far under the camera, even with no partner to compare it with."""
_EYES_ALONE_DEG = 12.0
"""Up to here the head need not turn, as between a camera and the interviewer next to it."""
_ABREAST_DEG = 4.0
_LEAST_HEAD_TURN = 0.15
"""People turn their head toward a partner; they avert their gaze with the eyes alone."""
_LEAST_VISITS = 3
_LEAST_SUPPORT = 20.0
"""See `Place.support`."""
_LEAST_MAIN_SHARE = 0.1
_LEAST_SINGLE_SHARE = 0.25
"""In a short clip there may be no time to return."""
_SHORTEST_VISIT_MS = 200


@dataclass(frozen=True, eq=False)
class Place:
    """A place of dwelling, and what is known about the looks at it."""

    index: int
    centre_deg: Floats
    head_deg: Floats
    from_camera_deg: Floats
    head_pitch_deg: float
    """Against the line to the camera."""
    scatter_deg: float
    """Of its fixations in yaw, beyond their noise."""
    openness: float
    share: float
    visits: int
    support: float
    """How much likelier, in nats, the fixations are with this place than without."""
    person_id: int | None
    contact: bool = False
    down: bool = False
    trust: float = 1.0
    """How likely it is that `contact` is right."""

    @property
    def under_camera(self) -> bool:
        """Whether eyes and head together point below the lens, as at a screen."""
        yaw, pitch = self.from_camera_deg
        return bool(
            abs(yaw) < 2 * _AT_CAMERA_DEG and pitch + self.head_pitch_deg / 2 > _BELOW_CAMERA_DEG
        )

    @property
    def at_camera(self) -> bool:
        yaw, pitch = self.from_camera_deg
        near = abs(yaw) < _AT_CAMERA_DEG and pitch > -_ABOVE_CAMERA_DEG and not self.under_camera
        return bool(near and self.scatter_deg < _LENS_SCATTER_DEG)

    @property
    def recurs(self) -> bool:
        """Whether the gaze comes back to it more often than chance would have it."""
        return self.visits >= _LEAST_VISITS and self.support >= _LEAST_SUPPORT


def describe(samples: Samples, fixations: Fixations, dwelling: Dwelling) -> list[Place]:
    """The places that hold any gaze, before any is taken for a target."""
    found = []
    level, variance = fixations.levels(dwelling.model.gaze_deg)
    for index, fitted in enumerate(dwelling.model.centres_deg):
        probability = dwelling.probability[:, index]
        weights = fixations.spread_over(probability)
        starts, ends = segments(weights > 0.5)
        visits = (weights[starts] > 0.5) & ((ends - starts) * samples.step_ms >= _SHORTEST_VISIT_MS)
        if visits.any():
            centre, head, camera = (
                np.average(angles, axis=0, weights=weights)
                for angles in (samples.gaze_deg, samples.head_deg, samples.camera_deg)
            )
            excess = (level[:, 0] - fitted[0]) ** 2 - variance[:, 0]
            scatter = np.average(excess, weights=probability * fixations.lengths)
            gains = -np.log(np.maximum(1 - probability, 0.02)) - probability
            found.append(
                Place(
                    index=index,
                    centre_deg=centre,
                    head_deg=head,
                    from_camera_deg=centre - camera,
                    head_pitch_deg=float(head[1] - camera[1]),
                    scatter_deg=float(np.sqrt(max(scatter, 0))),
                    openness=float(np.average(samples.openness, weights=weights)),
                    share=float(weights.mean()),
                    visits=int(visits.sum()),
                    support=float(gains.sum()),
                    person_id=_person_met(samples, weights > 0.5),
                )
            )
    return found


def decide(places: list[Place]) -> list[Place]:
    """Say which places count as contact. The main target, if there is one, comes first."""
    decided: list[Place] = []
    for place in sorted(places, key=_standing, reverse=True):
        partners = [other for other in decided if other.contact]
        if any(place.person_id == other.person_id for other in partners):
            place = replace(place, person_id=None)
        decided.append(_beside(place, partners) if partners else _alone(place))
    decided.sort(key=lambda place: not place.contact)
    if not any(place.contact for place in decided):
        return decided
    # A place that nearly became the main target leaves both in doubt.
    main, *rest = decided
    rivalry = [0 if place.contact else min(_standing(place) / _standing(main), 1) for place in rest]
    return [
        replace(place, trust=min(place.trust, 1 - 0.45 * closeness**3))
        for place, closeness in zip(decided, [max(rivalry, default=0), *rivalry], strict=True)
    ]


def _person_met(samples: Samples, looks: Bools) -> int | None:
    """Whose face most of these samples' gaze meets."""
    misses: dict[int | None, float] = {None: 1.0}
    misses |= {id_: float(np.median(samples.miss(id_)[looks])) for id_ in samples.others_deg}
    return min(misses, key=misses.__getitem__)


def _standing(place: Place) -> float:
    """The claim to be the main target: dwell, return, eye level, and someone there to look at."""
    below = place.from_camera_deg[1]
    level = np.exp(-0.5 * (below / (9 if below > 0 else 14)) ** 2) * place.openness**2
    someone = 1.5 if place.at_camera or place.person_id is not None else 1
    return float(place.share**0.5 * min(place.visits, 3) ** 0.25 * level * someone)


def _alone(place: Place) -> Place:
    """Judge a place when no target is known yet."""
    if place.person_id is not None:
        return replace(place, contact=True)
    if place.from_camera_deg[1] > _FAR_DOWN_DEG:
        return replace(place, down=True, trust=0.8)
    known = place.at_camera or place.recurs
    contact = place.share >= (_LEAST_MAIN_SHARE if known else _LEAST_SINGLE_SHARE)
    # A screen may or may not show a partner.
    sure = contact and (known or place.share > 0.5) and not place.under_camera
    return replace(place, contact=contact, trust=1 if sure else 0.6)


def _beside(place: Place, partners: list[Place]) -> Place:
    """Judge a place against the targets that are known."""
    if place.person_id is not None:
        return replace(place, contact=True, trust=0.9)
    closest = min(partners, key=lambda other: abs(other.centre_deg[0] - place.centre_deg[0]))
    across, below = place.centre_deg - closest.centre_deg
    if abs(across) < _EYES_ALONE_DEG:
        contact = place.recurs and abs(below) < _ABREAST_DEG
        return replace(
            place, contact=contact, down=below > _DOWN_DEG, trust=0.7 if contact else 0.9
        )
    if not -_UP_DEG < below < _DOWN_DEG:
        return replace(place, down=below > 0, trust=0.9)
    turned = (place.head_deg[0] - closest.head_deg[0]) / across >= _LEAST_HEAD_TURN
    contact = (place.recurs and turned) or (place.at_camera and (place.recurs or place.share > 0.2))
    return replace(place, contact=contact, trust=0.7 if turned and not contact else 0.85)
