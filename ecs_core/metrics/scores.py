"""Counts that add up across sequences, and the scores that come from dividing them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.float64]

OVERLAPS = (10, 25, 50)
"""The k of F1@k, in percent."""

COLUMNS = (
    "both_contact",
    "reference_only",
    "prediction_only",
    "both_away",
    "reference_unclear",
    "prediction_unclear",
    "sequences",
    "edit_sum",
    "segments",
    *(f"hits_{k}" for k in OVERLAPS),
    "boundaries",
    "boundary_sum_ms",
)


@dataclass(frozen=True)
class Scores:
    """In percent, except `kappa`, `boundary_ms` and `frames`. `None` is undefined."""

    accuracy: float | None
    balanced_accuracy: float | None
    """The mean of the recalls of contact and of no contact; it needs both in the reference."""
    kappa: float | None
    """Cohen's, per frame."""
    edit: float | None
    f1_10: float | None
    f1_25: float | None
    f1_50: float | None
    precision: float | None
    """Of contact, per frame; so is `recall`."""
    recall: float | None
    boundary_ms: float | None
    """The mean error of the starts and ends of the contact bouts that match at 50%, leaving out
    those that a split or a merge makes."""
    reference_contact: float | None
    reference_unclear: float | None
    """The share of the reference that is `uncertain` or `not_visible`."""
    prediction_unclear: float | None
    """The share of the scored frames that the prediction calls so; they count as no contact."""
    frames: int
    """How many were scored."""

    def to_json(self) -> dict[str, Any]:
        return {json_name(name): value for name, value in vars(self).items()}


@dataclass(frozen=True, eq=False)
class Counts:
    """A row of `COLUMNS` for each sequence. `+` appends rows."""

    table: Numbers

    @classmethod
    def empty(cls) -> "Counts":
        return cls(np.zeros((0, len(COLUMNS))))

    def __len__(self) -> int:
        return len(self.table)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(np.concatenate([self.table, other.table]))

    def __getitem__(self, rows: Any) -> "Counts":
        return Counts(np.atleast_2d(self.table[rows]))

    def grouped(self, group: ArrayLike, groups: int) -> "Counts":
        """One row for each group number; `group` gives each sequence's."""
        table = np.zeros((groups, len(COLUMNS)))
        np.add.at(table, np.asarray(group, np.intp), self.table)
        return Counts(table)

    def scores(self) -> Scores:
        """Frames and F1 counts are pooled; the edit score is averaged over sequences."""
        values = figures(self.table.sum(axis=0))
        frames = int(values.pop("frames"))
        return Scores(frames=frames, **{name: defined(value) for name, value in values.items()})


def json_name(figure: str) -> str:
    """F1 is spelled as in the papers: `f1@10`."""
    return figure.replace("f1_", "f1@")


def figures(table: Numbers) -> dict[str, Numbers]:
    """The fields of `Scores` for each row of a (..., columns) table; NaN where undefined."""
    n = dict(zip(COLUMNS, np.moveaxis(table, -1, 0), strict=True))
    contact = n["both_contact"] + n["reference_only"]
    away = n["both_away"] + n["prediction_only"]
    predicted = n["both_contact"] + n["prediction_only"]
    frames = contact + away
    wrong = n["reference_only"] + n["prediction_only"]
    with np.errstate(divide="ignore", invalid="ignore"):
        wrong_by_chance = (contact * (frames - predicted) + away * predicted) / frames
        return {
            "accuracy": 100 * (frames - wrong) / frames,
            "balanced_accuracy": 50 * (n["both_contact"] / contact + n["both_away"] / away),
            "kappa": 1 - wrong / wrong_by_chance,
            "edit": n["edit_sum"] / n["sequences"],
            **{f"f1_{k}": 200 * n[f"hits_{k}"] / n["segments"] for k in OVERLAPS},
            "precision": 100 * n["both_contact"] / predicted,
            "recall": 100 * n["both_contact"] / contact,
            "boundary_ms": n["boundary_sum_ms"] / n["boundaries"],
            "reference_contact": 100 * contact / frames,
            "reference_unclear": 100 * n["reference_unclear"] / (frames + n["reference_unclear"]),
            "prediction_unclear": 100 * n["prediction_unclear"] / frames,
            "frames": frames,
        }


def defined(value: Any) -> float | None:
    """`None` in place of NaN."""
    return float(value) if np.isfinite(value) else None
