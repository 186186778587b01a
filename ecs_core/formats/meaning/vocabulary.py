"""The tiers and values by which a foreign file says each label."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ecs_core.formats import words
from ecs_core.formats.document import Document, Tier
from ecs_core.formats.meaning.labelled import Labelled
from ecs_core.formats.meaning.patterns import TierMap, rules_for, wildcard
from ecs_core.formats.meaning.senses import Sense, is_bare, senses, target_of
from ecs_core.formats.words import AWAY, fold
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN, spans


class Code(NamedTuple):
    """How a file says something: by this value on this tier."""

    tier: str
    value: str


class Vocabulary:
    """Of the tiers that one person's labels were `read` from."""

    def __init__(self, document: Document, mapping: TierMap, read: Labelled) -> None:
        self._read, self._rules = read, rules_for(mapping, read.tiers)
        self._taken = {tier.name for tier in document.tiers if _is_anothers(tier, read)}
        used_ms: Counter[Code] = Counter()
        for tier in read.tiers:
            for start, end, value, _ in tier.annotations:
                used_ms[Code(tier.name, value)] += end - start
        known = _senses(replace(document, tiers=read.tiers), mapping)
        self.senses = dict(sorted(known.items(), key=lambda pair: -used_ms[pair[0]]))
        """The most used first."""
        contact = (sense.target for sense in self.senses.values() if sense.meaning == CONTACT)
        self.targets = list(dict.fromkeys(name or CONTACT for name in contact))
        away = self._meaning(AWAY)
        self.for_away = [c for c in away if words.meaning(c.value or c.tier) == AWAY] or away
        """Only `away` where the file has that word, as `toy` says more than the coder did."""
        coded = (row[:2] for tier in read.tiers for row in tier.annotations)
        gaps_ms = spans.total_ms(spans.subtract(read.labels.reviewed, coded))
        worded = away and sum(used_ms[code] for code in away) >= gaps_ms
        self.away = self.for_away[0] if worded else None
        """`None` where the file mostly leaves a gap for looking away."""

    def code(self, meaning: str, name: str) -> Code:
        """The file's, or else a new value, or else a new tier."""
        alike = self._meaning(meaning)
        if meaning == NOT_VISIBLE:  # Many schemes have one word for all that can't be judged.
            alike = alike or self._meaning(UNCERTAIN)
        if meaning == CONTACT and (name != CONTACT or len(alike) > 1):
            by_target = {fold(self.senses[code].target): code for code in reversed(alike)}
            alike = [by_target[target] for target in (fold(name), "") if target in by_target]
        valued = (Code(t.name, name) for t in self._read.tiers if self._takes(t, name, meaning))
        tier = name
        while tier in self._taken:
            tier += f"@{self._read.person}"
        return (*alike, *valued, Code(tier, ""))[0]

    def _meaning(self, meaning: str) -> list[Code]:
        return [code for code, sense in self.senses.items() if sense.meaning == meaning]

    def _takes(self, tier: Tier, value: str, meaning: str) -> bool:
        """Not if the tier itself is the label, or the mapping would misread the value on it."""
        rule = next((rule for rule in self._rules if rule.fits(tier.name, value)), None)
        return not is_bare(tier) and (not rule or (rule.of_value and rule.meaning == meaning))


def _senses(document: Document, mapping: TierMap) -> dict[Code, Sense]:
    """Of the values that are there, and of those that only the mapping spells out."""
    found = {
        Code(tier.name, value): sense
        for tier, of_values in senses(document, mapping, ask=False)
        for value, sense in of_values.items()
    }
    for pattern, meaning in mapping.rules:
        tiers, _, value = pattern.partition("=")
        for tier in document.tiers if value and "*" not in value else ():
            if wildcard(tiers).fullmatch(fold(tier.name)):
                found.setdefault(Code(tier.name, value), Sense(meaning, target_of(value)))
    return found


def _is_anothers(tier: Tier, read: Labelled) -> bool:
    """An empty tier is free to use unless it names another participant."""
    if any(tier.name == own.name for own in read.tiers):
        return False
    return bool(tier.annotations) or tier.participant not in ("", read.tiers[0].participant)
