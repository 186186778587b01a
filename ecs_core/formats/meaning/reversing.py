"""From corrected labels back to the foreign tiers that they were read from, in their own words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ecs_core.formats.document import Annotation, Document, Tier
from ecs_core.formats.meaning.labelled import Labelled
from ecs_core.formats.meaning.patterns import TierMap
from ecs_core.formats.meaning.senses import Sense, is_bare, senses
from ecs_core.formats.words import AWAY, fold
from ecs_core.labels import CONTACT, Interval, Labels, Span, spans, splice


class Code(NamedTuple):
    """How a file says something: by this value on this tier."""

    tier: str
    value: str


class Corrected(NamedTuple):
    tiers: list[Tier]
    """Those that differ from the file's."""
    changed: tuple[Span, ...]
    new_words: list[str]
    """For what the file and the mapping have no word."""


def corrected(document: Document, mapping: TierMap, read: Labelled, labels: Labels) -> Corrected:
    """The tiers of `read`, changed only where the reviewed part of `labels` says something else."""
    tiers = {tier.name: tier for tier in read.tiers}
    codes = _codes(replace(document, tiers=read.tiers), mapping)
    taken = {tier.name for tier in document.tiers if tier.annotations} - tiers.keys()
    before, after = (_coded(one, codes, read, taken) for one in (read.labels, labels))
    differing = [
        span
        for one, other in ((before, after), (after, before))
        for code in one
        for span in spans.subtract(one[code], other.get(code, ()))
    ]
    within = spans.intersect(labels.reviewed, [(document.start_ms, read.end_ms)])
    changed = spans.intersect(differing, within)
    if away := _away(codes, read):
        after[away] = list(spans.subtract(changed, (s for some in after.values() for s in some)))
    written = [code for code in after if spans.intersect(after[code], changed)]
    for code in written:
        tiers.setdefault(code.tier, replace(read.tiers[0], name=code.tier, annotations=()))
    results = []
    for tier in tiers.values():
        new = [
            Interval(*s, code.value)
            for code in written
            if code.tier == tier.name
            for s in after[code]
        ]
        results.append(_spliced(tier, changed, new))
    return Corrected(
        [tier for tier in results if _rows(tier) != _rows(tiers[tier.name])],
        changed,
        [code.value or code.tier for code in written if code not in codes],
    )


def _codes(document: Document, mapping: TierMap) -> dict[Code, Sense]:
    """The most used first, then those that only the mapping spells out."""
    known = {
        Code(tier.name, value): sense
        for tier, of_values in senses(document, mapping, ask=False)
        for value, sense in of_values.items()
    }
    codes = {
        code: known[code]
        for code in sorted(known, key=_used_ms(document.tiers).__getitem__, reverse=True)
    }
    names = {fold(tier.name): tier.name for tier in document.tiers}
    for pattern, meaning in mapping.rules:
        tier, _, value = pattern.partition("=")
        if value and "*" not in value and fold(tier) in names:
            codes.setdefault(Code(names[fold(tier)], value), Sense(meaning, value))
    return codes


def _away(codes: dict[Code, Sense], read: Labelled) -> Code | None:
    """`None` where the file mostly leaves a gap for looking away."""
    code = next((code for code in codes if codes[code].meaning == AWAY), None)
    coded = (row[:2] for tier in read.tiers for row in tier.annotations)
    gaps_ms = spans.total_ms(spans.subtract(read.labels.reviewed, coded))
    return code if code and _used_ms(read.tiers)[code] >= gaps_ms else None


def _used_ms(tiers: Sequence[Tier]) -> Counter[Code]:
    used: Counter[Code] = Counter()
    for tier in tiers:
        for start, end, value, _ in tier.annotations:
            used[Code(tier.name, value)] += end - start
    return used


def _coded(
    labels: Labels, codes: dict[Code, Sense], read: Labelled, taken: set[str]
) -> dict[Code, list[Span]]:
    """When each code applies. Looking away is left out, as is a target that does not count."""
    contact, by_value = labels.contact_values, defaultdict(list)
    for row in labels.intervals:
        by_value[row.value].append(row.span)
    plain = by_value.keys() - {target.id for target in labels.targets}
    coded: defaultdict[Code, list[Span]] = defaultdict(list)
    for value in (value for value in by_value if value in contact or value in plain):
        code = _code(
            CONTACT if value in contact else value, labels.name_of(value), codes, read.tiers
        )
        while code.tier in taken:  # Someone else's tier has the name that a new one would get.
            code = code._replace(tier=f"{code.tier}@{read.person}")
        coded[code] += by_value[value]
    return dict(coded)


def _code(meaning: str, name: str, codes: dict[Code, Sense], tiers: Sequence[Tier]) -> Code:
    alike = [code for code in codes if codes[code].meaning == meaning]
    if meaning == CONTACT and (name != CONTACT or len(alike) > 1):
        by_target = {fold(codes[code].target): code for code in reversed(alike)}
        alike = [by_target[target] for target in (fold(name), "") if target in by_target]
    valued = [Code(tier.name, name) for tier in tiers if not is_bare(tier)]
    return (*alike, *valued, Code(name, ""))[0]


def _spliced(tier: Tier, where: Sequence[Span], new: Sequence[Interval]) -> Tier:
    old = Labels(tuple(Interval(*row[:3]) for row in tier.annotations if row[0] < row[1]))
    points = [row for row in tier.annotations if row.start_ms == row.end_ms]
    rows = [Annotation(*row[:3]) for row in splice(old, where, new).intervals]
    return replace(tier, annotations=tuple(sorted([*rows, *points])))


def _rows(tier: Tier) -> list[tuple[int, int, str]]:
    return [row[:3] for row in tier.annotations]
