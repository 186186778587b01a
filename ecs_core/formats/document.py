"""An annotation file as read: its tiers, values and times, before any meaning is given to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats import limits

PREDICTION = "model prediction"
"""The tier for a model's output. By its name, a converted copy is still known as one."""


class NotAnnotationsError(EcsError):
    """The file holds something else, as opposed to annotations with a fault."""

    def __init__(self, path: Path, cause: str, remedy: str = "") -> None:
        usual = "Give an ELAN file or text export, a TextGrid, a BORIS export or a per-frame CSV."
        super().__init__(path, f"it is no annotation file ({cause})", remedy or usual)


class Annotation(NamedTuple):
    """A point in time has no length."""

    start_ms: int
    end_ms: int
    value: str = ""
    line: int = 0
    """Where the file has it; 0 if unknown."""


@dataclass(frozen=True)
class Tier:
    """Annotations in time order that do not overlap."""

    name: str
    annotations: tuple[Annotation, ...] = ()
    participant: str = ""
    annotator: str = ""
    recording: str = ""
    """Set where one file may cover several recordings."""
    confidence: tuple[tuple[int, float], ...] = field(default=(), repr=False)
    """A model's (time in ms, how likely its label is right), where it gave probabilities."""
    contact: tuple[bool | None, ...] = field(default=(), repr=False)
    """What a table's `contact` column says of each annotation, if it says anything."""

    @cached_property
    def values(self) -> list[str]:
        """Of the annotations that have a length, each once."""
        return list(dict.fromkeys(row.value for row in self.annotations if row[0] < row[1]))


class Medium(NamedTuple):
    """A linked video or sound. A position in it is the annotation's time plus `origin_ms`."""

    url: str
    origin_ms: int = 0
    relative_url: str = ""
    recording: str = ""


@dataclass(frozen=True)
class Document:
    """One file."""

    path: Path
    tiers: tuple[Tier, ...]
    media: tuple[Medium, ...] = ()
    notes: tuple[str, ...] = ()
    """What the file left open, how it was read, and the option that changes that."""
    start_ms: int = 0
    """Where its timeline begins, once `shifted`. Its coder saw nothing before that."""
    in_frames: bool = False
    """Its times are still frame numbers; `frame_times.timed` turns them into ms."""

    @property
    def predicted(self) -> bool:
        """Whether it holds a model's output."""
        return any(tier.name.casefold().startswith(PREDICTION) for tier in self.tiers)

    @property
    def end_ms(self) -> int:
        return max((row.end_ms for tier in self.tiers for row in tier.annotations), default=0)

    def recordings(self) -> dict[str, "Document"]:
        """The part for each recording; a file that names none has one, under the empty name."""
        tiers, media = defaultdict(list), defaultdict(list)
        for tier in self.tiers:
            tiers[tier.recording].append(tier)
        for medium in self.media:
            media[medium.recording].append(medium)
        shared = media.pop("", []) if len(tiers) < 2 else []
        return {
            name: replace(self, tiers=tuple(own), media=(*media[name], *shared))
            for name, own in (tiers or {"": []}).items()
        }

    def shifted(self, by_ms: int) -> "Document":
        """The same with every time `by_ms` later."""
        if not by_ms:
            return self
        tiers = (
            replace(
                tier,
                annotations=tuple(
                    Annotation(start + by_ms, end + by_ms, value, line)
                    for start, end, value, line in tier.annotations
                ),
                confidence=tuple((time_ms + by_ms, chance) for time_ms, chance in tier.confidence),
            )
            for tier in self.tiers
        )
        return replace(self, tiers=tuple(tiers), start_ms=self.start_ms + by_ms)


Times = Literal["begin,end", "begin,duration", "end,duration"]
Unit = Literal["s", "ms"]
TimecodeRate = Literal["25", "29.97", "50"]


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file can leave open. `None` goes by what the file shows."""

    times: Times | None = None
    """What the two times in a row are."""
    unit: Unit | None = None
    """The unit of times that are plain numbers."""
    timecode_rate: TimecodeRate | None = None
    """Frames a second in SMPTE time codes; 29.97 is drop-frame."""
    offset_added: bool | None = None
    """Whether ELAN added the first medium's offset to the times of a text export."""
    sliced: bool | None = None
    """Whether touching rows of a table with a column per tier are slices of one annotation."""
    first_frame: int | None = None
    """The number that a per-frame table gives the video's first frame."""
    column: str | None = None
    """The column of a per-frame table that holds the label or the probability of contact."""
    recording: str | None = None
    """The one to read from a file that covers several."""


def at(path: Path, line: int) -> str:
    """The subject of an error about one place in a file."""
    return f"{path}, line {line}" if line else str(path)


def seconds(time_ms: int) -> str:
    """`7.36`, and `7.0` for a whole second, as ELAN writes them."""
    return str(time_ms / 1000)


def listed(texts: Sequence[str], most: int = 5) -> str:
    """The first few, quoted, for a message."""
    return ", ".join([*(repr(text[:30]) for text in texts[:most]), *["..."] * (len(texts) > most)])


def collect(rows: Iterable[tuple[str, str, str, Annotation]]) -> tuple[Tier, ...]:
    """Tiers from (recording, tier, participant, annotation) rows."""
    grouped = defaultdict(list)
    for recording, name, participant, annotation in rows:
        grouped[recording, name, participant].append(annotation)
    return tuple(
        Tier(name, tuple(sorted(annotations)), participant, recording=recording)
        for (recording, name, participant), annotations in grouped.items()
    )


def check(document: Document) -> Document:
    """Return the document, or name the first line with a time that cannot be right."""
    limits.TIERS.check(document.path, len(document.tiers))
    for tier in document.tiers:
        before = Annotation(0, 0)
        for row in tier.annotations:
            if fault := _fault(row, before):
                raise EcsError(
                    at(document.path, row.line),
                    f"the annotation from {seconds(row.start_ms)} to {seconds(row.end_ms)} s"
                    f" in tier {tier.name!r} {fault}",
                    "Correct its times.",
                )
            if row.end_ms > row.start_ms:
                before = row
    return document


def _fault(row: Annotation, before: Annotation) -> str:
    if row.end_ms < row.start_ms:
        return "is reversed: it ends before it begins"
    if row.start_ms < 0:
        return "begins at a negative time"
    if row.end_ms > limits.HOURS.most * 3_600_000:
        return f"ends after the limit of {limits.HOURS.most} hours"
    if row.start_ms < min(before.end_ms, row.end_ms):
        place = f" on line {before.line}" if before.line else ""
        return f"overlaps the one{place} that ends at {seconds(before.end_ms)} s"
    return ""


def distinct_names(tiers: Iterable[Tier]) -> list[str]:
    """A name for each tier, for formats in which no two may share one."""
    names: dict[str, None] = {}
    for number, tier in enumerate(tiers, 1):
        name = " ".join(tier.name.splitlines()).strip() or "default"
        if name in names and tier.participant:
            name += f"@{tier.participant}"
        while name in names:
            name += f"-{number}"
        names[name] = None
    return list(names)
