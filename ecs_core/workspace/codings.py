"""One coder's labels for one person, with the append-only history of their edits."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ecs_core.errors import ConflictError, EcsError
from ecs_core.labels import Labels, Patch, apply, diff, replay, spans
from ecs_core.workspace.database import Workspace

CONSENSUS = "consensus"
"""The coder whose codings hold what other coders have settled on."""

_FROM = (
    "FROM codings c JOIN persons p ON p.id = c.person_id JOIN videos v ON v.id = p.video_id"
    " WHERE c.deleted_at IS NULL AND v.deleted_at IS NULL"
)
_just_written: dict[str, Labels] = {}
"""By their JSON. The next edit is mostly to the same coding, and need not parse it again."""


@dataclass(frozen=True)
class Coding:
    """A coder has at most one for a person. `labels` loads its content."""

    id: int
    person_id: int
    coder: str
    origin: str
    """What it started from, in words."""
    run_id: int | None
    """The run that it started from."""
    blind: bool
    """Made without sight of runs or other coders."""
    revision: int
    reviewed_ms: int
    updated_at: str


@dataclass(frozen=True)
class Edit:
    """A step in a coding's history. Revision 0 holds the labels that it started with."""

    revision: int
    author: str
    action: str
    made_at: str
    patch: Patch


def start(
    workspace: Workspace,
    person_id: int,
    coder: str,
    labels: Labels,
    *,
    origin: str,
    run_id: int | None = None,
    blind: bool = False,
) -> Coding:
    """Raise `ConflictError` if the coder already has a coding for this person."""
    with workspace.write() as db:
        if find(workspace, person_id, coder):
            raise ConflictError(coder, "they already have a coding of this person", "Open it.")
        (coding_id,) = db.execute(
            "INSERT INTO codings (person_id, coder, origin, run_id, blind, revision, reviewed_ms,"
            " labels) VALUES (?, ?, ?, ?, ?, 0, 0, '') RETURNING id",
            (person_id, coder, origin, run_id, blind),
        ).fetchone()
        _append(db, coding_id, 0, Labels(), Patch(added=labels), coder, "start", None)
    return get(workspace, coding_id)


def edit(
    workspace: Workspace,
    coding_id: int,
    patch: Patch,
    *,
    base_revision: int,
    author: str,
    action: str,
    key: str | None = None,
) -> int:
    """Put an edit on disk and return its revision.

    Raise `ConflictError` unless the coding is still at `base_revision`. An edit whose `key` is
    already stored is a retry: nothing changes, and its revision is returned again.
    """
    with workspace.write() as db:
        stored = db.execute(
            "SELECT revision FROM edits WHERE coding_id = ? AND key = ?", (coding_id, key)
        ).fetchone()
        if stored:
            return int(stored[0])
        coding = get(workspace, coding_id)
        if coding.revision != base_revision:
            raise ConflictError(
                f"{coding.coder}'s coding", "it was changed elsewhere meanwhile", "Reload it."
            )
        text = _text(workspace, coding_id)
        before = _just_written.pop(text, None) or Labels.from_json(json.loads(text))
        _append(db, coding_id, base_revision + 1, before, patch, author, action, key)
    return base_revision + 1


def change(
    workspace: Workspace,
    coding_id: int,
    how: Callable[[Labels], Labels],
    *,
    author: str,
    action: str,
) -> int:
    """Store what `how` makes of the current labels as one edit, and return the revision."""
    with workspace.write():
        revision, before = get(workspace, coding_id).revision, labels(workspace, coding_id)
        patch = diff(before, how(before))
        if not patch:
            return revision
        return edit(
            workspace, coding_id, patch, base_revision=revision, author=author, action=action
        )


def rename_coder(workspace: Workspace, old: str, new: str) -> None:
    """Binned codings too. The history keeps the names under which the edits were made."""
    with workspace.write() as db:
        if workspace.query("SELECT 1 FROM codings WHERE coder = ? AND deleted_at IS NULL", new):
            raise EcsError(f"coder {new!r}", "that name is taken", "Choose another.")
        db.execute("UPDATE codings SET coder = ? WHERE coder = ?", (new, old))


