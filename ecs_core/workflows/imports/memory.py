"""What a workspace remembers of the answers given to earlier imports."""

from collections.abc import Sequence
from dataclasses import replace

from ecs_core.formats import Document, TierMap
from ecs_core.formats.meaning.senses import remembered
from ecs_core.workspace import Workspace, persons, settings

_MAPPING_KEY = "tier_mapping"


def kept_mapping(workspace: Workspace) -> TierMap:
    """What tiers and values mean."""
    return replace(TierMap.of(settings.get(workspace, _MAPPING_KEY, {})), strict=True)


def keep_mapping(workspace: Workspace, given: TierMap, documents: Sequence[Document]) -> None:
    mapping = remembered(kept_mapping(workspace), given, documents)
    settings.put(workspace, _MAPPING_KEY, dict(mapping.rules))


def kept_persons(workspace: Workspace, video_id: int, file: str, document: Document) -> list[str]:
    """Whose the file's tiers are, or else who its participants were in this video's other files.

    Nothing carries over to another video, where `person2` may well be someone else.
    """
    by_file = settings.get(workspace, _persons_key(video_id), {})
    participants = {tier.participant.casefold() for tier in document.tiers} - {""}
    others = (pair for pairs in reversed(by_file.values()) for pair in pairs)
    pairs = by_file.get(file) or [p for p in others if p[0][:-1].casefold() in participants]
    names = {p.id: p.name for p in persons.of_video(workspace, video_id, with_ignored=True)}
    return [pattern + names[person_id] for pattern, person_id in pairs if person_id in names]


def keep_persons(workspace: Workspace, video_id: int, file: str, given: Sequence[str]) -> None:
    """Persons are kept by id, as they may be renamed."""
    everyone = persons.of_video(workspace, video_id, with_ignored=True)
    ids = {person.name.casefold(): person.id for person in everyone}
    pairs = [
        (pattern + sign, ids.get(name.strip().casefold()))
        for pattern, sign, name in (entry.rpartition("=") for entry in given)
    ]
    by_file = settings.get(workspace, _persons_key(video_id), {})
    by_file.pop(file, None)
    settings.put(workspace, _persons_key(video_id), by_file | {file: pairs})


def _persons_key(video_id: int) -> str:
    return f"tier_persons/{video_id}"
