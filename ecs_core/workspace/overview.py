"""How far every video has got, in one query."""

from typing import NamedTuple

from ecs_core.workspace.database import Workspace


class Standing(NamedTuple):
    has_file: bool
    analysed: bool
    least: float
    most: float
    """Bounds of the share reviewed, averaged over its persons, whichever codings count."""


def standings(workspace: Workspace, coder: str, *, own: bool) -> dict[int, Standing]:
    """By video id. The coder's codings may count and, unless `own`, all that are not blind."""
    rows = workspace.query(
        """SELECT id, has_file, analysed, avg(least), avg(most) FROM (
            SELECT v.id, v.path IS NOT NULL AS has_file, v.analysis IS NOT NULL AS analysed,
                min(1.0 * ifnull(min(c.reviewed_ms), 0) / max(v.duration_ms, 1), NOT v.synthetic)
                AS least,
                min(1.0 * ifnull(max(c.reviewed_ms), 0) / max(v.duration_ms, 1), 1) AS most
            FROM videos v LEFT JOIN persons p ON p.video_id = v.id AND NOT p.ignored
            LEFT JOIN codings c ON c.person_id = p.id AND c.deleted_at IS NULL
                AND (c.coder = ? OR NOT (? OR c.blind))
            WHERE v.deleted_at IS NULL GROUP BY v.id, p.id
        ) GROUP BY id""",
        coder,
        own,
    )
    return {id_: Standing(bool(file), bool(done), *shares) for id_, file, done, *shares in rows}


def stamp(workspace: Workspace) -> tuple[int | None, ...]:
    """Changes when a video is added or labelled."""
    (row,) = workspace.query("SELECT (SELECT max(id) FROM videos), (SELECT max(id) FROM runs)")
    return tuple(row)


def is_empty(workspace: Workspace) -> bool:
    return not workspace.query("SELECT 1 FROM videos WHERE deleted_at IS NULL LIMIT 1")


def last_import(workspace: Workspace) -> int | None:
    """Changes when a file is imported."""
    return workspace.query("SELECT max(id) FROM imports")[0][0]
