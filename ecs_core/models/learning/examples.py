"""Training data: stretches of frames with their classes, split by video."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.tracks import Bools, Floats, Ints

NO_LOSS = -1
"""The class of `uncertain` and `not_visible` frames. Class 0 is looking away."""
MIN_CLASS_S = 3
HELD_OUT_SHARE, _VARIED_SHARE = 0.2, 0.02


@dataclass(frozen=True, eq=False)
class Example:
    """n consecutive frames of one person, or one still image."""

    video: str
    """The video's content digest. All examples of one video land on the same side of the split."""
    features: Floats
    """(n, d) what the model reads; for faces, where to find them (see `faces`)."""
    classes: Ints
    """(n,) a coder's where they reviewed, else the teacher's."""
    reviewed: Bools
    """(n,) where `classes` is a human's."""
    teacher: Ints
    """(n,) the teacher's, everywhere."""
    person: int = 0
    path: str = ""
    """The face video or the image."""
    held_out: bool = False

    @property
    def coded(self) -> bool:
        """Whether any frame that carries a loss has a human's class."""
        return bool((self.reviewed & (self.classes >= 0)).any())


def excerpts(examples: Sequence[Example], frames: int, longest: int) -> list[Example]:
    """About `frames` frames, as evenly spread pieces; all the examples if they have no more."""
    if sum(len(example.classes) for example in examples) <= frames:
        return list(examples)
    found = pieces(examples, longest)
    wanted = ceil(frames / np.mean([len(piece.classes) for piece in found]))
    return [found[index] for index in spread(np.arange(len(found)), wanted)]


def pieces(examples: Iterable[Example], longest: int) -> list[Example]:
    """Cut examples up, and drop the pieces in which no frame carries a loss."""
    columns = ("features", "classes", "reviewed", "teacher")
    return [
        replace(example, **{name: getattr(example, name)[at : at + longest] for name in columns})
        for example in examples
        for at in range(0, len(example.classes), longest)
        if (example.classes[at : at + longest] >= 0).any()
    ]


def spread(rows: Ints, count: int) -> Ints:
    """At most `count` rows, evenly spaced."""
    count = min(count, len(rows))
    return rows[((np.arange(count) + 0.5) * len(rows) / max(count, 1)).astype(int)]


def fifth(examples: Sequence[Example], seed: int, first: Container[str] = ()) -> list[str]:
    """A fifth of the videos to hold out, from the `first` ones as far as they go.

    None is taken whose loss takes 40% of a class from training.
    """
    counts = _counts_by_video(examples)
    total = sum(counts.values())
    left, held_out = total, list[str]()
    shuffled = np.random.default_rng(seed).permutation(sorted(counts)).tolist()
    for video in sorted(shuffled, key=lambda video: video not in first):
        wanted = len(held_out) < int(HELD_OUT_SHARE * len(counts))
        if wanted and np.all(left - counts[video] >= 0.6 * total):
            left = left - counts[video]
            held_out.append(video)
    return held_out


def varied(examples: Sequence[Example]) -> set[str]:
    """The videos with enough of both contact and looking away for a score to tell models apart."""
    return {
        video
        for video, counts in _counts_by_video(examples).items()
        if _VARIED_SHARE <= counts[0] / max(counts.sum(), 1) <= 1 - _VARIED_SHARE
    }


def holding_out(examples: Iterable[Example], videos: Container[str]) -> list[Example]:
    return [replace(example, held_out=example.video in videos) for example in examples]


def _counts_by_video(examples: Sequence[Example]) -> dict[str, Ints]:
    counts: defaultdict[str, Ints] = defaultdict(lambda: np.zeros(4, int))
    for example in examples:
        counts[example.video] += class_counts([example], 4)
    return counts


def class_counts(examples: Iterable[Example], classes: int) -> Ints:
    """(classes,) frames that carry a loss."""
    counts = np.zeros(classes, int)
    for example in examples:
        counts += np.bincount(example.classes[example.classes >= 0], minlength=classes)
    return counts


def require_enough(examples: Sequence[Example], fps: float) -> None:
    """Raise `EcsError`, saying how much is missing, unless there is some of both behaviours."""
    counts = class_counts(examples, 4) / fps
    for what, seconds in ("contact", counts[1:].sum()), ("looking away", counts[0]):
        if seconds < MIN_CLASS_S:
            raise EcsError(
                "training data",
                f"it has {seconds:.1f} s of {what}, and a model needs at least {MIN_CLASS_S} s",
                f"Analyse videos with {ceil(MIN_CLASS_S - seconds)} s more of it; for a model that"
                " carries over to new people, five videos and some minutes in all.",
            )


def store(examples: Iterable[Example], folder: Path) -> None:
    """Freeze the data, so that training resumes on it and need not hold it in memory."""
    index, labels = [], [np.zeros((3, 0), np.int8)]
    with atomic(folder / "features.bin") as partial, partial.open("wb") as file:
        for one in examples:
            file.write(np.ascontiguousarray(one.features).data)
            labels.append(np.array([one.classes, one.reviewed, one.teacher], np.int8))
            layout = [one.features.dtype.str, *one.features.shape]
            index.append([one.video, one.person, one.path, *layout])
    with atomic(folder / "labels.npy") as partial:
        np.save(partial, np.concatenate(labels, axis=1))
    with atomic(folder / "examples.json") as partial:
        partial.write_text(json.dumps(index))


def restore(folder: Path) -> list[Example]:
    """What `store` wrote, with the features left on disk."""
    index = json.loads((folder / "examples.json").read_text())
    if not index:
        return []
    *_, dtype, _, width = index[0]
    features = np.asarray(np.memmap(folder / "features.bin", dtype, "r")).reshape(-1, width)
    labels, examples, start = np.load(folder / "labels.npy"), [], 0
    for video, person, path, _, length, _ in index:
        rows = slice(start, start := start + length)
        classes, reviewed, teacher = labels[:, rows]
        examples.append(
            Example(video, features[rows], classes, reviewed > 0, teacher, person, path)
        )
    return examples
