"""The training loop of both networks: seeded step by step, so it resumes to the same result."""

import io
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from ecs_core.errors import CancelledError, EcsError
from ecs_core.files import atomic
from ecs_core.models.card import Point
from ecs_core.models.learning import unfinished
from ecs_core.perception.device import mixed_precision, shrinking
from ecs_core.progress import Progress

Batch = TypeVar("Batch")
SAVE_EVERY_S = 15.0


class Journal:
    """Where a training stands, kept in a folder: at worst `SAVE_EVERY_S` of work is lost."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / unfinished.CHECKPOINT
        self._saved_at = time.monotonic()
        self.state: dict[str, Any] = {"round": 1, "step": 0, "loss": 0.0, "curve": [], "parts": {}}
        if self._path.exists():
            self.state = torch.load(self._path, map_location="cpu", weights_only=True)

    @property
    def curve(self) -> list[Point]:
        return [Point(*row) for row in self.state["curve"]]

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved_at >= SAVE_EVERY_S

    def note(self, point: Point) -> None:
        self.state["curve"].append(tuple(point))
        unfinished.write_curve(self._path.parent, self.curve)

    def save(self, **changes: Any) -> None:
        self.state |= changes
        # Through memory, so that a full disk is reported as such and not as torch's own error.
        buffer = io.BytesIO()
        torch.save(self.state, buffer)
        with atomic(self._path) as partial:
            partial.write_bytes(buffer.getbuffer())
        self._saved_at = time.monotonic()


@dataclass(frozen=True)
class Course(Generic[Batch]):
    """One round of training."""

    parts: dict[str, Any]
    """Everything with a `state_dict` that a step changes."""
    epochs: int
    steps: int
    """In each epoch."""
    batches: Callable[[np.random.Generator, int], Iterator[Batch]]
    """An epoch's batches, drawn from the generator, from a given step on."""
    learn: Callable[[Batch, int], Tensor]
    """Take a step in the given epoch and return its loss."""
    check: Callable[[], float | None]
    """The accuracy on held-out videos."""


def run(course: Course[Batch], journal: Journal, seed: int, progress: Progress) -> None:
    """Train from where the journal stands to the end of its round."""
    state, total = journal.state, course.epochs * course.steps
    for name, saved in state["parts"].items():
        # A checkpoint from another kind of device has no state for the gradient scaler.
        if saved:
            course.parts[name].load_state_dict(saved)
    losses: Tensor | float = state["loss"]

    def save() -> None:
        parts = {name: part.state_dict() for name, part in course.parts.items()}
        journal.save(parts=parts, loss=float(losses))

    while state["step"] < total:
        epoch, first = divmod(state["step"], course.steps)
        for batch in course.batches(np.random.default_rng([seed, state["round"], epoch]), first):
            try:
                progress(state["step"] / total, f"epoch {epoch + 1} of {course.epochs}")
            except (CancelledError, KeyboardInterrupt):
                save()
                raise
            if journal.due:
                save()
            reseed(seed, state["round"], state["step"] + 1)
            losses = losses + course.learn(batch, epoch)
            state["step"] += 1
        if not math.isfinite(mean := float(losses) / course.steps):
            raise EcsError("training", "the loss is not finite", "Lower the learning rate.")
        journal.note(Point(state["round"], epoch + 1, mean, course.check()))
        losses = 0.0
    save()


def reseed(*keys: int) -> None:
    torch.manual_seed(int(np.random.SeedSequence(keys).generate_state(1)[0]))


class Gradients:
    """Backward passes in mixed precision, in as many pieces as the device's memory needs."""

    def __init__(self, optimizer: torch.optim.Optimizer, device: torch.device) -> None:
        self.optimizer, self._device = optimizer, device
        float16 = device.type == "cuda" and mixed_precision(device).fast_dtype == torch.float16
        self.scaler = torch.amp.GradScaler(enabled=float16)
        self.piece = 2**20
        """How many of a batch's items go through at once; halved on running out of memory."""

    def compute(self, summed_loss: Callable[[slice], Tensor], count: int) -> Tensor:
        """Leave the gradients of the mean loss over `count` items, and return that loss."""

        def attempt(piece: int) -> Tensor:
            self.optimizer.zero_grad()
            total = torch.zeros((), device=self._device)
            for start in range(0, count, piece):
                with mixed_precision(self._device):
                    loss = summed_loss(slice(start, start + piece)) / count
                self.scaler.scale(loss).backward()
                total += loss.detach()
            return total

        tried = min(self.piece, count)
        loss, fitted = shrinking(attempt, tried)
        if fitted < tried:
            self.piece = fitted
        return loss

    def step(self) -> None:
        self.scaler.step(self.optimizer)
        self.scaler.update()
