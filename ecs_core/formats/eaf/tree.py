"""An ELAN file's XML, parsed within the limits and with no entities."""

import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from ecs_core.errors import EcsError
from ecs_core.formats import limits
from ecs_core.formats.document import NotAnnotationsError, at

_REPAIR = "Open the file in ELAN and save it again, or use a backup of it."


class Tree(TreeBuilder):
    """A file's elements with their lines, built within the limits and with no entities."""

    def __init__(self, path: Path, text: str) -> None:
        super().__init__()
        self.path = path
        self.lines: dict[Element, int] = {}
        self._depth = 0
        limits.ELEMENTS.check(path, text.count("<") - text.count("</") + text.count("="))
        self._parser: Any = DefusedXMLParser(target=self, forbid_dtd=True)
        try:
            self._parser.feed(text.lstrip())
            self.root: Element = self._parser.close()
        except DefusedXmlException:
            raise EcsError(path, "it declares a DTD or XML entities", _REPAIR) from None
        except ParseError as error:
            raise EcsError(path, f"its XML is damaged or cut short ({error})", _REPAIR) from None

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        if not self.lines and tag != "ANNOTATION_DOCUMENT":
            raise NotAnnotationsError(self.path, "it is XML, but not ELAN's")
        self._depth += 1
        limits.DEPTH.check(self.path, self._depth)
        element = super().start(tag, attributes)
        self.lines[element] = self._parser.parser.CurrentLineNumber
        return element

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)

    def fault(self, element: Element, cause: str) -> EcsError:
        return EcsError(at(self.path, self.lines[element]), cause, _REPAIR)

    def integer(self, element: Element, attribute: str) -> int | None:
        text = element.get(attribute)
        if text is not None and not re.fullmatch(r"\s*-?[0-9]{1,15}\s*", text):
            raise self.fault(element, f"{attribute} is {text[:40]!r}, not a whole number of ms")
        return None if text is None else int(text)

    def by_id(self, elements: list[Element], attribute: str) -> dict[str | None, Element]:
        found: dict[str | None, Element] = {}
        for element in elements:
            if found.setdefault(element.get(attribute), element) is not element:
                raise self.fault(element, f"{attribute} {element.get(attribute)!r} is used twice")
        return found
