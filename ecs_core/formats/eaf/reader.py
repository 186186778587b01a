"""Reading ELAN's own files, versions 2.3 to 3.0."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ecs_core.formats import limits
from ecs_core.formats.document import Annotation, Document, Medium, Tier
from ecs_core.formats.eaf.tree import Tree

Spans = dict[Element, tuple[int, int]]


def parse(path: Path, text: str) -> Document:
    tree = Tree(path, text)
    header = tree.root.find("HEADER")
    if header is not None and header.get("TIME_UNITS", "milliseconds") != "milliseconds":
        raise tree.fault(header, "its times are not in milliseconds")
    spans = _spans(tree)
    tiers = tuple(
        Tier(
            tier.get("TIER_ID", ""),
            tuple(sorted(_annotations(tree, tier, spans))),
            tier.get("PARTICIPANT", "").strip(),
            tier.get("ANNOTATOR", "").strip(),
        )
        for tier in tree.root.iterfind("TIER")
    )
    media = tuple(
        Medium(
            element.get("MEDIA_URL", ""),
            tree.integer(element, "TIME_ORIGIN") or 0,
            element.get("RELATIVE_MEDIA_URL", ""),
        )
        for element in tree.root.iterfind("HEADER/MEDIA_DESCRIPTOR")
    )
    return Document(path, tiers, media)


def spans_by_id(path: Path, text: str) -> dict[str | None, tuple[int, int]]:
    """Each annotation's start and end."""
    return {one.get("ANNOTATION_ID"): span for one, span in _spans(Tree(path, text)).items()}


def _spans(tree: Tree) -> Spans:
    spans = _aligned_spans(tree)
    _add_referring_spans(tree, spans)
    return spans


def _annotations(tree: Tree, tier: Element, spans: Spans) -> Iterator[Annotation]:
    for element in tier.iterfind("ANNOTATION/*"):
        if element not in spans:
            raise tree.fault(element, "the annotation has no times, nor a parent that has")
        yield Annotation(
            *spans[element], element.findtext("ANNOTATION_VALUE", ""), tree.lines[element]
        )


def _aligned_spans(tree: Tree) -> Spans:
    slots = tree.by_id(tree.root.findall("TIME_ORDER/TIME_SLOT"), "TIME_SLOT_ID")
    times = {slot: tree.integer(element, "TIME_VALUE") for slot, element in slots.items()}
    spans = {}
    for tier in _parents_first(tree):
        ends = {
            element: (element.get("TIME_SLOT_REF1"), element.get("TIME_SLOT_REF2"))
            for element in tier.iter("ALIGNABLE_ANNOTATION")
        }
        _interpolate(dict(ends.values()), times)
        for element, (first, second) in ends.items():
            start, end = times.get(first), times.get(second)
            if start is None or end is None:
                raise tree.fault(element, "the annotation's time slot is missing or has no time")
            spans[element] = (start, end)
    return spans


def _parents_first(tree: Tree) -> list[Element]:
    tiers = tree.by_id(tree.root.findall("TIER"), "TIER_ID")
    limits.TIERS.check(tree.path, len(tiers))

    def depth(tier: Element | None) -> int:
        levels = 0
        while tier is not None and "PARENT_REF" in tier.attrib:
            tier, levels = tiers.get(tier.attrib["PARENT_REF"]), levels + 1
            limits.DEPTH.check(tree.path, levels)
        return levels

    return sorted(tiers.values(), key=depth)


def _interpolate(
    following: dict[str | None, str | None], times: dict[str | None, int | None]
) -> None:
    """Spread the slots that have no time evenly between the known ones along their chain."""
    for first in [slot for slot, after in following.items() if times.get(after) is None]:
        if (start := times.get(first)) is None or first not in following:
            continue
        chain = [following.pop(first)]
        while times.get(chain[-1]) is None and chain[-1] in following:
            chain.append(following.pop(chain[-1]))
        if (end := times.get(chain[-1])) is not None:
            for step, slot in enumerate(chain[:-1], 1):
                times[slot] = start + (end - start) * step // len(chain)


def _add_referring_spans(tree: Tree, spans: Spans) -> None:
    """Siblings on one tier share their parent's span equally."""
    tree.by_id(tree.root.findall("TIER/ANNOTATION/*"), "ANNOTATION_ID")
    children: defaultdict[str | None, defaultdict[Element, list[Element]]]
    children = defaultdict(lambda: defaultdict(list))
    for tier in tree.root.iterfind("TIER"):
        for element in tier.iter("REF_ANNOTATION"):
            children[element.get("ANNOTATION_REF")][tier].append(element)
    parents = [parent for parent in spans if parent.get("ANNOTATION_ID") in children]
    while parents:
        parent = parents.pop()
        start, end = spans[parent]
        for siblings in children.pop(parent.get("ANNOTATION_ID"), {}).values():
            count = len(siblings)
            for index, child in enumerate(_in_order(tree, siblings)):
                first, last = ((end - start) * step // count for step in (index, index + 1))
                spans[child] = (start + first, start + last)
            parents += siblings


def _in_order(tree: Tree, siblings: list[Element]) -> list[Element]:
    after = {element.get("PREVIOUS_ANNOTATION"): element for element in siblings}
    if len(siblings) == 1 or list(after) == [None]:
        return siblings
    ordered: list[Element] = []
    previous = None
    while previous in after:
        ordered.append(after.pop(previous))
        previous = ordered[-1].get("ANNOTATION_ID")
    if len(ordered) < len(siblings):
        raise tree.fault(siblings[0], "the chain of PREVIOUS_ANNOTATION is broken")
    return ordered
