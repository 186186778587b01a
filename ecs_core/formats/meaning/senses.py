"""What each value of a foreign tier means for eye contact: by the mapping, or by itself."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import own, words
from ecs_core.formats.document import PREDICTION, Document, Tier, listed
from ecs_core.formats.meaning.patterns import (
    IGNORE,
    MappingError,
    Rule,
    TierMap,
    rules_for,
)
from ecs_core.formats.words import AWAY, fold
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN

_PAPER_TARGET = re.compile(r"host ?\d*|camera")
_GAZE_TIER = re.compile(rf".*(gaze|look|eye).*|contact|label|{PREDICTION}.*|")
_UNKNOWN = (UNCERTAIN, NOT_VISIBLE)
_FLAGGED = {True: CONTACT, False: AWAY, None: UNCERTAIN}


class UnmappedError(MappingError):
    """Nothing says yet which of the file's tiers or values are eye contact."""


class Sense(NamedTuple):
    """What one value of one tier means."""

    meaning: str
    target: str = ""
    """For contact: whom with; empty if the file does not say."""
    stated: bool = True
    """False where it is taken for looking away only because nothing was said about it."""


Senses = dict[str, Sense]
"""For each value of a tier."""


def foreign_tiers(document: Document) -> list[Tier]:
    """Those that hold an annotation with a length, and are neither ours nor retired."""
    theirs = (t for t in document.tiers if not (own.source_of(t.name) or own.is_retired(t.name)))
    return [_told_apart(tier) for tier in theirs if tier.values]


def senses(document: Document, mapping: TierMap, *, ask: bool = True) -> list[tuple[Tier, Senses]]:
    """The foreign tiers that have a meaning.

    With `ask`, raise `MappingError` where that leaves the labels in doubt.
    """
    foreign, has_ours = foreign_tiers(document), own.is_export(document)
    rules = rules_for(mapping, foreign)
    found, rest, told = [], [], False
    for tier in foreign:
        # A mapping that was made for other files does not overrule this one's `contact` column.
        said = {} if tier.contact and mapping.strict else _stated(document, tier, rules)
        known = ({} if has_ours else evident(tier)) | said
        told = told or (bool(said) and not mapping.strict)
        if any(sense.meaning != IGNORE for sense in known.values()):
            found.append((tier, {one: known.get(one) or _unmapped(one) for one in tier.values}))
        elif not known:
            rest.append(tier)
    if ask and not has_ours:
        unclear = [] if told else list(filter(may_be_gaze, rest))
        if unclear or not (found or (told and not (mapping.contact and rest))):
            raise _ask(document, unclear or rest or foreign)
    for tier, known in found if ask and mapping.strict else ():
        if new := [value for value, sense in known.items() if not sense.stated]:
            raise UnmappedError(
                document.path,
                f"the kept mapping does not cover {listed(new)} in tier {tier.name!r}",
                "Map this file's values with --contact, --away or --uncertain.",
            )
    return found


def evident(tier: Tier) -> Senses:
    """A `contact` column, the paper's tiers, and a gaze tier whose values are all words of ours."""
    if tier.contact:
        flags = dict(zip((row.value for row in tier.annotations), tier.contact, strict=True))
        return {value: _flagged(value, flags[value]) for value in tier.values}
    label = tier.name.partition("@")[0]  # ELAN's way to give each participant such a tier
    if is_bare(tier) and (sense := _sense_of(label if label in _UNKNOWN else tier.name)):
        return dict.fromkeys(tier.values, sense)
    if not _GAZE_TIER.fullmatch(words.word(tier.name)):
        return {}
    known = {value: sense for value in tier.values if (sense := _sense_of(value))}
    return known if len(known) == len(tier.values) else {}


def may_be_gaze(tier: Tier) -> bool:
    named = _sense_of(tier.name) or _GAZE_TIER.fullmatch(words.word(tier.name))
    return bool(named or tier.contact or is_bare(tier))


def is_bare(tier: Tier) -> bool:
    """Its name says it all. A TextGrid repeats the name where the value is empty."""
    return all(fold(value) in ("", fold(tier.name)) for value in tier.values)


def target_of(name: str) -> str:
    """Empty where the name only says that there is contact."""
    return "" if words.answer(name) == CONTACT else name.strip()


def _told_apart(tier: Tier) -> Tier:
    """A value that the `contact` column gives several answers becomes one for each."""
    flags = dict(zip((row.value for row in tier.annotations), tier.contact, strict=False))
    rows = list(zip(tier.annotations, tier.contact, strict=False))
    mixed = {row.value for row, flag in rows if flags[row.value] != flag}
    if not mixed:
        return tier
    renamed = (
        row._replace(value=f"{row.value} ({_FLAGGED[flag]})")
        if row.value in mixed and not flag
        else row
        for row, flag in rows
    )
    return replace(tier, annotations=tuple(renamed))


def _stated(document: Document, tier: Tier, rules: Sequence[Rule]) -> Senses:
    known, by_tier, rules = {}, [], [rule for rule in rules if rule.may_fit(tier.name)]
    for value in tier.values if rules else ():
        if rule := next((rule for rule in rules if rule.fits(tier.name, value)), None):
            target = target_of(value if rule.of_value and value else tier.name)
            known[value] = Sense(rule.meaning, target)
            by_tier += [value] * (rule.meaning == CONTACT and not rule.of_value)
    if len({fold(value) for value in by_tier} - {"", fold(tier.name)}) > 1:
        raise MappingError(
            document.path,
            f"not all values of tier {tier.name!r} may be contact: {listed(by_tier)}",
            f'Name them, as in --contact "{tier.name}={by_tier[0][:30]}", or all with'
            f' --contact "{tier.name}=*".',
        )
    return known


def _unmapped(value: str) -> Sense:
    """Of a value that the mapping leaves out of a tier that it covers."""
    return Sense(value) if value in _UNKNOWN else Sense(AWAY, stated=False)


def _flagged(value: str, flag: bool | None) -> Sense:
    if not flag and (meaning := words.meaning(value)) in _UNKNOWN:
        return Sense(meaning)
    return Sense(_FLAGGED[flag], target_of(value))


def _sense_of(text: str) -> Sense | None:
    if _PAPER_TARGET.fullmatch(word := words.word(text)):
        return Sense(CONTACT, word)
    return Sense(meaning) if (meaning := words.meaning(text)) else None


def _ask(document: Document, tiers: Sequence[Tier]) -> EcsError:
    if not tiers:
        return EcsError(document.path, "it holds no annotation with a length", "Check the file.")
    tiers = sorted(tiers, key=lambda tier: not may_be_gaze(tier))
    described = [
        repr(tier.name) if is_bare(tier) else f"{tier.name!r} ({listed(tier.values, 3)})"
        for tier in tiers[:12]
    ]
    return UnmappedError(
        document.path,
        f"it does not say what these tiers mean for eye contact: {', '.join(described)}"
        + f" and {len(tiers) - 12} more" * (len(tiers) > 12),
        "Map them with --contact TIER or --contact TIER=VALUE; also --away, --uncertain, --ignore.",
    )
