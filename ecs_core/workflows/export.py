"""Writing a workspace's labels as annotation files, one for each video."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ecs_core import formats
from ecs_core.errors import EcsError, explain
from ecs_core.formats import Document, ReadOptions, Tier, writer
from ecs_core.formats.eaf.writer import render_into
from ecs_core.formats.reader import PathLike
from ecs_core.progress import Progress, silent
from ecs_core.workflows import sources
from ecs_core.workflows.imports.files import Files, read_files
from ecs_core.workflows.imports.matching import VideoIndex, origin_ms, without_extension
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, imports, persons, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.imports import Original
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video


class Written(NamedTuple):
    path: Path
    holds: str
    """Whose labels it has for each person, and how much of them was reviewed."""


@dataclass(frozen=True)
class Exported:
    files: tuple[Written, ...]
    notes: tuple[str, ...]
    failures: tuple[EcsError, ...]


def export(
    workspace: WorkspaceLike,
    out: PathLike,
    format: str = "csv",
    *,
    run: str | None = None,
    coder: str | None = None,
    into: Files | Sequence[PathLike] | PathLike = (),
    into_imported: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write a run's labels, a coder's, or the best there are, as csv, eaf, txt or textgrid.

    With `into`, ELAN files or folders of them, each video's file is a copy of the one that
    matches it, with our tiers added. `into_imported` takes the ELAN files that were imported.
    """
    opened, folder = Workspace.of(workspace), Path(out).expanduser()
    extension = writer.EXTENSIONS.get(format.lower())
    if not extension:
        raise EcsError(format, "it is no format", f"Choose from {', '.join(writer.EXTENSIONS)}.")
    if (into or into_imported) and extension != ".eaf":
        raise EcsError(format, "tiers can be added to ELAN files only", "Pass --format eaf.")
    if folder.is_file():
        raise EcsError(folder, "it is a file", "Give --out a folder, for a file for each video.")
    chosen = sources.choose_all(opened, run=run, coder=coder)
    if not chosen:
        raise EcsError(opened.root, "it has no labels yet", "Analyse a video or import a file.")
    by_video = defaultdict(list)
    for person in persons.every(opened):
        if person.id in chosen:
            by_video[person.video_id].append((person, chosen[person.id]))
    every, names = {video.id: video for video in videos.every(opened)}, videos.display_names(opened)
    stems = file_stems(names)
    originals, failures = _originals(every.values(), into) if into else ({}, [])
    written = []
    notes: list[str] = []
    for index, (video_id, labelled) in enumerate(by_video.items()):
        video, path = every[video_id], folder / f"{stems[video_id]}{extension}"
        progress(index / len(by_video), f"Writing {path.name}")
        original = originals.get(video_id)
        original = original or (imports.original(opened, video_id) if into_imported else None)
        if into and not original and not into_imported:
            continue
        media = (formats.link(video.path, folder),) if video.path else ()
        document = Document(path, _tiers(opened, video, names[video_id], labelled), media)
        holds = [f"{who.name}: {source.describe(video.duration_ms)}" for who, source in labelled]
        try:
            text = _into(document, original, notes) if original else writer.render(document, path)
            writer.save(path, text, overwrite=overwrite)
        except (EcsError, OSError) as error:
            failures.append(explain(error))
        else:
            holds += [f"added to {Path(original.file).name}"] if original else []
            written.append(Written(path, "; ".join(holds)))
    failures += [
        EcsError(original.file, "its video has no such labels", "Analyse the video first.")
        for video_id, original in originals.items()
        if video_id not in by_video
    ]
    return Exported(tuple(written), tuple(notes), tuple(failures))


def file_stems(names: dict[int, str]) -> dict[int, str]:
    """From `videos.display_names`: `cam1`, or `P01_cam1`; no two alike in any letter case."""
    safe = {id_: re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-200:] for id_, name in names.items()}
    counts = Counter(without_extension(name).casefold() for name in safe.values())
    stems, taken = {}, set()
    for id_, name in safe.items():
        stem = without_extension(name)
        stem = (stem if counts[stem.casefold()] == 1 else name).lstrip(".") or "video"
        while stem.casefold() in taken:
            stem += f"_{id_}"
        taken.add(stem.casefold())
        stems[id_] = stem
    return stems


def _tiers(
    workspace: Workspace, video: Video, name: str, labelled: Iterable[tuple[Person, Source]]
) -> tuple[Tier, ...]:
    return tuple(
        tier
        for person, source in labelled
        for tier in formats.from_labels(
            sources.labels(workspace, source),
            person.name,
            "coder" if source.coding else "run",
            source.name,
            name,
            video.duration_ms,
        )
    )


def _originals(
    every: Iterable[Video], into: Files | Sequence[PathLike] | PathLike
) -> tuple[dict[int, Original], list[EcsError]]:
    """The user's file for each video. One that links several videos serves each of them."""
    files = into if isinstance(into, Files) else read_files(into, ReadOptions())
    index, failures = VideoIndex(every), list(files.failures)
    originals: dict[int, Original] = {}
    for document, text, identity in (file for file in files.read if file.eaf):
        places = index.places(document)
        ambiguous = len({place.medium for place in places}) < len(places)
        try:
            if ambiguous or not places or any(video.id in originals for video, _ in places):
                cause = "it matches no video, several, or one that another file matches"
                raise EcsError(document.path, cause, "Link it to its video in ELAN.")
            for place in places:
                offset_ms = origin_ms(document, place)
                originals[place.video.id] = Original(identity, text or "", offset_ms)
        except EcsError as error:
            failures.append(error)
    if not originals and not failures:
        raise EcsError("--into", "none of those files is an ELAN file", "Give .eaf files.")
    return originals, failures


def _into(document: Document, original: Original, notes: list[str]) -> str:
    if str(document.path.resolve()) == original.file:
        raise EcsError(original.file, "it would replace your own file", "Choose another --out.")
    moved = document.shifted(-original.origin_ms).tiers
    if original.origin_ms > 0:
        notes.append(
            f"{document.path}: Its timeline begins {original.origin_ms} ms into the video;"
            " labels before that are left out."
        )
    tiers = [
        replace(
            tier,
            annotations=tuple(
                row._replace(start_ms=max(row.start_ms, 0))
                for row in tier.annotations
                if row.end_ms > 0
            ),
        )
        for tier in moved
    ]
    return render_into(Path(original.file), original.text, tiers)
