"""FSFNet's own data format: a CSV of aligned face images and their classes."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.formats.document import at
from ecs_core.formats.reader import read_rows
from ecs_core.models.fsfnet.faces import STILL
from ecs_core.models.learning.examples import Example
from ecs_core.models.settings import FOUR_CLASSES

MIN_IMAGES = 10
"""Of each class that occurs."""
_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff")
_CLASSES = {
    **{name: number for number, name in enumerate(FOUR_CLASSES)},
    **{str(number): number for number in range(len(FOUR_CLASSES))},
    **dict.fromkeys(("away", "no contact", "no eye contact"), 0),
    **dict.fromkeys(("contact", "eye contact"), 1),
}


class _Row(NamedTuple):
    image: Path
    number: int
    word: str
    """The class as it was written."""
    video: str


def class_count(path: Path) -> int:
    """Four where the list has directions, else two."""
    return 4 if _has_directions(_rows(path)) else 2


def read(path: Path) -> list[Example]:
    """Rows of image, class and, optionally, video. Without that, a folder counts as a video."""
    examples = []
    for image, number, _, video in _rows(path):
        classes = np.array([number], np.int8)
        examples.append(Example(video, STILL, classes, np.ones(1, bool), classes, path=str(image)))
    counts = np.bincount([example.classes[0] for example in examples])
    if np.count_nonzero(counts) < 2 or counts[counts > 0].min() < MIN_IMAGES:
        raise EcsError(
            path,
            f"its classes have {', '.join(map(str, counts[counts > 0]))} images",
            f"List at least two classes, with at least {MIN_IMAGES} images each.",
        )
    return examples


def _rows(path: Path) -> list[_Row]:
    found: list[_Row] = []
    named: tuple[int | None, int | None] = None, None
    for row in read_rows(path):
        column = next((i for i, c in enumerate(row.cells) if c.lower().endswith(_SUFFIXES)), None)
        if column is None and not found:
            named = row.find("class", "label"), row.find("video")
            continue  # A title or the header.
        if column is None:
            raise EcsError(at(path, row.line), "it names no image", "Mend or remove the line.")
        class_at, video_at = (column + 1, column + 2) if named[0] is None else named
        word = " ".join(row.get(class_at).casefold().replace("_", " ").split())
        number = _CLASSES.get(word.removesuffix(".0").removesuffix(",0"))
        if number is None:
            raise EcsError(
                at(path, row.line),
                f"its class is {word!r}",
                "Use none or contact; or none, left, frontal or right, which may be 0 to 3.",
            )
        image = path.parent / row.cells[column].replace("\\", "/")
        if not image.is_file():
            raise EcsError(
                at(path, row.line), f"{image} is not there", "Give paths from the list's folder."
            )
        found.append(_Row(image, number, word, row.get(video_at) or str(image.parent)))
    if not found:
        raise EcsError(path, "it lists no images", "Write a row of image and class for each.")
    if any(row.number and "contact" in row.word for row in found) and _has_directions(found):
        raise EcsError(
            path, "it has both contact and directions as classes", "Use one or the other."
        )
    return found


def _has_directions(rows: list[_Row]) -> bool:
    return any(row.number > 1 or row.word == "left" for row in rows)
