"""A file for each video with our own tiers: a new one, or a copy of the user's ELAN file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.formats import Document, Tier, writer
from ecs_core.formats.eaf.copies import with_ours
from ecs_core.workflows import sources
from ecs_core.workflows.exports.outputs import Content, Output, file_stems
from ecs_core.workflows.imports.files import Files
from ecs_core.workflows.imports.matching import VideoIndex, origin_ms
from ecs_core.workflows.sources import Source
from ecs_core.workspace import Workspace, imports, persons, videos
from ecs_core.workspace.imports import Original
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video


def outputs(
    workspace: Workspace,
    chosen: dict[int, Source],
    extension: str,
    into: Files | None,
    into_imported: bool,
) -> tuple[list[Output], list[EcsError]]:
    """And what is wrong with the files `into` which the tiers are to go."""
    by_video = defaultdict(list)
    for person in persons.every(workspace):
        if person.id in chosen:
            by_video[person.video_id].append((person, chosen[person.id]))
    every = {video.id: video for video in videos.every(workspace)}
    names = videos.display_names(workspace)
    stems, found = file_stems(names), []
    originals, failures = _originals(every.values(), into) if into else ({}, [])
    for video_id, labelled in by_video.items():
        original = originals.pop(video_id, None)
        if into_imported:
            original = original or imports.original(workspace, video_id)
        elif into and not original:
            continue
        content = partial(_content, workspace, every[video_id], names[video_id], labelled, original)
        found.append(
            Output(stems[video_id] + extension, content, original.file if original else None)
        )
    failures += [
        EcsError(original.file, "its video has no such labels", "Analyse the video first.")
        for original in originals.values()
    ]
    return found, failures


def _content(
    workspace: Workspace,
    video: Video,
    name: str,
    labelled: Sequence[tuple[Person, Source]],
    original: Original | None,
    path: Path,
) -> Content:
    tiers = tuple(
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
    document = Document(path, tiers, (formats.link(video.path, path.parent),) if video.path else ())
    holds = "; ".join(f"{who.name}: {one.describe(video.duration_ms)}" for who, one in labelled)
    if original is None:
        return Content(writer.render(document, path), holds, [])
    moved = document.shifted(-original.origin_ms).tiers
    note = (
        f"Its timeline begins {original.origin_ms} ms into the video; earlier labels are left out."
    )
    return Content(
        with_ours(original.text, [_from_zero(tier) for tier in moved]),
        f"{holds}; added to {Path(original.file).name}",
        [note] if original.origin_ms > 0 else [],
    )


def _from_zero(tier: Tier) -> Tier:
    rows = (
        row._replace(start_ms=max(row.start_ms, 0)) for row in tier.annotations if row.end_ms > 0
    )
    return replace(tier, annotations=tuple(rows))


def _originals(every: Iterable[Video], files: Files) -> tuple[dict[int, Original], list[EcsError]]:
    """The user's file for each video. One that links several videos serves each of them."""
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
