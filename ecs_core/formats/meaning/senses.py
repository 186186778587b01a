"""What a foreign file's tiers and values mean for eye contact."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import own
from ecs_core.formats.document import PREDICTION, Document, Tier
from ecs_core.formats.meaning.patterns import IGNORE, MappingError, TierMap, fold, wildcard
from ecs_core.formats.tables.predictions import AWAY
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN

_PAPER_TARGET = re.compile(r"host ?\d*|camera")
_GAZE_TIER = re.compile(rf".*(gaze|look|eye).*|contact|label|{PREDICTION}.*|")
_WORDS = {
    **dict.fromkeys(("contact", "eye contact"), CONTACT),
    **dict.fromkeys(("away", "no contact"), AWAY),
    "uncertain": UNCERTAIN,
    "not visible": NOT_VISIBLE,
}
_UNNAMED = ("contact", "eye contact", "1", "true", "yes")


class Sense(NamedTuple):
    """What one value of one tier means."""

    meaning: str
    target: str = ""
    """For contact: whom with; empty if the file does not say."""
    stated: bool = True
    """False where it is taken for looking away only because nothing was said about it."""


Senses = dict[str, Sense]
"""For each value of a tier."""


def values_of(tier: Tier) -> list[str]:
    return list(dict.fromkeys(row.value for row in tier.annotations if row.end_ms > row.start_ms))


def senses(document: Document, mapping: TierMap, *, ask: bool = True) -> list[tuple[Tier, Senses]]:
    """The foreign tiers that have a meaning, by the mapping or by themselves.

    With `ask`, raise `MappingError` where that leaves the labels in doubt.
    """
    foreign = [t for t in document.tiers if values_of(t) and not own.source_of(t.name)]
    rules = _compiled(mapping.rules, foreign)
    stated = [_stated(document, tier, rules) for tier in foreign]
    has_ours = own.is_export(document)
    evident = [{} if has_ours else _evident(tier) for tier in foreign]
    found = []
    for tier, said, plain in zip(foreign, stated, evident, strict=True):
        known = plain | said
        if any(sense.meaning != IGNORE for sense in known.values()):
            default = Sense(AWAY, stated=False)
            found.append((tier, {value: known.get(value, default) for value in values_of(tier)}))
    if ask and not has_ours:
        rest = [t for t, *known in zip(foreign, evident, stated, strict=True) if not any(known)]
        told = any(stated) and not mapping.strict
        unclear = [] if told else list(filter(_may_be_gaze, rest))
        if unclear or not (found or (told and not (mapping.contact and rest))):
            raise _ask(document, unclear or rest or foreign)
    for tier, known in found if mapping.strict else ():
        if new := [value for value, sense in known.items() if not sense.stated]:
            raise MappingError(
                document.path,
                f"the kept mapping does not cover {listed(new)} in tier {tier.name!r}",
                "Map this file's values with --contact, --away or --uncertain.",
            )
    return found


def passed_over(document: Document, mapping: TierMap) -> list[str]:
    """The user's tiers that may be about gaze, which `senses` leaves out beside tiers of ours."""
    theirs = [t for t in document.tiers if values_of(t) and not own.source_of(t.name)]
    asked = own.is_export(document) and not mapping.rules
    return [tier.name for tier in theirs if asked and _may_be_gaze(tier)]


def remembered(earlier: TierMap, given: TierMap, documents: Sequence[Document]) -> TierMap:
    """The mapping to keep: `given`, spelled out for these files, and `earlier` for other tiers."""
    rules = {pattern: meaning for pattern, meaning in given.rules if pattern != "*"}
    if not rules:  # Ignoring all of one file says nothing about the next.
        return earlier
    tiers = [tier for document in documents for tier in document.tiers]
    mapped = [pair for document in documents for pair in senses(document, given)]
    for tier, known in mapped:
        rules |= {f"{tier.name}={value}": AWAY for value in known if not known[value].stated}
    used = {tier.name for tier, _ in mapped}
    for tier in tiers:
        if values_of(tier) and tier.name not in used and not own.source_of(tier.name):
            rules.setdefault(tier.name, IGNORE)
    names = _names(tiers)
    for pattern, meaning in earlier.rules:
        about = pattern.partition("=")[0]
        if not any(map(wildcard(about).fullmatch, names)):
            rules.setdefault(pattern, meaning)
    return TierMap.of(rules)


