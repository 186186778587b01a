"""Labels from tiers that are not ours: whose they are, and how much of the video they cover."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from ecs_core.formats.document import Document, Tier
from ecs_core.formats.meaning.labelled import MOST_TARGETS, Key, Labelled, Timeline
from ecs_core.formats.meaning.patterns import MappingError, TierMap, person_of
from ecs_core.formats.meaning.senses import Senses, senses
from ecs_core.formats.words import AWAY
from ecs_core.labels import CONTACT, NOT_VISIBLE, Span, spans
from ecs_core.labels.intervals import PLAIN_VALUES

_Mapped = Sequence[tuple[Tier, Senses]]


def labelled(document: Document, mapping: TierMap, timeline: Timeline) -> Iterator[Labelled]:
    if not (mapped := senses(document, mapping)):
        return
    reviewed, notes = _reviewed(document, mapping, mapped, timeline.end_ms)
    for (person, annotator), group in _by_person(mapped, mapping).items():
        _check_apart(document, group)
        rows: defaultdict[Key, list[Span]] = defaultdict(list)
        for tier, known in group:
            for start, end, value, _ in tier.annotations:
                sense = known.get(value)
                if sense and sense.meaning in PLAIN_VALUES:
                    named = sense.meaning == CONTACT and sense.target
                    rows[(sense.target, True) if named else sense.meaning].append(Span(start, end))
        if document.predicted:
            # A model says nothing about the frames before its first row and after its last.
            last_ms = max(tier.annotations[-1].end_ms for tier, _ in group)
            rows[NOT_VISIBLE] += [Span(0, document.start_ms), Span(last_ms, timeline.end_ms)]
        yield Labelled(
            person,
            "run" if document.predicted else "",
            annotator,
            timeline.flatten(rows, reviewed),
            timeline.end_ms,
            timeline.recording,
            (*document.notes, *notes, *_unstated(group)),
            tuple(tier for tier, _ in group),
        )


def _reviewed(
    document: Document, mapping: TierMap, mapped: _Mapped, end_ms: int
) -> tuple[list[Span], list[str]]:
    """What the coder watched, and a note if that is a guess."""
    if document.predicted:
        return [], []
    times = [time for tier, _ in mapped for row in tier.annotations for time in row[:2]]
    span = Span(min(times), max(times))
    if mapping.reviewed == "span":
        return [span], []
    short = 2 * (span.end_ms - span.start_ms) < end_ms - max(document.start_ms, 0)
    if mapping.reviewed == "auto" and short:
        return [span], [
            "Its labels span under half of the video, so only that span counts as reviewed;"
            " if all was watched, pass --reviewed all."
        ]
    return [Span(document.start_ms, end_ms)], []


def _by_person(
    mapped: _Mapped, mapping: TierMap
) -> dict[tuple[str, str], list[tuple[Tier, Senses]]]:
    """Tiers of one participant go together, unless two annotators made them."""
    # A tier that holds both contact and looking away is a whole timeline, so a person's own.
    whole = [
        tier
        for tier, known in mapped
        if not tier.participant and {CONTACT, AWAY} <= {s.meaning for s in known.values()}
    ]
    apart = {tier.name for tier in whole} if len(whole) > 1 else set()
    persons = defaultdict(list)
    for tier, known in mapped:
        own_name = tier.participant or (tier.name if tier.name in apart else "")
        persons[person_of(tier, mapping) or own_name].append((tier, known))
    groups = defaultdict(list)
    for person, group in persons.items():
        annotators = {tier.annotator for tier, _ in group} - {""}
        for tier, known in group:
            annotator = tier.annotator if len(annotators) > 1 else min(annotators, default="")
            groups[person, annotator].append((tier, known))
    return groups


def _check_apart(document: Document, group: _Mapped) -> None:
    """One person looks at one target at a time; tiers that disagree are two people's."""
    contact = {
        tier.name: [
            row[:2]
            for row in tier.annotations
            if row.value in known and known[row.value].meaning == CONTACT
        ]
        for tier, known in group[:MOST_TARGETS]
        if not all(sense.target.startswith(("host", "camera")) for sense in known.values())
    }
    for (one, first), (other, second) in combinations(contact.items(), 2):
        shared_ms = spans.total_ms(spans.intersect(first, second))
        if shared_ms > 0.1 * min(spans.total_ms(first), spans.total_ms(second)):
            raise MappingError(
                document.path,
                f"tiers {one!r} and {other!r} are both contact for {shared_ms / 1000:.1f} s,"
                " so they seem to be of two people or two coders",
                f'Say whose each is, as in --person "{other}=person2", or --ignore one.',
            )


def _unstated(group: _Mapped) -> Iterator[str]:
    for tier, known in group:
        if values := [repr(value[:30]) for value, sense in known.items() if not sense.stated]:
            yield (
                f"In tier {tier.name!r}, {', '.join(values[:8])} counted as looking away;"
                " --contact or --uncertain changes that."
            )
