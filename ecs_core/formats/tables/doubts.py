"""Settling what a table leaves open about its times: their unit, rate and roles."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from statistics import median

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.document import ReadOptions, at
from ecs_core.formats.tables.rows import Row
from ecs_core.formats.tables.timing import BEGIN_END, Column, Timing


def settle_unit(
    timing: Timing, rows: Sequence[Row], options: ReadOptions, *, usually_seconds: bool = False
) -> tuple[Timing, list[str]]:
    """For plain numbers, so far taken as seconds, that nothing in the table gives a unit."""
    cells = [row.get(place) for row in rows for place in timing.places]
    in_ms = replace(
        timing,
        times=tuple((Column(time[0].place, clock.ms_spelling(cells)),) for time in timing.times),
    )
    if options.unit:
        return timing if options.unit == "s" else in_ms, []
    if any((clock.number(cell) or 0) % 1 for cell in cells):
        return timing, []
    spans = replace(timing, times=timing.times[:2], roles=BEGIN_END).spans(rows[:2000])
    if not spans:
        return timing, []
    length = median(end - start if end > start else end for _, start, end in spans) / 1000
    latest = max(max(start, end) for _, start, end in spans) / 1000
    decimals = any(clock.shape(cell) == "decimal" for cell in cells)
    # No annotation is usually shorter than a frame, and no recording shorter than a second.
    if length >= 40 and latest >= 1000 and not decimals:
        return in_ms, []
    if latest < 10_000 and (length < 40 or (latest < 1000 and (decimals or usually_seconds))):
        doubt = "Its times are whole numbers, read as seconds; if they are ms, pass --unit ms."
        return timing, [] if decimals else [doubt]
    raise EcsError(
        at(timing.path, rows[0].line),
        f"times such as {cells[1]} could be seconds or milliseconds",
        "Say which with --unit s or --unit ms.",
    )


def settle_rate(
    timing: Timing, rows: Sequence[Row], options: ReadOptions
) -> tuple[Timing, list[str]]:
    """For time codes: the lowest rate that fits, if a higher one would surely have shown."""
    places = [time[0].place for time in timing.times if time[0].spelling == "timecode"]
    codes = {row.get(place) for row in rows for place in places[:2]}
    frames = [clock.frame_of(code) for code in codes if clock.shape(code) == "timecode"]
    if options.timecode_rate or not frames:
        return replace(timing, rate=options.timecode_rate or timing.rate), []
    fitting = [rate for rate, count in clock.FRAMES_A_SECOND.items() if max(frames) < count]
    rate, *others = fitting or ["50"]
    if others:
        chance = (clock.FRAMES_A_SECOND[rate] / clock.FRAMES_A_SECOND[others[0]]) ** len(frames)
        if chance > 0.001:
            raise EcsError(
                at(timing.path, rows[0].line),
                "its SMPTE time codes do not say their frame rate",
                f"Give it with --timecode-rate ({', '.join(fitting)}).",
            )
    return replace(timing, rate=rate), [
        f"Its SMPTE time codes do not say their frame rate. They were read at {rate} frames a"
        f" second, as none counts past frame {max(frames)}; --timecode-rate changes that."
    ]


def settle_roles(
    timing: Timing, rows: Sequence[Row], options: ReadOptions, tier_of: Callable[[Row], Hashable]
) -> tuple[Timing, list[str]]:
    """For two times a row with nothing to say which they are."""
    if options.times:
        return timing.keeping(options.times.split(",")), []
    if len(timing.times) == 3:
        return timing, []
    sample = rows[:2000]
    backward = [row for row, start, end in timing.spans(sample) if end < start]
    if len(backward) * 2 < len(sample):
        return timing, []
    for roles in (("begin", "duration"), ("end", "duration")):
        if len(backward) >= 3 and not timing.keeping(roles).faults(sample, tier_of):
            return timing.keeping(roles), [
                f"Its two times a row were read as {roles[0]} and duration, as the second is"
                " mostly the smaller; --times changes that."
            ]
    raise EcsError(
        at(timing.path, backward[0].line),
        "the times are reversed (it ends before it begins), or the second is a duration",
        "Correct the line, or pass --times begin,duration or --times end,duration.",
    )
