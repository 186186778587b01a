"""Finding the patterns of a mapping that fit nothing in the files that it is meant for."""

from collections.abc import Iterator, Sequence

from ecs_core.formats.document import Document, Tier, listed
from ecs_core.formats.meaning.patterns import (
    IGNORE,
    MappingError,
    Rule,
    TierMap,
    rules_for,
    wildcard,
)
from ecs_core.formats.meaning.senses import evident, foreign_tiers
from ecs_core.formats.words import fold
from ecs_core.labels import CONTACT


def check_patterns(mapping: TierMap, documents: Sequence[Document]) -> list[str]:
    """A note for each pattern that fits nothing in any of the files.

    Raise `MappingError` for one about contact, unless all that it may have been meant for has a
    meaning of its own: a slip of the pen would turn that contact into looking away.
    """
    if not mapping.rules:
        return []
    tiers = [tier for document in documents for tier in foreign_tiers(document)]
    tiers += [tier for document in documents for tier in document.tiers if not tier.values]
    rules, notes = rules_for(mapping, tiers), []
    for rule in rules:
        if rule.meaning == IGNORE or rule.literal or any(_fits(rule, tier) for tier in tiers):
            continue
        option = f'--{rule.meaning.replace("_", "-")} "{rule.pattern}"'
        if rule.meaning == CONTACT and (spare := list(dict.fromkeys(_spare(rule, rules, tiers)))):
            raise MappingError(
                option,
                f"it fits no tier or value; there are {listed(spare, 8)}",
                "Correct it, or say with --away or --ignore that those are no contact.",
            )
        notes.append(f"{option} fits no tier or value.")
    return notes


def _fits(rule: Rule, tier: Tier) -> bool:
    return rule.may_fit(tier.name) and any(rule.fits(tier.name, v) for v in tier.values or [""])


def _spare(unused: Rule, rules: Sequence[Rule], tiers: Sequence[Tier]) -> Iterator[str]:
    """What it may have been meant for. A rule for all the rest, as `gaze=*` is, excuses nothing."""
    about = wildcard(unused.pattern.partition("=")[0])
    its_tiers = [tier for tier in tiers if about.fullmatch(fold(tier.name))]
    excuses = [
        rule
        for rule in rules
        if rule.pattern != "*" and not (its_tiers and rule.pattern.partition("=")[2] in ("", "*"))
    ]
    for tier in its_tiers or tiers:
        known = evident(tier)
        for value in tier.values:
            if value not in known and not any(rule.fits(tier.name, value) for rule in excuses):
                yield f"{tier.name}={value}" if value and its_tiers else tier.name
