"""Annotation files: reading and writing them, and what their tiers mean as labels."""

from ecs_core.formats.document import (
    Annotation,
    Document,
    Medium,
    NotAnnotationsError,
    ReadOptions,
    Tier,
)
from ecs_core.formats.meaning.labelled import Labelled
from ecs_core.formats.meaning.labelling import read_labels, to_labels
from ecs_core.formats.meaning.patterns import MappingError, TierMap
from ecs_core.formats.meaning.typos import check_patterns
from ecs_core.formats.media import link, on_one_clock
from ecs_core.formats.own import from_labels
from ecs_core.formats.reader import SUFFIXES, find, read
from ecs_core.formats.writer import write

__all__ = [
    "SUFFIXES",
    "Annotation",
    "Document",
    "Labelled",
    "MappingError",
    "Medium",
    "NotAnnotationsError",
    "ReadOptions",
    "Tier",
    "TierMap",
    "check_patterns",
    "find",
    "from_labels",
    "link",
    "on_one_clock",
    "read",
    "read_labels",
    "to_labels",
    "write",
]
