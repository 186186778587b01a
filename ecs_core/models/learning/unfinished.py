"""The folder of a training that is under way or was stopped, as far as it needs no torch."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ecs_core.files import atomic
from ecs_core.models.card import Point

_REQUEST, CHECKPOINT, _CURVE = "request.json", "checkpoint.pt", "curve.json"


def write_request(folder: Path, asked: dict[str, Any]) -> None:
    """Write it after the training's data: it marks them as whole."""
    with atomic(folder / _REQUEST) as partial:
        partial.write_text(json.dumps(asked))


def read_request(folder: Path) -> dict[str, Any] | None:
    """The arguments that take the training up."""
    return _read(folder / _REQUEST)


def write_curve(folder: Path, curve: Sequence[Point]) -> None:
    with atomic(folder / _CURVE) as partial:
        partial.write_text(json.dumps(curve))


def read_curve(folder: Path) -> list[Point]:
    return [Point(*row) for row in _read(folder / _CURVE) or []]


def has_checkpoint(folder: Path) -> bool:
    return (folder / CHECKPOINT).exists()


def clear(folder: Path) -> None:
    """The request goes first, so that what a crash leaves of the rest is never resumed."""
    (folder / _REQUEST).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_text())
    except FileNotFoundError:
        return None
