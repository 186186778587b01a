"""How far every video has got, in one query."""

from typing import NamedTuple

from ecs_core.workspace.database import Workspace


class Standing(NamedTuple):
    has_file: bool
    analysed: bool
    reviewed: float
    """The share of the video, averaged over its persons."""


def standings(workspace: Workspace, coder: str, *, own: bool) -> dict[int, Standing]:
    """By video id. Reviewed is the coder's work; without any, unless `own`, the furthest coding.

    A blind coding is a second opinion, and the sample's true labels are nobody's review.
    """
    rows = workspace.query(
        """SELECT v.id, v.path IS NOT NULL, v.analysis IS NOT NULL, total((
            SELECT min(c.reviewed_ms, v.duration_ms) FROM codings c
            WHERE c.person_id = p.id AND c.deleted_at IS NULL
            AND (c.coder = ?1 OR NOT (?2 OR v.synthetic OR c.blind))
            ORDER BY c.coder = ?1 DESC, c.reviewed_ms DESC LIMIT 1
        )) / max(count(p.id) * v.duration_ms, 1)
        FROM videos v LEFT JOIN persons p ON p.video_id = v.id AND NOT p.ignored
        WHERE v.deleted_at IS NULL GROUP BY v.id""",
        coder,
        own,
    )
    return {id_: Standing(bool(file), bool(done), share) for id_, file, done, share in rows}


def stamp(workspace: Workspace) -> tuple[int | None, ...]:
    """Changes when a video is added or labelled."""
    (row,) = workspace.query("SELECT (SELECT max(id) FROM videos), (SELECT max(id) FROM runs)")
    return tuple(row)


def is_empty(workspace: Workspace) -> bool:
    return not workspace.query("SELECT 1 FROM videos WHERE deleted_at IS NULL LIMIT 1")


def last_import(workspace: Workspace) -> int | None:
    """Changes when a file is imported."""
    return workspace.query("SELECT max(id) FROM imports")[0][0]
