"""From corrected labels back to the foreign tiers that they were read from, in their own words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ecs_core.formats.document import Annotation, Document, Tier, listed
from ecs_core.formats.limits import SLACK_MS
from ecs_core.formats.meaning.labelled import Labelled
from ecs_core.formats.meaning.patterns import TierMap
from ecs_core.formats.meaning.vocabulary import Code, Vocabulary
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN, Interval, Labels, Span, spans, splice

_Coded = dict[Code, list[Span]]
"""When each code applies."""


class Corrected(NamedTuple):
    tiers: list[Tier]
    """Those that differ from the file's."""
    changed: tuple[Span, ...]
    notes: list[str]


def corrected(document: Document, mapping: TierMap, read: Labelled, labels: Labels) -> Corrected:
    """The tiers, changed only where the reviewed part of `labels` differs from `read`."""
    words = Vocabulary(document, mapping, read)
    renamed = _renamed(labels, read.labels, words)
    before, after = _coded(read.labels, words, {}), _coded(labels, words, renamed)
    differing = spans.intersect(_differences(before, after), [(document.start_ms, read.end_ms)])
    changed = spans.intersect(differing, labels.reviewed)
    if words.away:
        after[words.away] = list(spans.subtract(changed, (s for c in after.values() for s in c)))
    written = {code: when for code, when in after.items() if spans.intersect(when, changed)}
    present, like = {tier.name: tier for tier in document.tiers}, read.tiers[0]
    names = dict.fromkeys([*(tier.name for tier in read.tiers), *(code.tier for code in written)])
    old = [present.get(name) or replace(like, name=name, annotations=()) for name in names]
    new = [_spliced(tier, changed, written, read.end_ms) for tier in old]
    notes = [f"Target {name!r} was taken for the file's {own!r}." for name, own in renamed.items()]
    notes += _doubts(list(written), words)
    if unreviewed_ms := spans.total_ms(differing) - spans.total_ms(changed):
        notes.append(f"{unreviewed_ms / 1000:.1f} s differ but are not reviewed, and stay as is.")
    different = [tier for tier, was in zip(new, old, strict=True) if _rows(tier) != _rows(was)]
    return Corrected(different, changed, notes)


def _renamed(labels: Labels, read: Labels, words: Vocabulary) -> dict[str, str]:
    """The file's name for each target that has another in `labels`, as after renaming it.

    That is the target that shares most time with it, or the only one on both sides.
    """
    ours, theirs = _contact(labels), _contact(read)
    strangers = [name for name in ours if words.code(CONTACT, name) not in words.senses]
    claimed = {words.code(CONTACT, name) for name in (*ours, *(t.name for t in labels.targets))}
    free = [name for name in words.targets if words.code(CONTACT, name) not in claimed]
    shared_ms = {
        (name, own): spans.total_ms(spans.intersect(ours[name], theirs.get(own, ())))
        for name in strangers
        for own in free
    }
    found: dict[str, str] = {}
    for name, own in sorted(shared_ms, key=shared_ms.__getitem__, reverse=True):
        alike = shared_ms[name, own] or len(ours) == len(words.targets) == 1
        if alike and name not in found and own not in found.values():
            found[name] = own
    return found


def _contact(labels: Labels) -> dict[str, list[Span]]:
    """By the target's name."""
    names, found = {v: labels.name_of(v) for v in labels.contact_values}, defaultdict(list)
    for row in labels.intervals:
        if row.value in names:
            found[names[row.value]].append(row.span)
    return found


def _coded(labels: Labels, words: Vocabulary, renamed: dict[str, str]) -> _Coded:
    """Looking away is left out, as is a target that does not count."""
    coded: _Coded = defaultdict(list)
    for name, when in _contact(labels).items():
        coded[words.code(CONTACT, renamed.get(name, name))] += when
    for value in (UNCERTAIN, NOT_VISIBLE):
        coded[words.code(value, value)] += [r.span for r in labels.intervals if r.value == value]
    return {code: list(spans.union(when)) for code, when in coded.items()}


def _differences(first: _Coded, second: _Coded) -> Iterator[Span]:
    for one, other in ((first, second), (second, first)):
        for code, when in one.items():
            yield from spans.subtract(when, other.get(code, ()))


def _doubts(written: Sequence[Code], words: Vocabulary) -> Iterator[str]:
    if new := [code.value or code.tier for code in written if code not in words.senses]:
        yield f"The file had no word for {listed(new)}; check it in ELAN."
    if words.away and words.away in written and len(words.for_away) > 1:
        chosen = words.away.value or words.away.tier
        yield f"Of the file's words for looking away, {chosen!r} was written; check it in ELAN."


def _spliced(tier: Tier, where: Sequence[Span], coded: _Coded, end_ms: int) -> Tier:
    """A change to the video's last frame also covers the little by which the tier outlasts it."""
    old = Labels(tuple(Interval(*row[:3]) for row in tier.annotations if row[0] < row[1]))
    last_ms = old.intervals[-1].end_ms if old.intervals else end_ms
    beyond = {end_ms: last_ms} if 0 < last_ms - end_ms <= SLACK_MS else {}
    where = [Span(start, beyond.get(end, end)) for start, end in where]
    new = [
        Interval(start, beyond.get(end, end), code.value)
        for code in coded
        if code.tier == tier.name
        for start, end in coded[code]
    ]
    points = [row for row in tier.annotations if row.start_ms == row.end_ms]
    rows = [Annotation(*row[:3]) for row in splice(old, where, new).intervals]
    return replace(tier, annotations=tuple(sorted([*rows, *points])))


def _rows(tier: Tier) -> list[tuple[int, int, str]]:
    return [row[:3] for row in tier.annotations]
