"""A copy of the user's ELAN file with some tiers added or corrected, and all else as it is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml.ElementTree import DefusedXMLParser

from ecs_core.formats import own
from ecs_core.formats.document import Tier, distinct_names
from ecs_core.formats.eaf.elements import DECLARATION, Filling, add_tier, fill, text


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


def with_corrected(original: str, tiers: Sequence[Tier]) -> str:
    """Each tier takes the place of the one of its name, with that one's type and vocabulary.

    One that has a parent or dependent tiers stays under another name, so that those hold.
    """
    if not tiers:
        return re.sub(r"\A\s*<\?xml[^>]*>", DECLARATION, original)
    root, fillings = _parse(original), []
    by_name = {element.get("TIER_ID"): element for element in root.iterfind("TIER")}
    for tier in tiers:
        old = by_name.get(tier.name)
        if old is not None and _has_relatives(root, old):
            _retire(root, old)
        if old is None or "PARENT_REF" in old.attrib:
            fillings.append(Filling(add_tier(root, tier), tier.annotations, {}))
            continue
        element = old if old.get("TIER_ID") == tier.name else add_tier(root, tier)
        fillings.append(Filling(element, tier.annotations, _entries(root, old)))
        element.attrib = {**old.attrib, "TIER_ID": tier.name}
        del element[:]
    fill(root, fillings)
    return text(root)


def _parse(original: str) -> Element:
    parser = DefusedXMLParser(target=TreeBuilder(insert_comments=True), forbid_dtd=True)
    parser.feed(original.lstrip())
    return parser.close()


def _has_relatives(root: Element, tier: Element) -> bool:
    parents = {element.get("PARENT_REF") for element in root.iterfind("TIER")}
    return "PARENT_REF" in tier.attrib or tier.get("TIER_ID") in parents


def _retire(root: Element, tier: Element) -> None:
    name = tier.get("TIER_ID")
    new_name = f"{name} before {datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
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
