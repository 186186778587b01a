"""The queue of background jobs."""

import json
import time
from dataclasses import dataclass, fields
from typing import Any, Literal

from ecs_core.workspace.database import Workspace

JobState = Literal["queued", "running", "done", "failed", "cancelled"]
_ACTIVE = "state IN ('queued', 'running')"


@dataclass(frozen=True)
class Job:
    """One call of a workflow, and how far it has got."""

    id: int
    kind: str
    title: str
    params: dict[str, Any]
    state: JobState
    share: float
    doing: str
    left_s: float | None
    cancel: bool
    starts: int
    errors: list[str]
    heard_at: float

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def stalled(self) -> bool:
        """Unfinished and silent for a while: its runner may have died."""
        return self.active and time.time() - self.heard_at > 5


_COLUMNS = ", ".join(field.name for field in fields(Job))


def add(workspace: Workspace, kind: str, title: str, params: dict[str, Any]) -> int:
    """Queue a job. Asking twice for the same work gives the job that is already under way."""
    text = json.dumps(params, sort_keys=True)
    with workspace.write() as db:
        for job in _select(workspace, f"kind = ? AND params = ? AND {_ACTIVE}", kind, text):
            if not job.cancel:
                return job.id
        db.execute(
            f"DELETE FROM jobs WHERE kind = ? AND params = ? AND NOT {_ACTIVE}", (kind, text)
        )
        (job_id,) = db.execute(
            "INSERT INTO jobs (kind, title, params, heard_at) VALUES (?, ?, ?, ?) RETURNING id",
            (kind, title, text, time.time()),
        ).fetchone()
    return int(job_id)


def get(workspace: Workspace, job_id: int) -> Job | None:
    return next(iter(_select(workspace, "id = ?", job_id)), None)


def latest(workspace: Workspace, kind: str) -> list[Job]:
    """Newest first: all that are unfinished or failed, and the last twenty."""
    recent = "SELECT id FROM jobs WHERE kind = ?1 ORDER BY id DESC LIMIT 20"
    return _select(workspace, f"kind = ?1 AND (state != 'done' OR id IN ({recent}))", kind)[::-1]


def pending(workspace: Workspace) -> list[Job]:
    """The queued and running ones, oldest first."""
    return _select(workspace, _ACTIVE)


def begin(workspace: Workspace, job_id: int) -> None:
    _update(workspace, job_id, "state = 'running', doing = 'Starting', starts = starts + 1")


def report(
    workspace: Workspace, job_id: int, share: float, doing: str, left_s: float | None
) -> None:
    _update(
        workspace,
        job_id,
        "starts = iif(?1 > share, 1, starts), share = max(share, ?1), doing = ?2, left_s = ?3",
        share,
        doing,
        left_s,
    )


def end(workspace: Workspace, job_id: int, state: JobState, errors: list[str]) -> None:
    _update(workspace, job_id, "state = ?, errors = ?, left_s = NULL", state, json.dumps(errors))


def cancel(workspace: Workspace, job_id: int) -> None:
    """A running job stops at its next report."""
    _update(workspace, job_id, "cancel = 1, state = iif(state = 'queued', 'cancelled', state)")


def requeue(workspace: Workspace, job_id: int) -> None:
    _update(workspace, job_id, "state = 'queued', cancel = 0, starts = 0, share = 0, errors = '[]'")


def dismiss(workspace: Workspace, job_id: int) -> None:
    with workspace.write() as db:
        db.execute(f"DELETE FROM jobs WHERE id = ? AND NOT {_ACTIVE}", (job_id,))


def _update(workspace: Workspace, job_id: int, changes: str, *values: object) -> None:
    with workspace.write() as db:
        db.execute(
            f"UPDATE jobs SET {changes}, heard_at = ? WHERE id = ?", (*values, time.time(), job_id)
        )


def _select(workspace: Workspace, where: str, *parameters: object) -> list[Job]:
    rows = workspace.query(f"SELECT {_COLUMNS} FROM jobs WHERE {where} ORDER BY id", *parameters)
    return [
        Job(**{**row, "params": json.loads(row["params"]), "errors": json.loads(row["errors"])})
        for row in rows
    ]
