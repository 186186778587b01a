"""An ELAN file's XML, parsed within the limits and with no entities."""

import re
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from ecs_core.errors import EcsError
from ecs_core.formats import limits
from ecs_core.formats.document import NotAnnotationsError, at

_INTEGER = re.compile(r"\s*-?[0-9]{1,15}\s*")
_REPAIR = "Open the file in ELAN and save it again, or use a backup of it."


class Tree:
    """A file's elements with their lines."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.lines: dict[Element, int] = {}
        limits.ELEMENTS.check(path, text.count("<") - text.count("</") + text.count("="))
        try:
            self._build(text.lstrip())
        except DefusedXmlException:
            raise EcsError(path, "it declares a DTD or XML entities", _REPAIR) from None
        except ParseError as error:
            self._check_shape()
            raise EcsError(path, f"its XML is damaged or cut short ({error})", _REPAIR) from None
        self._check_shape()

    @property
    def root(self) -> Element:
        return next(iter(self.lines))

    def fault(self, element: Element, cause: str) -> EcsError:
        return EcsError(at(self.path, self.lines[element]), cause, _REPAIR)

    def integer(self, element: Element, attribute: str) -> int | None:
        text = element.get(attribute)
        if text is not None and not _INTEGER.fullmatch(text):
            raise self.fault(element, f"{attribute} is {text[:40]!r}, not a whole number of ms")
        return None if text is None else int(text)

    def by_id(self, elements: list[Element], attribute: str) -> dict[str | None, Element]:
        found: dict[str | None, Element] = {}
        for element in elements:
            if found.setdefault(element.get(attribute), element) is not element:
                raise self.fault(element, f"{attribute} {element.get(attribute)!r} is used twice")
        return found

    def _build(self, text: str) -> None:
        """Expat calls the builder directly: the parser's own handlers take twice as long."""
        builder, lines = TreeBuilder(), self.lines
        parser: Any = DefusedXMLParser(target=builder, forbid_dtd=True)
        expat = parser.parser

        def start(tag: str, attributes: dict[str, str]) -> None:
            lines[builder.start(tag, attributes)] = parser.parser.CurrentLineNumber

        expat.ordered_attributes = False
        expat.StartElementHandler, expat.EndElementHandler = start, builder.end
        parser.feed(text)
        parser.close()

    def _check_shape(self) -> None:
        """Of as much as was parsed."""
        if self.lines and self.root.tag != "ANNOTATION_DOCUMENT":
            raise NotAnnotationsError(self.path, "it is XML, but not ELAN's")
        level, depth = list(islice(self.lines, 1)), 0
        while level:
            level, depth = list(chain.from_iterable(level)), depth + 1
            limits.DEPTH.check(self.path, depth)
