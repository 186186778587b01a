"""Turning one annotation format into another, with no workspace."""

from dataclasses import replace
from pathlib import Path

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.formats import Document, ReadOptions


def convert(
    source: PathLike,
    target: PathLike,
    options: ReadOptions = ReadOptions(),
    *,
    fps: float | None = None,
    overwrite: bool = False,
) -> Document:
    """Write every tier, value and time of `source` in the format of `target`'s extension.

    Return the document as read; its `notes` name what the file left open.
    """
    document = formats.read(source, options, fps=fps)
    if Path(target).exists() and Path(target).samefile(source):
        raise EcsError(target, "it is the file being converted", "Choose another name.")
    formats.write(document, target, overwrite=overwrite)
    if any(tier.contact for tier in document.tiers) and Path(target).suffix.lower() != ".csv":
        note = "Its column 'contact' is left out, as only a CSV can hold it."
        return replace(document, notes=(*document.notes, note))
    return document
