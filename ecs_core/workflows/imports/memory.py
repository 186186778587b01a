"""What a workspace remembers of the answers given to earlier imports."""

from collections.abc import Sequence
from dataclasses import replace

from ecs_core.formats import Document, TierMap
from ecs_core.formats.meaning.patterns import IGNORE, names, wildcard
from ecs_core.formats.meaning.senses import foreign_tiers, senses
from ecs_core.formats.words import AWAY
from ecs_core.workspace import Workspace, persons, settings

_MAPPING_KEY = "tier_mapping"


def kept_mapping(workspace: Workspace) -> TierMap:
    """What tiers and values mean."""
    return replace(TierMap.of(settings.get(workspace, _MAPPING_KEY, {})), strict=True)


def keep_mapping(workspace: Workspace, given: TierMap, documents: Sequence[Document]) -> None:
    """Keep `given`, spelled out for these files, and the earlier rules about other tiers."""
    rules = {pattern: meaning for pattern, meaning in given.rules if pattern != "*"}
    if not rules:  # Ignoring all of one file says nothing about the next.
        return
    mapped = [pair for document in documents for pair in senses(document, given)]
    for tier, known in mapped:
        rules |= {f"{tier.name}={value}": AWAY for value in known if not known[value].stated}
    used = {tier.name for tier, _ in mapped}
    for tier in (tier for document in documents for tier in foreign_tiers(document)):
        if tier.name not in used:
            rules.setdefault(tier.name, IGNORE)
    seen = names(tier for document in documents for tier in document.tiers)
    for pattern, meaning in kept_mapping(workspace).rules:
        if not any(map(wildcard(pattern.partition("=")[0]).fullmatch, seen)):
            rules.setdefault(pattern, meaning)
    settings.put(workspace, _MAPPING_KEY, rules)


def kept_persons(workspace: Workspace, video_id: int, file: str, document: Document) -> list[str]:
    """Whose the file's tiers are, or else who its participants were in this video's other files.

    Nothing carries over to another video, where `person2` may well be someone else.
    """
    by_file = settings.get(workspace, _persons_key(video_id), {})
    participants = {tier.participant.casefold() for tier in document.tiers} - {""}
    others = (pair for pairs in reversed(by_file.values()) for pair in pairs)
    pairs = by_file.get(file) or [p for p in others if p[0][:-1].casefold() in participants]
    name_of = {p.id: p.name for p in persons.of_video(workspace, video_id, with_ignored=True)}
    return [pattern + name_of[person_id] for pattern, person_id in pairs if person_id in name_of]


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
