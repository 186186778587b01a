"""Giving times to a document that counts in frames."""

from dataclasses import replace

from ecs_core.formats import limits
from ecs_core.formats.document import Annotation, Document
from ecs_core.labels import FrameTable


def regular(document: Document, fps: float) -> FrameTable:
    """Even frames for a document `in_frames` that comes without its video."""
    limits.HOURS.check(document.path, document.end_ms / fps / 3600)
    return FrameTable.regular(fps, round(min(document.end_ms + 1, limits.LINES.most) / fps * 1000))


def timed(document: Document, frames: FrameTable) -> Document:
    """Turn frame numbers into times. Frames past the table's end get times past it too."""
    if not document.in_frames:
        return document
    edges, count, step_ms = frames.edges_ms.tolist(), len(frames), frames.step_ms

    def time_ms(frame: int) -> int:
        return edges[frame] if frame <= count else edges[-1] + round((frame - count) * step_ms)

    tiers = (
        replace(
            tier,
            annotations=tuple(
                Annotation(time_ms(start), time_ms(end), value, line)
                for start, end, value, line in tier.annotations
            ),
            confidence=tuple((time_ms(frame), chance) for frame, chance in tier.confidence),
        )
        for tier in document.tiers
    )
    return replace(document, tiers=tuple(tiers), in_frames=False)
