"""Which prediction file belongs to which reference file."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ecs_core import formats
from ecs_core.errors import EcsError


class Match(NamedTuple):
    """The files for one video. A side has several where they differ only in their extension."""

    references: list[Path]
    predictions: list[Path]

    @property
    def name(self) -> str:
        """In lower case, without the extension."""
        return _name(self.references[0])


def match_files(reference: Path, prediction: Path) -> list[Match]:
    """Two files match each other. In folders, the name decides, in any letter case.

    `P01/cam1` finds `P01/cam1` or, as an export names it, `P01_cam1`; else any `cam1`, unless
    the references have that name in several folders.
    """
    for path in (reference, prediction):
        if not path.exists():
            remedy = "Check the path. To name a coder and a run, give the workspace with -w."
            raise EcsError(path, "no such file or folder", remedy)
    if reference.is_dir() != prediction.is_dir():
        subject = f"{reference} and {prediction}"
        raise EcsError(subject, "only one is a folder", "Give two files or two folders.")
    if not reference.is_dir():
        return [Match([reference], [prediction])]
    truths, guesses = _group(reference, _place), _group(prediction, _place)
    truths_named, guesses_named = _group(reference, _name), _group(prediction, _name)
    matches = []
    for place, paths in truths.items():
        name = _name(paths[0])
        anywhere = guesses_named.get(name, []) if truths_named[name] == paths else []
        matches.append(Match(paths, guesses.get(place, anywhere)))
    return matches


def _group(folder: Path, key: Callable[[Path], str]) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in formats.find([folder]):
        found[key(path.relative_to(folder))].append(path)
    return dict(found)


def _place(path: Path) -> str:
    return "_".join(path.with_suffix("").parts).casefold()


def _name(path: Path) -> str:
    return path.stem.casefold()
