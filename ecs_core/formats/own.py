"""Labels as tiers that any format can hold, and back.

A tier's name says whose labels they are and who made them: `person1 contact [run default]`.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from ecs_core.formats.document import Annotation, Document, Tier
from ecs_core.labels.intervals import CONTACT, NOT_VISIBLE, PLAIN_VALUES, UNCERTAIN, Labels

Kind = Literal["run", "coder"]
_NAME = re.compile(
    r"(.*?) (contact|other|reviewed|notes|video) \[(run|coder) (.*)\]", re.IGNORECASE
)
_RETIRED = re.compile(r" before \d{4}-\d\d-\d\d \d\d:\d\d:\d\d\Z")
# What tab-separated text, XML or a TextGrid would lose, and the bracket that ends a name's part.
_FRAGILE = re.compile(
    r"[\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|^\s|\s\Z|\[(?=(?i:run|coder) )"
)


class Source(NamedTuple):
    person: str
    kind: Kind
    name: str


def from_labels(
    labels: Labels, person: str, kind: Kind, name: str, video_name: str, duration_ms: int
) -> tuple[Tier, ...]:
    """The tiers for one person's labels.

    The `video` tier spans the video, so that its name and length, and a run without a single
    label, survive in formats that hold nothing but rows.
    """
    names = {target.id: _escape_target(target.name or target.id) for target in labels.targets}
    contact = labels.contact_values
    parts: dict[str, list[Annotation]] = {"contact": [], "other": []}
    if kind == "coder":
        parts["reviewed"] = [Annotation(*span, "reviewed") for span in labels.reviewed]
    for start, end, value, note in labels.intervals:
        part = "contact" if value in contact else "other"
        parts[part].append(Annotation(start, end, names.get(value, value)))
        if note:
            parts.setdefault("notes", []).append(Annotation(start, end, _escape(note)))
    parts["video"] = [Annotation(0, duration_ms, _escape(video_name))]
    return tuple(
        Tier(
            f"{_escape(person)} {part} [{kind} {_escape(name)}]",
            tuple(annotations),
            participant=person,
            annotator=name if kind == "coder" else "",
        )
        for part, annotations in parts.items()
    )


def source_of(tier_name: str) -> Source | None:
    """`None` for a tier that is not ours."""
    if not tier_name.endswith("]") or not (match := _NAME.fullmatch(tier_name[:1000])):
        return None
    kind: Kind = "run" if match[3].lower() == "run" else "coder"
    return Source(unescape(match[1]), kind, unescape(match[4]))


def retired(tier_name: str) -> str:
    """The name under which a tier stays in a file beside the one that took its place."""
    return f"{tier_name} before {datetime.now(UTC):%Y-%m-%d %H:%M:%S}"


def is_retired(tier_name: str) -> bool:
    return bool(_RETIRED.search(tier_name))


def is_export(document: Document) -> bool:
    """Whether any of its tiers are ours."""
    return any(source_of(tier.name) for tier in document.tiers)


def part_of(tier_name: str) -> str:
    """`contact`, `other`, `reviewed`, `notes` or `video`; empty for a tier that is not ours."""
    match = _NAME.fullmatch(tier_name[:1000])
    return match[2].lower() if match else ""


def holds_labels(tier_name: str) -> bool:
    return part_of(tier_name) in ("contact", "other")


def vocabulary(tiers: Iterable[Tier]) -> list[str]:
    """The values that a coder may choose from in ELAN."""
    used = (row.value for tier in tiers if holds_labels(tier.name) for row in tier.annotations)
    return list(dict.fromkeys([*filter(None, used), *PLAIN_VALUES]))


def contact_flags(tier: Tier) -> list[bool | None]:
    """Whether each annotation is contact; `None` if that is unknown, or it is no label of ours."""
    usual = {"contact": True, "other": False}.get(part_of(tier.name))
    plain = {} if usual is None else {CONTACT: True, UNCERTAIN: None, NOT_VISIBLE: None}
    return [plain.get(row.value.casefold(), usual) for row in tier.annotations]


def video_of(tiers: Sequence[Tier]) -> Annotation | None:
    """The span and name of the video that the tiers were exported from."""
    rows = (row for tier in tiers if part_of(tier.name) == "video" for row in tier.annotations)
    return next((row._replace(value=unescape(row.value)) for row in rows), None)


def unescape(text: str) -> str:
    return re.sub(r"(?i)\\u((?!d[89a-f])[0-9a-f]{4})", lambda code: chr(int(code[1], 16)), text)


def _escape(text: str) -> str:
    return _FRAGILE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _escape_target(name: str) -> str:
    """A target that is called `uncertain` must not come back as the plain value."""
    return f"\\u{ord(name[0]):04x}{name[1:]}" if name.casefold() in PLAIN_VALUES else _escape(name)
