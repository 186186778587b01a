"""A copy of the user's ELAN file with some tiers added or corrected, and all else as it is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml.ElementTree import DefusedXMLParser

from ecs_core.formats import own
from ecs_core.formats.document import Annotation, Document, Tier, distinct_names
from ecs_core.formats.eaf import reader
from ecs_core.formats.eaf.elements import DECLARATION, Filling, add_tier, fill, text
from ecs_core.labels import spans

_Times = dict[str | None, tuple[int, int]]
"""Each annotation's start and end, by its id."""


def with_ours(original: str, tiers: Sequence[Tier]) -> str:
    """The tiers replace an earlier export's of the same source.

    The file keeps its version, so no vocabulary is added: 2.7 and 2.8 spell those differently.
    """
    root, sources = _parse(original), {own.source_of(tier.name) for tier in tiers}
    for element in root.findall("TIER"):
        if own.source_of(element.get("TIER_ID", "")) in sources:
            if _has_relatives(root, element):
                _retire(root, element)
            else:
                root.remove(element)
    named = zip(tiers, distinct_names(tiers), strict=True)
    fill(root, [Filling(add_tier(root, replace(t, name=n)), t.annotations, {}) for t, n in named])
    return text(root)


def with_corrected(original: str, document: Document) -> str:
    """Each of the document's tiers takes the place of the one of its name.

    Annotations that stay the same keep their ids, time slots and links. A tier stays whole under
    another name if it has a parent, or if other tiers' annotations depend on one that changes.
    """
    if not document.tiers:
        return re.sub(r"\A\s*<\?xml[^>]*>", DECLARATION, original)
    root, times = _parse(original), reader.spans_by_id(document.path, original)
    slots_before = set(_slots(root))
    fillings = [_make_room(root, tier, times) for tier in document.tiers]
    fill(root, fillings)
    unused = slots_before - set(_slots(root))
    for order in root.iterfind("TIME_ORDER"):
        order[:] = [slot for slot in order if slot.get("TIME_SLOT_ID") not in unused]
    timed = _slot_times(root)
    for tier, *_ in fillings:
        tier[:] = sorted(tier, key=lambda one: [timed[slot] for slot in _slots(one)])
    return text(root)


def _make_room(root: Element, tier: Tier, times: _Times) -> Filling:
    """Take out the annotations that `tier` no longer has, and say which are still to be put in."""
    old = next((one for one in root.iterfind("TIER") if one.get("TIER_ID") == tier.name), None)
    if old is None or "PARENT_REF" in old.attrib:
        if old is not None:
            _retire(root, old)
        return Filling(add_tier(root, tier), tier.annotations, {})
    entries, timed = _entries(root, old), _slot_times(root)
    missing, gone = Counter(row[:3] for row in tier.annotations), {}
    for one in old.iterfind("ANNOTATION"):
        row = (*times[_id(one)], one.findtext("*/ANNOTATION_VALUE", ""))
        # A slot without a time is placed by its neighbours, which may be gone.
        if missing[row] and all(slot in timed for slot in _slots(one)):
            missing[row] -= 1
        else:
            gone[one] = row[:2]
    children = (one for one in root.iterfind("TIER") if one.get("PARENT_REF") == tier.name)
    dependent = [times[_id(one)] for child in children for one in child.iterfind("ANNOTATION")]
    linked = {id_ for link in root.iterfind("REF_LINK_SET/*") for id_ in _linked_ids(link)}
    if spans.intersect(dependent, gone.values()) or linked & set(map(_id, gone)):
        _retire(root, old)
        new = add_tier(root, tier)
        new.attrib = {**old.attrib, "TIER_ID": tier.name}
        return Filling(new, tier.annotations, entries)
    old[:] = [one for one in old if one not in gone]
    return Filling(old, [Annotation(*row) for row in missing.elements()], entries)


def _id(annotation: Element) -> str | None:
    return next(
        (one.get("ANNOTATION_ID") for one in annotation.iterfind("*[@ANNOTATION_ID]")), None
    )


def _linked_ids(link: Element) -> list[str]:
    return " ".join(link.get(name, "") for name in ("REF1", "REF2", "REFS")).split()


def _slots(element: Element) -> list[str]:
    """Those of all the annotations in it."""
    aligned = element.iter("ALIGNABLE_ANNOTATION")
    return [one.attrib[f"TIME_SLOT_REF{edge}"] for one in aligned for edge in (1, 2)]


def _slot_times(root: Element) -> dict[str | None, int]:
    slots = root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    return {slot.get("TIME_SLOT_ID"): int(slot.attrib["TIME_VALUE"]) for slot in slots}


def _parse(original: str) -> Element:
    parser = DefusedXMLParser(target=TreeBuilder(insert_comments=True), forbid_dtd=True)
    parser.feed(original.lstrip())
    return parser.close()


def _has_relatives(root: Element, tier: Element) -> bool:
    parents = {element.get("PARENT_REF") for element in root.iterfind("TIER")}
    return "PARENT_REF" in tier.attrib or tier.get("TIER_ID") in parents


def _retire(root: Element, tier: Element) -> None:
    name = tier.attrib["TIER_ID"]
    new_name = own.retired(name)
    for element in root.iterfind("TIER"):
        for attribute in ("TIER_ID", "PARENT_REF"):
            if element.get(attribute) == name:
                element.set(attribute, new_name)


def _entries(root: Element, tier: Element) -> dict[str, str]:
    """An external vocabulary's ids show only in the annotations that use them."""
    vocabulary_ids = {
        kind.get("CONTROLLED_VOCABULARY_REF")
        for kind in root.iterfind("LINGUISTIC_TYPE")
        if kind.get("LINGUISTIC_TYPE_ID") == tier.get("LINGUISTIC_TYPE_REF")
    }
    listed = {
        value.text or "": entry.get("CVE_ID", "")
        for vocabulary in root.iterfind("CONTROLLED_VOCABULARY")
        if vocabulary.get("CV_ID") in vocabulary_ids
        for entry in vocabulary.iterfind("CV_ENTRY_ML")
        for value in entry.iterfind("CVE_VALUE")
    }
    used = tier.iterfind("ANNOTATION/*[@CVE_REF]")
    return {one.findtext("ANNOTATION_VALUE", ""): one.attrib["CVE_REF"] for one in used} | listed
