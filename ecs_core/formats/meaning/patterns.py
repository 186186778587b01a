"""The user's patterns for what tiers and values mean, and whose they are."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats.document import Tier
from ecs_core.formats.words import AWAY, fold
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN

IGNORE = "ignore"
MEANINGS = (CONTACT, AWAY, UNCERTAIN, NOT_VISIBLE, IGNORE)
Reviewed = Literal["auto", "all", "span"]


class MappingError(EcsError):
    """The user has to say what the file's tiers mean, or whose they are."""


@dataclass(frozen=True)
class TierMap:
    """Patterns are `TIER` or `TIER=VALUE`, in any letter case, with `*` for any text."""

    contact: Sequence[str] = ()
    away: Sequence[str] = ()
    uncertain: Sequence[str] = ()
    not_visible: Sequence[str] = ()
    ignore: Sequence[str] = ()
    persons: Sequence[str] = ()
    """`TIER=PERSON` or `PARTICIPANT=PERSON`; a bare `PERSON` takes all other tiers."""
    reviewed: Reviewed = "auto"
    """What the coder watched: the whole video, or the span of the labels.

    `auto` is the whole video unless the labels span under half of it.
    """
    strict: bool = False
    """It was made for other files: ask about a value or likely gaze tier that it leaves out."""

    def __post_init__(self) -> None:
        for name in (*MEANINGS, "persons"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(given))

    @classmethod
    def of(cls, rules: dict[str, str]) -> "TierMap":
        """From a meaning for each pattern."""
        patterns: dict[str, Any] = {
            meaning: [pattern for pattern in rules if rules[pattern] == meaning]
            for meaning in MEANINGS
        }
        return cls(**patterns)

    @property
    def rules(self) -> list[tuple[str, str]]:
        """(pattern, meaning)"""
        return [(pattern, meaning) for meaning in MEANINGS for pattern in getattr(self, meaning)]


class Rule(NamedTuple):
    """A pattern, made ready for some tiers."""

    pattern: str
    meaning: str
    regex: re.Pattern[str]
    of_value: bool
    literal: bool
    """It spells out a name that is there, so that a `*` in it is only a star."""

    def may_fit(self, tier: str) -> bool:
        """A quick test that spares trying every value of a transcript."""
        return fold(tier).startswith(fold(re.split("[*=]", self.pattern)[0]))

    def fits(self, tier: str, value: str) -> bool:
        return bool(self.regex.fullmatch(fold(f"{tier}={value}" if self.of_value else tier)))


def rules_for(mapping: TierMap, tiers: Sequence[Tier]) -> list[Rule]:
    """The most specific first."""
    tier_names = {fold(tier.name) for tier in tiers}
    known, rules = names(tiers) if mapping.rules else set(), []
    for pattern, meaning in mapping.rules:
        literal = fold(pattern) in known
        regex = re.compile(re.escape(fold(pattern))) if literal else wildcard(pattern)
        of_value = "=" in pattern and fold(pattern) not in tier_names
        rules.append(Rule(pattern, meaning, regex, of_value, literal))
    return sorted(rules, key=lambda r: (r.of_value, r.literal, len(r.pattern)), reverse=True)


def names(tiers: Iterable[Tier]) -> set[str]:
    """Each `TIER` and `TIER=VALUE`, folded."""
    return {
        fold(name)
        for tier in tiers
        for name in (tier.name, *(f"{tier.name}={value}" for value in tier.values))
    }


def is_ignored(tier: Tier, mapping: TierMap) -> bool:
    return any(wildcard(pattern).fullmatch(fold(tier.name)) for pattern in mapping.ignore)


def person_of(tier: Tier, mapping: TierMap) -> str | None:
    """Whom the mapping gives the tier to."""
    rest = None
    for entry in mapping.persons:
        pattern, named, person = entry.rpartition("=")
        if not named:
            rest = person
        elif any(wildcard(pattern).fullmatch(fold(name)) for name in (tier.name, tier.participant)):
            return person.strip()
    return rest


def wildcard(pattern: str) -> re.Pattern[str]:
    """Each part is searched for once, so that many stars cannot make matching slow."""
    first, *parts = map(re.escape, fold(pattern).split("*"))
    middle = "".join(f"(?>.*?{part})" for part in parts[:-1])
    return re.compile(first + middle + (f".*{parts[-1]}" if parts else ""))
