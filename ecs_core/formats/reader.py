"""Reading any annotation file. The content decides the format, not the extension."""

import re
from collections.abc import Iterable
from pathlib import Path

from charset_normalizer import from_bytes

from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.formats import limits, textgrid
from ecs_core.formats.document import Document, NotAnnotationsError, ReadOptions, check
from ecs_core.formats.media import linked_path
from ecs_core.formats.tables import reader as tables
from ecs_core.formats.tables import rows
from ecs_core.formats.tables.rows import Row

SUFFIXES = (".eaf", ".txt", ".tsv", ".csv", ".textgrid")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def find(paths: Iterable[PathLike]) -> list[Path]:
    """The files given, and those in the folders given whose extension is one of `SUFFIXES`."""
    found = []
    for path in (Path(path).expanduser() for path in paths):
        inside = (
            file
            for file in path.rglob("*")
            if file.suffix.lower() in SUFFIXES
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and file.is_file()
        )
        found += sorted(inside) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def read(
    path: PathLike, options: ReadOptions = ReadOptions(), *, fps: float | None = None
) -> Document:
    """The file's tiers with its own times. A table that counts in frames needs `fps`."""
    document = parse(Path(path), load(Path(path)), options)
    if not document.in_frames:
        return document
    if not fps or not 1 <= fps <= 1000:
        raise EcsError(path, "it counts in frames", "Give the video's frame rate with --fps.")
    from ecs_core.formats import frame_times

    return frame_times.timed(document, frame_times.regular(document, fps))


def read_rows(path: Path) -> list[Row]:
    """The cells of any delimited text."""
    return rows.split(path, load(path))[0]


def load(path: Path) -> str:
    """The file's text, with `\\n` line ends."""
    if path.exists() and not path.is_file():
        raise EcsError(path, "it is not a file", "Give an annotation file.")
    limits.MEGABYTES.check(path, path.stat().st_size / 1e6)
    return decode(path, path.read_bytes())


def decode(path: Path, data: bytes) -> str:
    limits.MEGABYTES.check(path, len(data) / 1e6)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise NotAnnotationsError(path, "it is a workbook or an archive; save the sheet as CSV")
    # With no chunk to judge by, the first that decodes wins. Judged, some UTF-8 passes for Latin-1.
    found = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise NotAnnotationsError(path, "it is not text in UTF-8, UTF-16 or Latin-1")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_xml(text: str) -> bool:
    return bool(re.match(r"\s*<(\?xml|!|ANNOTATION_DOCUMENT)", text[:2000], re.IGNORECASE))


def parse(path: Path, text: str, options: ReadOptions = ReadOptions()) -> Document:
    """As `read`, but a table that counts in frames is left `in_frames`."""
    if is_xml(text):
        from ecs_core.formats.eaf import reader as eaf

        document = eaf.parse(path, text)
    elif praat := re.search(r'(?im)^\s*file type ?= ?"ooTextFile', text[:300]):
        document = textgrid.parse(
            path, re.sub(".", "", text[: praat.start()]) + text[praat.start() :]
        )
    else:
        document = tables.parse(path, text, options)
    return check(_chosen(document, options.recording) if options.recording else document)


def _chosen(document: Document, wanted: str) -> Document:
    parts = document.recordings()
    for name, part in parts.items():
        if wanted in (name, linked_path(name).name, linked_path(name).stem):
            return part
    names = ", ".join(list(parts)[:20]) or "only one, with no name"
    raise EcsError(document.path, f"it has no recording {wanted!r}", f"It holds {names}.")
