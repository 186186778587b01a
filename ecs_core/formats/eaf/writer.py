"""Writing ELAN files: a new one in version 3.0, or a copy of the user's with tiers added."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ecs_core.formats import media, own
from ecs_core.formats.document import Document, Tier, distinct_names
from ecs_core.formats.eaf.tree import Tree

_PLAIN_TYPE, _LABEL_TYPE = "ecs-text", "ecs-label"
_LAST_ID = "lastUsedAnnotationId"
_SECTIONS = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render(document: Document) -> str:
    root = Element(
        "ANNOTATION_DOCUMENT",
        {
            "AUTHOR": "",
            "DATE": datetime.now(UTC).isoformat(timespec="seconds"),
            "FORMAT": "3.0",
            "VERSION": "3.0",
            "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
            "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
        },
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    for medium in document.media:
        optional = {"RELATIVE_MEDIA_URL": medium.relative_url, "TIME_ORIGIN": medium.origin_ms}
        SubElement(
            header,
            "MEDIA_DESCRIPTOR",
            {name: str(value) for name, value in optional.items() if value},
            MEDIA_URL=medium.url,
            MIME_TYPE=media.mime_type(medium),
        )
    entries = {value: f"cv{n}" for n, value in enumerate(own.vocabulary(document.tiers), 1)}
    _add_tiers(root, document.tiers, entries)
    _add_type(root, _LABEL_TYPE).set("CONTROLLED_VOCABULARY_REF", _LABEL_TYPE)
    SubElement(root, "LANGUAGE", LANG_ID="und", LANG_LABEL="undetermined (und)")
    vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=_LABEL_TYPE)
    SubElement(vocabulary, "DESCRIPTION", LANG_REF="und").text = "What the person looks at"
    for value, entry_id in entries.items():
        entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=entry_id)
        SubElement(entry, "CVE_VALUE", LANG_REF="und").text = value
    return _text(root)


def render_into(path: Path, original: str, tiers: Sequence[Tier]) -> str:
    """The original with the tiers added; they replace an earlier export's of the same source.

    The file keeps its version, so no vocabulary is added: 2.7 and 2.8 spell those differently.
    """
    root = Tree(path, original).root
    sources = {own.source_of(tier.name) for tier in tiers}
    parents = {element.get("PARENT_REF") for element in root.iterfind("TIER")}
    for element in root.findall("TIER"):
        name = element.get("TIER_ID", "")
        if own.source_of(name) in sources:
            if name in parents:
                _retire(root, name)
            else:
                root.remove(element)
    _add_tiers(root, tiers, {})
    return _text(root)


def _retire(root: Element, name: str) -> None:
    """Keep, under another name, an earlier tier of ours that the user's tiers depend on."""
    new_name = f"{name} before {datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
    for element in root.iterfind("TIER"):
        for attribute in ("TIER_ID", "PARENT_REF"):
            if element.get(attribute) == name:
                element.set(attribute, new_name)


def _add_tiers(root: Element, tiers: Sequence[Tier], entries: dict[str, str]) -> None:
    header, order = _section(root, "HEADER"), _section(root, "TIME_ORDER")
    last_id = header.find(f"PROPERTY[@NAME='{_LAST_ID}']")
    if last_id is None:
        last_id = SubElement(header, "PROPERTY", NAME=_LAST_ID)
    used = [element.get("ANNOTATION_ID", "") for element in root.iterfind("TIER/ANNOTATION/*")]
    ids = count(_highest([*used, last_id.text or ""]) + 1)
    slot_ids = count(_highest([slot.get("TIME_SLOT_ID", "") for slot in order]) + 1)
    slots = []
    for tier, name in zip(tiers, distinct_names(tiers), strict=True):
        labelled = bool(entries) and own.holds_labels(tier.name)
        optional = {"PARTICIPANT": tier.participant, "ANNOTATOR": tier.annotator}
        element = _insert(root, "TIER")
        element.attrib = {
            "LINGUISTIC_TYPE_REF": _LABEL_TYPE if labelled else _PLAIN_TYPE,
            "TIER_ID": name,
            **{attribute: value for attribute, value in optional.items() if value},
        }
        for start, end, value, _ in tier.annotations:
            aligned = SubElement(SubElement(element, "ANNOTATION"), "ALIGNABLE_ANNOTATION")
            aligned.set("ANNOTATION_ID", f"a{next(ids)}")
            if labelled and value in entries:
                aligned.set("CVE_REF", entries[value])
            SubElement(aligned, "ANNOTATION_VALUE").text = value
            slots += [(start, aligned, "TIME_SLOT_REF1"), (end, aligned, "TIME_SLOT_REF2")]
    merged, old = [], list(order)[::-1]
    for time_ms, aligned, attribute in sorted(slots, key=lambda slot: slot[0]):
        while old and int(old[-1].get("TIME_VALUE", 0)) <= time_ms:
            merged.append(old.pop())
        slot_id = f"ts{next(slot_ids)}"
        aligned.set(attribute, slot_id)
        merged.append(Element("TIME_SLOT", TIME_SLOT_ID=slot_id, TIME_VALUE=str(time_ms)))
    order[:] = merged + old[::-1]
    last_id.text = str(next(ids) - 1)
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{_PLAIN_TYPE}']") is None:
        _add_type(root, _PLAIN_TYPE)


def _add_type(root: Element, name: str) -> Element:
    element = _insert(root, "LINGUISTIC_TYPE")
    element.attrib = {"LINGUISTIC_TYPE_ID": name, "TIME_ALIGNABLE": "true"}
    return element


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
    return max((int(digits) for id_ in ids for digits in re.findall("[0-9]{1,18}", id_)), default=0)


def _text(root: Element) -> str:
    indent(root, "    ")
    xml = _NOT_XML.sub(" ", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'
