"""How figures and states are put to people, alike in the app, the terminal and the report."""

from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN, State
from ecs_core.labels.colours import colour
from ecs_core.metrics import Scores

STATE_COLOURS = {
    State.CONTACT: ("Contact", colour(CONTACT)),
    State.AWAY: ("No contact", colour("")),
    State.UNCERTAIN: ("Uncertain", colour(UNCERTAIN)),
    State.NOT_VISIBLE: ("Not visible", colour(NOT_VISIBLE)),
}
FIGURES = {
    "kappa": ("Frame kappa", 2),
    "accuracy": ("Accuracy", 1),
    "balanced_accuracy": ("Balanced", 1),
    "edit": ("Edit", 1),
    "f1_10": ("F1@10", 1),
    "f1_25": ("F1@25", 1),
    "f1_50": ("F1@50", 1),
    "precision": ("Precision", 1),
    "recall": ("Recall", 1),
    "boundary_ms": ("Boundary, ms", 0),
}
"""The heading and the number of decimals for fields of `Scores`."""


def number(value: float | None, digits: int = 1, unit: str = "") -> str:
    return "undefined" if value is None else f"{round(value, digits) + 0:.{digits}f}{unit}"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def baseline_title(name: str) -> str:
    return f"Baseline: {name}"


def score_table(runs: dict[str, Scores], baseline_name: str, baseline: Scores) -> str:
    """For a terminal: a column for each run and the baseline, and under it their `coverage`."""
    columns = [["", *(heading for heading, _ in FIGURES.values())]] + [
        [title, *(number(getattr(own, name), digits) for name, (_, digits) in FIGURES.items())]
        for title, own in {**runs, f"baseline: {baseline_name}": baseline}.items()
    ]
    widths = [max(map(len, column)) for column in columns]
    lines = (
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in zip(*columns, strict=True)
    )
    return "\n".join([*lines, coverage(baseline, runs)])


def coverage(baseline: Scores, runs: dict[str, Scores]) -> str:
    """What was scored, and what was left out or could not be judged."""
    sentences = [
        f"Scored on {counted(baseline.frames, 'reviewed frame')},"
        f" {baseline.reference_contact:.0f}% of them contact."
        if baseline.frames
        else "No reviewed frame is clear enough to score."
    ]
    if baseline.reference_unclear:
        share = baseline.reference_unclear
        sentences.append(f"Left out as uncertain or not visible: {share:.1f}% of the reference.")
    unclear = [
        f"{scores.prediction_unclear:.1f}% for {name}"
        for name, scores in runs.items()
        if scores.prediction_unclear
    ]
    if unclear:
        sentences.append(f"Not judged, and so counted as no contact: {', '.join(unclear)}.")
    return " ".join(sentences)
