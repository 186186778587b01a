"""Labels from the tiers of our own exports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import own
from ecs_core.formats.document import Annotation, Document, Tier, at
from ecs_core.formats.meaning.labelled import Key, Labelled, Timeline
from ecs_core.formats.meaning.patterns import TierMap, is_ignored, person_of
from ecs_core.labels import CONTACT, Interval, Span
from ecs_core.labels.intervals import PLAIN_VALUES


def labelled(document: Document, mapping: TierMap, timeline: Timeline) -> Iterator[Labelled]:
    groups = defaultdict(list)
    for tier in document.tiers:
        if source := own.source_of(tier.name):
            groups[source].append(tier)
    for (person, kind, name), tiers in groups.items():
        if any(is_ignored(tier, mapping) for tier in tiers):
            continue
        parts: defaultdict[str, list[Annotation]] = defaultdict(list)
        for tier in tiers:
            parts[own.part_of(tier.name)] += tier.annotations
        rows: defaultdict[Key, list[Span]] = defaultdict(list)
        for part in ("contact", "other"):
            for start, end, value, line in parts[part]:
                rows[_key(document.path, part, value.strip(), line)].append(Span(start, end))
        labels = timeline.flatten(rows, [row[:2] for row in parts["reviewed"] if kind == "coder"])
        yield Labelled(
            person_of(Tier(tiers[0].name, participant=person), mapping) or person,
            kind,
            name,
            replace(labels, intervals=_noted(list(labels.intervals), sorted(parts["notes"]))),
            timeline.end_ms,
            timeline.recording,
            document.notes,
            tuple(tiers),
        )


def _key(path: Path, part: str, value: str, line: int) -> Key:
    if value.casefold() in PLAIN_VALUES or (part == "contact" and not value):
        return value.casefold() or CONTACT
    if not value:
        raise EcsError(
            at(path, line),
            "an annotation on the 'other' tier has no value",
            "Give it one: uncertain, not_visible, or what is looked at.",
        )
    return own.unescape(value), part == "contact"


def _noted(intervals: list[Interval], notes: Sequence[Annotation]) -> tuple[Interval, ...]:
    """Each note goes to the first interval that it overlaps."""
    index = 0
    for note in notes:
        while index < len(intervals) and intervals[index].end_ms <= note.start_ms:
            index += 1
        if index < len(intervals) and intervals[index].start_ms < note.end_ms:
            texts = filter(None, (intervals[index].note, own.unescape(note.value)))
            intervals[index] = intervals[index]._replace(note="\n".join(texts))
    return tuple(intervals)
