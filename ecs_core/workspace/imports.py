"""Imported files' tiers as they were read, and which codings came from which file."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ecs_core.formats.document import Annotation, Tier
from ecs_core.workspace import settings
from ecs_core.workspace.database import Workspace

RUN_ORIGIN = "imported_from"
"""The key of an imported run's file among its settings."""
_FROM = (
    "FROM imported_tiers t JOIN imports i ON i.id = t.import_id"
    " JOIN videos v ON v.id = i.video_id AND v.deleted_at IS NULL"
)


class Original(NamedTuple):
    """A user's own ELAN file."""

    file: str
    text: str
    origin_ms: int


class Origin(NamedTuple):
    """The file that labels were last imported from, and the digest of those labels."""

    file: str
    digest: str


class Home(NamedTuple):
    """The tiers of a user's ELAN file that a coding was read from, and what their values mean."""

    file: str
    tiers: list[str]
    rules: dict[str, str]


def put(
    workspace: Workspace,
    video_id: int,
    file: str,
    origin_ms: int,
    tiers: Iterable[Tier],
    eaf: str | None,
) -> None:
    """Keep a file's tiers, in place of those from an earlier import of it."""
    with workspace.write() as db:
        db.execute("DELETE FROM imports WHERE video_id = ? AND file = ?", (video_id, file))
        (import_id,) = db.execute(
            "INSERT INTO imports (video_id, file, origin_ms, eaf) VALUES (?, ?, ?, ?) RETURNING id",
            (video_id, file, origin_ms, eaf and zlib.compress(eaf.encode())),
        ).fetchone()
        db.executemany(
            "INSERT INTO imported_tiers VALUES (?, ?, ?, ?, ?)",
            (
                (import_id, t.name, t.participant, t.annotator, _json(t.annotations))
                for t in tiers
                if t.annotations
            ),
        )


def tier_names(workspace: Workspace) -> list[str]:
    return [name for (name,) in workspace.query(f"SELECT DISTINCT t.name {_FROM} ORDER BY 1")]


def tiers_named(workspace: Workspace, name: str) -> dict[int, list[Tier]]:
    """By video, in its time. Of several with one participant and annotator, the newest."""
    rows = workspace.query(
        "SELECT i.video_id, i.origin_ms, t.participant, t.annotator, t.annotations,"
        f" max(i.id) {_FROM} WHERE t.name = ? GROUP BY 1, 3, 4",
        name,
    )
    found = defaultdict(list)
    for video_id, origin_ms, participant, annotator, text, _ in rows:
        annotations = (
            Annotation(start + origin_ms, end + origin_ms, value)
            for start, end, value in json.loads(text)
        )
        found[video_id].append(Tier(name, tuple(annotations), participant, annotator))
    return dict(found)


def original(workspace: Workspace, video_id: int, file: str | None = None) -> Original | None:
    """That ELAN file as it was imported for a video, or else the last one."""
    rows = workspace.query(
        "SELECT file, eaf, origin_ms FROM imports WHERE video_id = ? AND eaf IS NOT NULL"
        " AND file = coalesce(?, file) ORDER BY id DESC LIMIT 1",
        video_id,
        file,
    )
    return next((Original(f, zlib.decompress(eaf).decode(), ms) for f, eaf, ms in rows), None)


def has_originals(workspace: Workspace) -> bool:
    return bool(workspace.query("SELECT 1 FROM imports WHERE eaf IS NOT NULL LIMIT 1"))


def origin(workspace: Workspace, coding_id: int) -> Origin | None:
    sql = "SELECT file, digest FROM imported_codings WHERE coding_id = ?"
    return next((Origin(*row) for row in workspace.query(sql, coding_id)), None)


def set_origin(workspace: Workspace, coding_id: int, source: Origin) -> None:
    with workspace.write() as db:
        db.execute("REPLACE INTO imported_codings VALUES (?, ?, ?)", (coding_id, *source))


def homes(workspace: Workspace) -> dict[int, Home]:
    """By the coding's id."""
    rows = workspace.query(
        "SELECT c.id, s.value FROM codings c JOIN settings s ON s.key = 'coding_home/' || c.id"
        " WHERE c.deleted_at IS NULL"
    )
    return {coding_id: Home(*json.loads(text)) for coding_id, text in rows}


def set_home(workspace: Workspace, coding_id: int, home: Home) -> None:
    settings.put(workspace, f"coding_home/{coding_id}", home)


def names_person(workspace: Workspace, coding_id: int, name: str) -> bool:
    """Whether the tiers that a coding came from have this participant, or this word in a name."""
    rows = workspace.query(
        f"SELECT t.name, t.participant {_FROM} JOIN imported_codings o ON o.file = i.file"
        " JOIN codings c ON c.id = o.coding_id"
        " JOIN persons p ON p.id = c.person_id AND p.video_id = v.id WHERE c.id = ?",
        coding_id,
    )
    home = settings.get(workspace, f"coding_home/{coding_id}")
    word = re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.IGNORECASE)
    theirs = (row for row in rows if not home or row[0] in Home(*home).tiers)
    return any(word.search(f"{tier} {participant}") for tier, participant in theirs)


def mark_unnamed(workspace: Workspace, person_id: int) -> None:
    """Note that a person was made for a file that names nobody, so their name says nothing."""
    settings.put(workspace, f"unnamed_person/{person_id}", True)


def is_unnamed(workspace: Workspace, person_id: int) -> bool:
    return bool(settings.get(workspace, f"unnamed_person/{person_id}"))


def _json(annotations: Iterable[Annotation]) -> str:
    return json.dumps([row[:3] for row in annotations])
