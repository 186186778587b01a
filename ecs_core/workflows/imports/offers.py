"""The tiers and values that a form offers for mapping, and the mapping that the answers make."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import Document, TierMap, own
from ecs_core.formats.meaning.patterns import IGNORE
from ecs_core.formats.meaning.senses import foreign_tiers, senses
from ecs_core.formats.words import AWAY
from ecs_core.labels.intervals import PLAIN_VALUES
from ecs_core.workflows.imports.memory import kept_mapping
from ecs_core.workspace import Workspace

_MOST_VALUES = 30
"""A tier with more is offered only as a whole."""


class Offer(NamedTuple):
    pattern: str
    tier: str
    shown: str
    meaning: str | None
    """What the kept mapping or the files themselves make of it, unless that is looking away."""


def offers(workspace: Workspace, documents: Sequence[Document]) -> list[Offer]:
    """None for a model's output that says all by itself."""
    kept, meanings = kept_mapping(workspace), {}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        known = {}
        with suppress(EcsError):
            known = {tier.name: of for tier, of in senses(document, kept, ask=False)}
        for tier in foreign_tiers(document):
            counts[tier.name].update(row.value for row in tier.annotations if row[0] < row[1])
            for value, sense in known.get(tier.name, {}).items():
                if sense.stated and not own.is_export(document):
                    meanings[tier.name] = meanings[f"{tier.name}={value}"] = sense.meaning
    found = [(*row, meanings.get(row[0])) for name in counts for row in _rows(name, counts[name])]
    if all(document.predicted for document in documents) and all(row[3] for row in found):
        return []
    return [Offer(*row[:3], row[3] if row[3] in PLAIN_VALUES else None) for row in found]


def answered(offered: Sequence[Offer], chosen: dict[str, str], *, confirmed: bool) -> TierMap:
    """From a meaning for some patterns. It has no rules while the proposal stands unconfirmed."""
    if chosen == {one.pattern: one.meaning for one in offered if one.meaning} and not confirmed:
        return TierMap()
    used = {one.tier for one in offered if one.pattern in chosen}
    return TierMap.of(
        {one.pattern: AWAY if one.tier in used else IGNORE for one in offered} | chosen
    )


def owners(documents: Sequence[Document], mapped: Sequence[Offer]) -> list[str]:
    """What may be given to a person: each participant, and each tier where several name none."""
    used = {one.tier for one in mapped}
    tiers = [
        tier
        for document in documents
        for tier in document.tiers
        if tier.values and (tier.name in used or document.predicted or own.source_of(tier.name))
    ]
    nameless = [t.name for t in tiers if not t.participant and not own.source_of(t.name)]
    keys = [tier.participant for tier in tiers] + nameless * (len(set(nameless)) > 1)
    return list(dict.fromkeys(keys))


def _rows(name: str, values: Counter[str]) -> Iterator[tuple[str, str, str]]:
    if len(values) == 1 and next(iter(values)).casefold() in name.casefold():
        yield name, name, f"{name} ({values.total()})"
    elif len(values) > _MOST_VALUES:
        yield f"{name}=*", name, f"{name}: any of its {len(values)} values"
    else:
        for value, count in values.most_common():
            yield f"{name}={value}", name, f"{name}: {value[:40] or 'empty'} ({count})"
