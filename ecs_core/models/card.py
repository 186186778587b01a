"""A model's file: its weights as safetensors, with a card that says what they are."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from numpy.typing import NDArray
from pydantic import Field, TypeAdapter, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.models.fsfnet.insight import Insight
from ecs_core.models.learning.scoring import Score, Seen
from ecs_core.models.settings import TITLES, Kind, Settings, resolve

Weights = dict[str, NDArray[Any]]
_KEY = "ecs_studio_card"


class Point(NamedTuple):
    """One epoch on the training curves."""

    round: int
    epoch: int
    loss: float
    accuracy: float | None
    """Percent, on a sample of the held-out videos; `None` where there are none."""


class Trained(NamedTuple):
    """What training gives."""

    weights: Weights
    scores: list[Score]
    curve: list[Point]
    insight: Insight | None = None


@dataclass(frozen=True)
class Card:
    """All that is known of a model. It holds no image and no name of a video or a coder."""

    name: str
    kind: Kind
    settings: dict[str, Any]
    features: str
    """`landmarks`, `faces`, or the gaze network that made them."""
    fps: Annotated[float, Field(ge=1, le=240)]
    seen: dict[str, Seen] | None
    """By content digest, the videos trained on. `None` where that is unknown."""
    scores: list[Score] = field(default_factory=list)
    curve: list[Point] = field(default_factory=list)
    made_at: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}")
    versions: dict[str, str] = field(
        default_factory=lambda: {name: version(name) for name in ("ecs-studio", "torch")}
    )
    checksum: str = ""
    """SHA-256 of the weights; `write` fills it in."""
    held_out: list[str] = field(default_factory=list)
    """The digests of the videos that were kept from training to score it on."""

    @property
    def description(self) -> str:
        reads = "the eyes" if self.settings.get("view") == "eyes" else self.features
        return f"{TITLES[self.kind]} on {reads}, made {self.made_at} UTC"

    def resolved(self) -> Settings:
        return resolve(self.kind, "quick", self.settings)


_CARD = TypeAdapter(Card)


def write(path: Path, card: Card, weights: Weights) -> Card:
    card = replace(card, checksum=_checksum(weights), settings=asdict(card.resolved()))
    with atomic(path) as partial:
        partial.write_bytes(save(weights, {_KEY: _CARD.dump_json(card).decode()}))
    return card


def is_ours(path: Path) -> bool:
    """Whether a file has a card, as against a checkpoint of someone else's."""
    if path.suffix.lower() != ".safetensors":
        return False
    with _opened(path) as file:
        return _KEY in (file.metadata() or {})


def read_card(path: Path) -> Card:
    """Read the header alone."""
    with _opened(path) as file:
        return _CARD.validate_json((file.metadata() or {}).get(_KEY, ""))


def read(path: Path) -> tuple[Card, Weights]:
    card = read_card(path)
    with _opened(path) as file:
        weights = file.get_tensors()
    if _checksum(weights) != card.checksum:
        raise EcsError(path, "its weights are damaged", "Copy it again, or train it again.")
    return card, weights


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    path.stat()
    try:
        with safe_open(path, "np") as file:
            yield file
    except (SafetensorError, ValidationError, TypeError):
        raise EcsError(
            path,
            "it is damaged, or is no model of this version of ECS Studio",
            "Copy it again, or train it again.",
        ) from None


def _checksum(weights: Weights) -> str:
    digest = hashlib.sha256()
    for name in sorted(weights):
        digest.update(name.encode() + weights[name].tobytes())
    return digest.hexdigest()