def _word(text: str) -> str:
    return fold(text.replace("_", " ").replace("-", " "))


def _names(tiers: Iterable[Tier]) -> set[str]:
    return {
        fold(name)
        for tier in tiers
        for name in (tier.name, *(f"{tier.name}={value}" for value in values_of(tier)))
    }


_Rule = tuple[re.Pattern[str], str, bool]


def _compiled(rules: Sequence[tuple[str, str]], tiers: Sequence[Tier]) -> list[_Rule]:
    """(regex, meaning, whether it is about a value), the most specific first."""
    names, tier_names = _names(tiers) if rules else set(), {fold(tier.name) for tier in tiers}
    compiled = []
    for pattern, meaning in rules:
        literal = fold(pattern) in names
        of_value = "=" in pattern and fold(pattern) not in tier_names
        regex = re.compile(re.escape(fold(pattern))) if literal else wildcard(pattern)
        compiled.append(((of_value, literal, len(pattern)), (regex, meaning, of_value)))
    return [rule for _, rule in sorted(compiled, key=lambda pair: pair[0], reverse=True)]


def _stated(document: Document, tier: Tier, rules: Sequence[_Rule]) -> Senses:
    known, by_tier = {}, []
    for value in values_of(tier) if rules else ():
        for regex, meaning, of_value in rules:
            if regex.fullmatch(fold(f"{tier.name}={value}" if of_value else tier.name)):
                known[value] = Sense(meaning, _target(value if of_value and value else tier.name))
                by_tier += [value] * (meaning == CONTACT and not of_value)
                break
    if len({fold(value) for value in by_tier} - {"", fold(tier.name)}) > 1:
        raise MappingError(
            document.path,
            f"not all values of tier {tier.name!r} may be contact: {listed(by_tier)}",
            f'Name them, as in --contact "{tier.name}={by_tier[0][:30]}", or all with'
            f' --contact "{tier.name}=*".',
        )
    return known


def _evident(tier: Tier) -> Senses:
    """The paper's tiers, and a gaze tier whose values are all words of ours."""
    name, values = _word(tier.name), values_of(tier)
    if _is_bare(tier) and (sense := _sense_of(tier.name)):
        return dict.fromkeys(values, sense)
    known = {value: sense for value in values if (sense := _sense_of(value))}
    return known if len(known) == len(values) and _GAZE_TIER.fullmatch(name) else {}


def _sense_of(text: str) -> Sense | None:
    word = _word(text)
    if _PAPER_TARGET.fullmatch(word):
        return Sense(CONTACT, word)
    return Sense(_WORDS[word]) if word in _WORDS else None


def _is_bare(tier: Tier) -> bool:
    """Its name says it all. A TextGrid repeats the name where the value is empty."""
    return all(fold(value) in ("", fold(tier.name)) for value in values_of(tier))


def _may_be_gaze(tier: Tier) -> bool:
    return _is_bare(tier) or bool(_sense_of(tier.name) or _GAZE_TIER.fullmatch(_word(tier.name)))


def _target(name: str) -> str:
    return "" if _word(name) in _UNNAMED else name.strip()


def listed(texts: Sequence[str], most: int = 5) -> str:
    return ", ".join([*(repr(text[:30]) for text in texts[:most]), *["..."] * (len(texts) > most)])


def _ask(document: Document, tiers: Sequence[Tier]) -> EcsError:
    if not tiers:
        return EcsError(document.path, "it holds no annotation with a length", "Check the file.")
    tiers = sorted(tiers, key=lambda tier: not _may_be_gaze(tier))
    described = [
        repr(tier.name) if _is_bare(tier) else f"{tier.name!r} ({listed(values_of(tier), 3)})"
        for tier in tiers[:12]
    ]
    return MappingError(
        document.path,
        f"it does not say what these tiers mean for eye contact: {', '.join(described)}"
        + f" and {len(tiers) - 12} more" * (len(tiers) > 12),
        "Map them with --contact TIER or --contact TIER=VALUE; also --away, --uncertain, --ignore.",
    )
