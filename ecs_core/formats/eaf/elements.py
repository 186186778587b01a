"""Adding tiers and annotations to an ELAN file's XML, new or old."""

import re
from collections.abc import Sequence
from itertools import count
from operator import itemgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ecs_core.formats.document import Annotation, Tier

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
PLAIN_TYPE = "ecs-text"
_LAST_ID = "lastUsedAnnotationId"
_SECTIONS = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Filling(NamedTuple):
    """An empty tier and what goes on it."""

    tier: Element
    annotations: Sequence[Annotation]
    entries: dict[str, str]
    """Each value's id in the tier's vocabulary."""


def add_tier(root: Element, tier: Tier, type_id: str = PLAIN_TYPE) -> Element:
    """Still without its annotations."""
    optional = {"PARTICIPANT": tier.participant, "ANNOTATOR": tier.annotator}
    element = _insert(root, "TIER")
    element.attrib = {
        "LINGUISTIC_TYPE_REF": type_id,
        "TIER_ID": tier.name,
        **{attribute: value for attribute, value in optional.items() if value},
    }
    return element


def add_type(root: Element, type_id: str) -> Element:
    element = _insert(root, "LINGUISTIC_TYPE")
    element.attrib = {"LINGUISTIC_TYPE_ID": type_id, "TIME_ALIGNABLE": "true"}
    return element


def fill(root: Element, fillings: Sequence[Filling]) -> None:
    """With ids and time slots that the file does not have yet."""
    header, order = _section(root, "HEADER"), _section(root, "TIME_ORDER")
    last_id = header.find(f"PROPERTY[@NAME='{_LAST_ID}']")
    if last_id is None:
        last_id = SubElement(header, "PROPERTY", NAME=_LAST_ID)
    used = [element.get("ANNOTATION_ID", "") for element in root.iterfind("TIER/ANNOTATION/*")]
    ids = count(_highest([*used, last_id.text or ""]) + 1)
    edges = []
    for tier, annotations, entries in fillings:
        for start, end, value, _ in annotations:
            aligned = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION")
            aligned.set("ANNOTATION_ID", f"a{next(ids)}")
            if value in entries:
                aligned.set("CVE_REF", entries[value])
            SubElement(aligned, "ANNOTATION_VALUE").text = value
            edges += [(start, aligned, "TIME_SLOT_REF1"), (end, aligned, "TIME_SLOT_REF2")]
    last_id.text = str(next(ids) - 1)
    _add_slots(order, edges)
    plain = any(filling.tier.get("LINGUISTIC_TYPE_REF") == PLAIN_TYPE for filling in fillings)
    if plain and root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{PLAIN_TYPE}']") is None:
        add_type(root, PLAIN_TYPE)


def text(root: Element) -> str:
    indent(root, "    ")
    xml = _NOT_XML.sub(" ", tostring(root, encoding="unicode"))
    return f"{DECLARATION}\n{xml}\n"


def _add_slots(order: Element, edges: list[tuple[int, Element, str]]) -> None:
    """The old slots keep their order, which places those that have no time."""
    ids = count(_highest([slot.get("TIME_SLOT_ID", "") for slot in order]) + 1)
    merged, old = [], list(order)[::-1]
    for time_ms, aligned, attribute in sorted(edges, key=itemgetter(0)):
        while old and int(old[-1].get("TIME_VALUE", 0)) <= time_ms:
            merged.append(old.pop())
        slot_id = f"ts{next(ids)}"
        aligned.set(attribute, slot_id)
        merged.append(Element("TIME_SLOT", TIME_SLOT_ID=slot_id, TIME_VALUE=str(time_ms)))
    order[:] = merged + old[::-1]


def _section(root: Element, tag: str) -> Element:
    found = root.find(tag)
    return _insert(root, tag) if found is None else found


def _insert(root: Element, tag: str) -> Element:
    """A new child, last of its kind, in the schema's order."""
    earlier = _SECTIONS[: _SECTIONS.index(tag) + 1]
    place = len(root)
    while place and root[place - 1].tag not in earlier:
        place -= 1
    root.insert(place, Element(tag))
    return root[place]


def _highest(ids: list[str]) -> int:
    return max(map(int, re.findall("[0-9]{1,18}", " ".join(ids))), default=0)
