"""BORIS's exports: aggregated events, and the tabular form with START and STOP rows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.formats import clock
from ecs_core.formats.document import Annotation, Document, Medium, at, collect
from ecs_core.formats.tables.rows import Row

_BEHAVIOUR = ("behavior", "behaviour")


def is_header(row: Row) -> bool:
    return None not in (row.find("subject"), row.find(*_BEHAVIOUR), row.find("start (s)", "time"))


def parse(path: Path, preamble: Sequence[Row], header: Row, rows: Sequence[Row]) -> Document:
    """Each subject's behaviour is a tier, `subject/behaviour`, with the modifiers as values."""
    about = {row.names()[0]: row for row in preamble}
    observation, offset = header.find("observation id"), header.find("time offset (s)")
    subject, behaviour = header.find("subject"), header.find(*_BEHAVIOUR)
    file = header.find("media file name", "media file path", "media file")
    single = about["observation id"].get(1) if "observation id" in about else ""
    media: dict[str, Medium] = {}
    events = []
    for row, annotation in _events(path, header, rows):
        recording = row.get(observation) or single
        name = f"{row.get(subject)}/{row.get(behaviour)}"
        events.append((recording, name, row.get(subject), annotation))
        if recording not in media and row.get(file) not in ("", "NA"):
            # BORIS adds the observation's offset to the player's time.
            source, place = (
                (row, offset) if offset is not None else (about.get("time offset (s)"), 1)
            )
            added_ms = _time_ms(path, source, place) if source and source.get(place) else 0
            media[recording] = Medium(row.get(file), -added_ms, recording=recording)
    return Document(path, collect(events), tuple(media.values()))


def _events(path: Path, header: Row, rows: Sequence[Row]) -> Iterator[tuple[Row, Annotation]]:
    start, stop = header.find("start (s)", "time"), header.find("stop (s)")
    status = header.find("status", "behavior type")
    key_places = [header.find("observation id"), header.find("subject"), header.find(*_BEHAVIOUR)]
    modifiers = [place for place, name in enumerate(header.names()) if name.startswith("modifier")]
    if stop is None and status is None:
        raise EcsError(
            at(path, header.line),
            "it has neither a 'Stop (s)' nor a 'Status' column",
            "Export it from BORIS again, as aggregated events.",
        )
    running: dict[tuple[str, ...], Annotation] = {}
    for row in rows:
        time_ms, kind = _time_ms(path, row, start), row.get(status).upper()
        value = "|".join(filter(None, (row.get(place) for place in modifiers[:20])))
        key, event = (
            (*map(row.get, key_places), value),
            Annotation(time_ms, time_ms, value, row.line),
        )
        if kind == "POINT":
            yield row, event
        elif stop is not None:
            yield row, event._replace(end_ms=_time_ms(path, row, stop))
        elif kind == "START" and key not in running:
            running[key] = event
        elif kind == "STOP" and key in running:
            yield row, running.pop(key)._replace(end_ms=time_ms)
        else:
            raise _unpaired(path, row.line, kind)
    for event in running.values():
        raise _unpaired(path, event.line, "START")


def _unpaired(path: Path, line: int, kind: str) -> EcsError:
    return EcsError(
        at(path, line),
        f"the event {kind[:40]!r} is no POINT, and not half of a START and STOP pair",
        "Use 'Fix unpaired events' in BORIS, and export again.",
    )


def _time_ms(path: Path, row: Row, place: int | None) -> int:
    cell = row.get(place)
    time_ms = clock.to_ms(cell, "clock" if ":" in cell else "s")
    if time_ms is None:
        raise EcsError(
            at(path, row.line), f"{cell[:40]!r} is no time", "Correct or remove the line."
        )
    return time_ms
