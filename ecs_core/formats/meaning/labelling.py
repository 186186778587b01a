"""From a file's tiers to labels: one set for each person and each coder or run in it."""

from dataclasses import replace

from ecs_core.files import PathLike
from ecs_core.formats import limits, own
from ecs_core.formats.document import Document, ReadOptions, listed
from ecs_core.formats.meaning import exported, foreign
from ecs_core.formats.meaning.labelled import Labelled, Timeline
from ecs_core.formats.meaning.patterns import TierMap
from ecs_core.formats.meaning.senses import foreign_tiers, may_be_gaze, senses
from ecs_core.formats.meaning.typos import check_patterns
from ecs_core.formats.reader import read


def read_labels(
    path: PathLike,
    options: ReadOptions = ReadOptions(),
    mapping: TierMap = TierMap(),
    *,
    fps: float | None = None,
    duration_ms: int | None = None,
    contact_wins: bool = False,
) -> list[Labelled]:
    """`read`, then `to_labels`."""
    document = read(path, options, fps=fps)
    check_patterns(mapping, [document])
    return to_labels(document, mapping, duration_ms=duration_ms, contact_wins=contact_wins)


def to_labels(
    document: Document,
    mapping: TierMap = TierMap(),
    *,
    duration_ms: int | None = None,
    contact_wins: bool = False,
) -> list[Labelled]:
    """Labels in the document's own times, cut off at 0 and at `duration_ms`.

    Where tiers overlap, `not_visible` wins, then `uncertain`. With `contact_wins`, as in the
    paper's evaluation, those two are left out.
    """
    found = []
    for recording, part in document.recordings().items():
        timeline = Timeline(part.path, recording, duration_ms or part.end_ms, contact_wins)
        if own.is_export(part) and (mapping.strict or not mapping.rules):
            noted = replace(part, notes=(*part.notes, *_passed_over(part, mapping)))
            made = [*exported.labelled(noted, TierMap(persons=mapping.persons), timeline)]
        else:
            made = [*exported.labelled(part, mapping, timeline)]
            made += foreign.labelled(part, mapping, timeline)
        limits.LABELLINGS.check(document.path, len(made))
        found += made
    return found


def _passed_over(document: Document, kept: TierMap) -> list[str]:
    """Beside tiers of ours, the user's own count only when asked for."""
    usual = {tier.name for tier, _ in senses(document, kept, ask=False)}
    names = [t.name for t in foreign_tiers(document) if t.name in usual or may_be_gaze(t)]
    note = f"Beside the exported tiers, {listed(names)} were not read as labels;"
    return [f"{note} --contact changes that."] if names else []