def get(workspace: Workspace, coding_id: int) -> Coding:
    found = _select(workspace, "c.id = ?", coding_id)
    if not found:
        raise EcsError(f"coding {coding_id}", "it is not in this workspace", "Look in the bin.")
    return found[0]


def find(workspace: Workspace, person_id: int, coder: str) -> Coding | None:
    return next(iter(_select(workspace, "c.person_id = ? AND c.coder = ?", person_id, coder)), None)


def of_person(workspace: Workspace, person_id: int) -> list[Coding]:
    return _select(workspace, "c.person_id = ?", person_id)


def last_edited(workspace: Workspace, person_id: int, authors: Sequence[str]) -> Coding | None:
    """The coding of this person that has the latest edit by any of the authors."""
    latest = (
        "SELECT coding_id FROM codings JOIN edits ON coding_id = id"
        " WHERE person_id = ? AND deleted_at IS NULL"
        f" AND author IN ({', '.join('?' * len(authors))}) ORDER BY edits.rowid DESC"
    )
    return next(iter(_select(workspace, f"c.id = ({latest})", person_id, *authors)), None)


def by_coder(workspace: Workspace, coder: str) -> list[Coding]:
    return _select(workspace, "c.coder = ?", coder)


def every(workspace: Workspace) -> list[Coding]:
    return _select(workspace, "true")


def coders(workspace: Workspace) -> list[str]:
    """Everyone who has a coding, earliest first."""
    rows = workspace.query(f"SELECT c.coder {_FROM} GROUP BY c.coder ORDER BY min(c.id)")
    return [coder for (coder,) in rows]


def labels(workspace: Workspace, coding_id: int) -> Labels:
    return Labels.from_json(json.loads(_text(workspace, coding_id)))


def history(workspace: Workspace, coding_id: int, *, since: int = 0) -> list[Edit]:
    """The edits from revision `since` on, oldest first."""
    rows = workspace.query(
        "SELECT revision, author, action, made_at, patch FROM edits"
        " WHERE coding_id = ? AND revision >= ? ORDER BY revision",
        coding_id,
        since,
    )
    return [Edit(r[0], r[1], r[2], r[3], Patch.from_json(json.loads(r[4]))) for r in rows]


def labels_at(workspace: Workspace, coding_id: int, revision: int) -> Labels:
    """The labels as they were after that revision, rebuilt from the history alone."""
    return replay(step.patch for step in history(workspace, coding_id)[: revision + 1])


def matches_history(workspace: Workspace, coding_id: int) -> bool:
    """Whether replaying every edit gives the stored labels."""
    ((revision, text),) = workspace.query(
        "SELECT revision, labels FROM codings WHERE id = ?", coding_id
    )
    try:
        return labels_at(workspace, coding_id, revision) == Labels.from_json(json.loads(text))
    except (ConflictError, ValueError):
        return False


def _text(workspace: Workspace, coding_id: int) -> str:
    return workspace.query("SELECT labels FROM codings WHERE id = ?", coding_id)[0][0]


def _append(
    db: sqlite3.Connection,
    coding_id: int,
    revision: int,
    before: Labels,
    patch: Patch,
    author: str,
    action: str,
    key: str | None,
) -> None:
    after = apply(before, patch)
    text = json.dumps(after.to_json(), check_circular=False)
    _just_written.clear()
    _just_written[text] = after
    db.execute(
        "INSERT INTO edits (coding_id, revision, author, action, key, patch)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (coding_id, revision, author, action, key, json.dumps(patch.to_json())),
    )
    db.execute(
        "UPDATE codings SET revision = ?, reviewed_ms = ?, labels = ?,"
        " updated_at = CURRENT_TIMESTAMP WHERE id = ?",
        (revision, spans.total_ms(after.reviewed), text, coding_id),
    )


def _select(workspace: Workspace, where: str, *parameters: object) -> list[Coding]:
    rows = workspace.query(
        "SELECT c.id, person_id, coder, origin, run_id, blind, revision, reviewed_ms, updated_at"
        f" {_FROM} AND {where} ORDER BY c.id",
        *parameters,
    )
    return [
        Coding(id_, person_id, coder, origin, run_id, bool(blind), *progress)
        for id_, person_id, coder, origin, run_id, blind, *progress in rows
    ]
