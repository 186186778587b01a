"""Reading the files of an import, going on past those that cannot be read."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ecs_core.errors import EcsError, explain
from ecs_core.files import PathLike
from ecs_core.formats import SUFFIXES, Document, NotAnnotationsError, ReadOptions, reader
from ecs_core.progress import Progress, silent


class File(NamedTuple):
    document: Document
    eaf: str | None
    """The text of an ELAN file, for exporting into a copy of it."""
    identity: str
    """The same for two versions of one file: its full path. Uploads may share a name by chance,
    so theirs has a digest of the content."""


@dataclass(frozen=True)
class Files:
    read: tuple[File, ...] = ()
    skipped: tuple[EcsError, ...] = ()
    """Files in a folder that are no annotations."""
    failures: tuple[EcsError, ...] = ()

    def at_fault(self, failures: Iterable[EcsError]) -> "Files":
        """Of those read, only the ones that an import's failures are about."""
        paths = {re.sub(r", line \d+$", "", failure.subject) for failure in failures}
        return replace(self, read=tuple(f for f in self.read if str(f.document.path) in paths))


def read_files(
    paths: Iterable[PathLike] | PathLike, options: ReadOptions, progress: Progress = silent
) -> Files:
    """Files, and those under folders."""
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    given = [Path(path).expanduser() for path in several]
    found, named = reader.find(given), set(given)
    read = []
    skipped: list[EcsError] = []
    failures: list[EcsError] = []
    for index, path in enumerate(found):
        progress(index / len(found), f"Reading {path.name}")
        try:
            read.append(_file(path, reader.load(path), options, str(path.resolve())))
        except (EcsError, OSError) as error:
            bystander = isinstance(error, NotAnnotationsError) and path not in named
            (skipped if bystander and path.suffix != ".eaf" else failures).append(explain(error))
    if not read and not failures:
        raise EcsError(
            ", ".join(map(str, given)) or "import",
            "no annotation file is there",
            f"Give files, or a folder with files that end in {', '.join(SUFFIXES)}.",
        )
    return Files(tuple(read), tuple(skipped), tuple(failures))


def read_uploads(uploads: Iterable[tuple[str, bytes]], options: ReadOptions) -> Files:
    """From each file's name and content."""
    read, failures = [], []
    for name, data in uploads:
        path = Path(Path(name).name)
        identity = f"upload {sha256(data).hexdigest()[:12]}/{path}"
        try:
            read.append(_file(path, reader.decode(path, data), options, identity))
        except EcsError as error:
            failures.append(error)
    return Files(tuple(read), (), tuple(failures))


def _file(path: Path, text: str, options: ReadOptions, identity: str) -> File:
    return File(reader.parse(path, text, options), text if reader.is_xml(text) else None, identity)
