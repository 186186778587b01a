"""From a file's tiers to labels: one set for each person and each coder or run in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal

from ecs_core.errors import EcsError
from ecs_core.formats import limits, own
from ecs_core.formats.document import Annotation, Document, ReadOptions, Tier, at
from ecs_core.formats.meaning.patterns import MappingError, TierMap, is_ignored, person_of
from ecs_core.formats.meaning.senses import Senses, listed, passed_over, senses
from ecs_core.formats.reader import PathLike, read
from ecs_core.formats.tables.predictions import AWAY
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN, Interval, Labels, Span, Target, spans
from ecs_core.labels.edits import crop
from ecs_core.labels.intervals import PLAIN_VALUES

_MOST_TARGETS = 100
_Key = tuple[str, bool] | str
"""A target's name and whether it counts as contact, or one of the plain values."""


@dataclass(frozen=True)
class Labelled:
    """One person's labels by one coder or run."""

    person: str
    """Empty if the file names nobody."""
    kind: Literal["run", "coder", ""]
    """Empty for a foreign file that is not a model's output."""
    name: str
    """The run, coder or annotator, if the file names one."""
    labels: Labels
    end_ms: int
    recording: str = ""
    notes: tuple[str, ...] = ()
    tiers: tuple[Tier, ...] = field(default=(), repr=False)
    """The ones that it was made from."""


def read_labels(
    path: PathLike,
    options: ReadOptions = ReadOptions(),
    mapping: TierMap = TierMap(),
    *,
    fps: float | None = None,
    duration_ms: int | None = None,
    contact_wins: bool = False,
) -> list[Labelled]:
    """`read`, then `to_labels`."""
    document = read(path, options, fps=fps)
    return to_labels(document, mapping, duration_ms=duration_ms, contact_wins=contact_wins)


def to_labels(
    document: Document,
    mapping: TierMap = TierMap(),
    *,
    duration_ms: int | None = None,
    contact_wins: bool = False,
) -> list[Labelled]:
    """Labels in the document's own times, cut off at 0 and at `duration_ms`.

    Where tiers overlap, `not_visible` wins, then `uncertain`. With `contact_wins`, as in the
    paper's evaluation, those two are left out.
    """
    found = []
    for recording, part in document.recordings().items():
        maker = _Maker(part, mapping, recording, duration_ms or part.end_ms, contact_wins)
        made = [*maker.ours(), *maker.foreign()]
        limits.LABELLINGS.check(document.path, len(made))
        found += made
    return found


