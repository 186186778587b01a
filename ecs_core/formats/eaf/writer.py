"""Writing a new ELAN file, in version 3.0."""

from dataclasses import replace
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement

from ecs_core.formats import media, own
from ecs_core.formats.document import Document, distinct_names
from ecs_core.formats.eaf.elements import PLAIN_TYPE, Filling, add_tier, add_type, fill, text

_LABEL_TYPE = "ecs-label"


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
    fillings = []
    for tier, name in zip(document.tiers, distinct_names(document.tiers), strict=True):
        labelled = own.holds_labels(tier.name)
        element = add_tier(root, replace(tier, name=name), _LABEL_TYPE if labelled else PLAIN_TYPE)
        fillings.append(Filling(element, tier.annotations, entries if labelled else {}))
    fill(root, fillings)
    add_type(root, _LABEL_TYPE).set("CONTROLLED_VOCABULARY_REF", _LABEL_TYPE)
    SubElement(root, "LANGUAGE", LANG_ID="und", LANG_LABEL="undetermined (und)")
    vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID=_LABEL_TYPE)
    SubElement(vocabulary, "DESCRIPTION", LANG_REF="und").text = "What the person looks at"
    for value, entry_id in entries.items():
        entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=entry_id)
        SubElement(entry, "CVE_VALUE", LANG_REF="und").text = value
    return text(root)