@dataclass(frozen=True)
class _Maker:
    document: Document
    mapping: TierMap
    recording: str
    end_ms: int
    contact_wins: bool

    def ours(self) -> Iterable[Labelled]:
        groups, doubts = defaultdict(list), self.document.notes
        if unread := passed_over(self.document, self.mapping):
            doubts += (
                f"Beside the exported tiers, {listed(unread)} were not read as labels;"
                " --contact changes that.",
            )
        for tier in self.document.tiers:
            if source := own.source_of(tier.name):
                groups[source].append(tier)
        for (person, kind, name), tiers in groups.items():
            if any(is_ignored(tier, self.mapping) for tier in tiers):
                continue
            parts: defaultdict[str, list[Annotation]] = defaultdict(list)
            for tier in tiers:
                parts[own.part_of(tier.name)] += tier.annotations
            rows: defaultdict[_Key, list[Span]] = defaultdict(list)
            for part in ("contact", "other"):
                for start, end, value, line in parts[part]:
                    rows[self._own_key(part, value.strip(), line)].append(Span(start, end))
            notes = [
                Interval(row[0], row[1], "", own.unescape(row.value)) for row in parts["notes"]
            ]
            reviewed = [row[:2] for row in parts["reviewed"] if kind == "coder"]
            labels = self._labels(rows, reviewed, sorted(notes))
            person = person_of(Tier(tiers[0].name, participant=person), self.mapping) or person
            yield Labelled(
                person, kind, name, labels, self.end_ms, self.recording, doubts, tuple(tiers)
            )

    def foreign(self) -> Iterable[Labelled]:
        mapped = senses(self.document, self.mapping)
        times = [time for tier, _ in mapped for row in tier.annotations for time in row[:2]]
        if not times:
            return
        reviewed, notes = Span(self.document.start_ms, self.end_ms), list(self.document.notes)
        short = 2 * (max(times) - min(times)) < self.end_ms - max(self.document.start_ms, 0)
        if self.mapping.reviewed == "span" or (self.mapping.reviewed == "auto" and short):
            reviewed = Span(min(times), max(times))
            if self.mapping.reviewed == "auto" and not self.document.predicted:
                notes.append(
                    "Its labels span under half of the video, so only that span counts as"
                    " reviewed; if all was watched, pass --reviewed all."
                )
        for (person, annotator), group in self._by_person(mapped).items():
            self._check_apart(group)
            rows: defaultdict[_Key, list[Span]] = defaultdict(list)
            for tier, known in group:
                for start, end, value, _ in tier.annotations:
                    sense = known.get(value)
                    if sense and sense.meaning in PLAIN_VALUES:
                        named = sense.meaning == CONTACT and sense.target
                        rows[(sense.target, True) if named else sense.meaning].append(
                            Span(start, end)
                        )
            if self.document.predicted:
                # A model says nothing about the frames before its first row and after its last.
                last_ms = max(tier.annotations[-1].end_ms for tier, _ in group)
                rows[NOT_VISIBLE] += [Span(0, self.document.start_ms), Span(last_ms, self.end_ms)]
            yield Labelled(
                person,
                "run" if self.document.predicted else "",
                annotator,
                self._labels(rows, [] if self.document.predicted else [reviewed], []),
                self.end_ms,
                self.recording,
                (*notes, *_unstated(group)),
                tuple(tier for tier, _ in group),
            )

    def _own_key(self, part: str, value: str, line: int) -> _Key:
        if value.casefold() in PLAIN_VALUES or (part == "contact" and not value):
            return value.casefold() or CONTACT
        if not value:
            raise EcsError(
                at(self.document.path, line),
                "an annotation on the 'other' tier has no value",
                "Give it one: uncertain, not_visible, or what is looked at.",
            )
        return own.unescape(value), part == "contact"

    def _by_person(
        self, mapped: Sequence[tuple[Tier, Senses]]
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
            persons[person_of(tier, self.mapping) or own_name].append((tier, known))
        groups = defaultdict(list)
        for person, group in persons.items():
            annotators = {tier.annotator for tier, _ in group} - {""}
            for tier, known in group:
                annotator = tier.annotator if len(annotators) > 1 else min(annotators, default="")
                groups[person, annotator].append((tier, known))
        return groups

    def _check_apart(self, group: Sequence[tuple[Tier, Senses]]) -> None:
        """One person looks at one target at a time; tiers that disagree are two people's."""
        contact = {
            tier.name: [
                row[:2]
                for row in tier.annotations
                if row.value in known and known[row.value].meaning == CONTACT
            ]
            for tier, known in group[:_MOST_TARGETS]
            if not all(sense.target.startswith(("host", "camera")) for sense in known.values())
        }
        for (one, first), (other, second) in combinations(contact.items(), 2):
            shared_ms = spans.total_ms(spans.intersect(first, second))
            if shared_ms > 0.1 * min(spans.total_ms(first), spans.total_ms(second)):
                raise MappingError(
                    self.document.path,
                    f"tiers {one!r} and {other!r} are both contact for {shared_ms / 1000:.1f} s,"
                    " so they seem to be of two people or two coders",
                    f'Say whose each is, as in --person "{other}=person2", or --ignore one.',
                )

    def _labels(
        self,
        rows: dict[_Key, list[Span]],
        reviewed: Sequence[tuple[int, int]],
        notes: list[Interval],
    ) -> Labels:
        named = [key for key in rows if isinstance(key, tuple)]
        if len(named) > _MOST_TARGETS:
            raise MappingError(
                self.document.path,
                f"it would have {len(named)} targets, over the limit of {_MOST_TARGETS}",
                "Map only the tiers and values that are about gaze.",
            )
        ids: dict[_Key, str] = {key: f"t{number}" for number, key in enumerate(named, 1)}
        unclear: list[_Key] = [] if self.contact_wins else [NOT_VISIBLE, UNCERTAIN]
        order = [*unclear, *sorted(named, key=lambda key: not key[1]), CONTACT]
        free: tuple[Span, ...] = (Span(0, self.end_ms),)
        intervals: list[Interval] = []
        for key in order:
            value = ids.get(key) or str(key)
            taken = _separate(rows.get(key, []))
            intervals += crop((Interval(*span, value) for span in taken), free)
            free = spans.subtract(free, taken)
        return Labels(
            _noted(sorted(intervals), notes),
            tuple(Target(ids[key], *key) for key in named),
            spans.intersect(reviewed, [(0, self.end_ms)]),
        ).check()


def _separate(rows: list[Span]) -> list[Span]:
    """Join the spans that overlap; those that only touch stay two."""
    joined: list[Span] = []
    for row in sorted(row for row in rows if row.start_ms < row.end_ms):
        if joined and row.start_ms < joined[-1].end_ms:
            joined[-1] = Span(joined[-1].start_ms, max(row.end_ms, joined[-1].end_ms))
        else:
            joined.append(row)
    return joined


def _noted(intervals: list[Interval], notes: list[Interval]) -> tuple[Interval, ...]:
    """Each note goes to the first interval that it overlaps."""
    index = 0
    for note in notes:
        while index < len(intervals) and intervals[index].end_ms <= note.start_ms:
            index += 1
        if index < len(intervals) and intervals[index].start_ms < note.end_ms:
            texts = filter(None, (intervals[index].note, note.note))
            intervals[index] = intervals[index]._replace(note="\n".join(texts))
    return tuple(intervals)


def _unstated(group: Sequence[tuple[Tier, Senses]]) -> Iterable[str]:
    for tier, known in group:
        if values := [repr(value[:30]) for value, sense in known.items() if not sense.stated]:
            yield (
                f"In tier {tier.name!r}, {', '.join(values[:8])} counted as looking away;"
                " --contact or --uncertain changes that."
            )
