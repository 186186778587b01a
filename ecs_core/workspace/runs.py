"""Labels made by a method or a model. A run is never edited: a newer one takes over its name."""

import json
import zlib
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import Labels, Target
from ecs_core.tracks import Floats
from ecs_core.workspace.database import Workspace

DEFAULT = "default"
"""The name of the run that the default method makes."""


@dataclass(frozen=True)
class Run:
    """One person's part of a named run. `labels` and `confidence` load the rest."""

    id: int
    person_id: int
    name: str
    created_at: str
    settings: dict[str, Any]


def add(
    workspace: Workspace,
    person_id: int,
    name: str,
    labels: Labels,
    confidence: Floats | None,
    settings: dict[str, Any],
) -> Run:
    """Store a run. `confidence` is, for each frame of the video, how likely its label is right."""
    text = json.dumps(Labels(labels.intervals, labels.targets).check().to_json())
    recorded = json.dumps({"ecs_studio": version("ecs-studio"), **settings})
    blob = None
    if confidence is not None:
        blob = zlib.compress(np.rint(np.clip(confidence, 0, 1) * 255).astype(np.uint8).tobytes())
    with workspace.write() as db:
        (run_id,) = db.execute(
            "INSERT INTO runs (person_id, name, settings, labels, confidence)"
            " VALUES (?, ?, ?, ?, ?) RETURNING id",
            (person_id, name, recorded, text, blob),
        ).fetchone()
    return get(workspace, run_id)


def renew(
    workspace: Workspace, run: Run, targets: tuple[Target, ...], settings: dict[str, Any]
) -> Run:
    """Store a copy whose targets have the same ids. It is quick, as no interval is read."""
    with workspace.write() as db:
        (run_id,) = db.execute(
            "INSERT INTO runs (person_id, name, settings, labels, confidence)"
            " SELECT person_id, name, ?, json_set(labels, '$.targets', json(?)), confidence"
            " FROM runs WHERE id = ? RETURNING id",
            (json.dumps(settings), json.dumps(targets), run.id),
        ).fetchone()
    return get(workspace, run_id)


def get(workspace: Workspace, run_id: int) -> Run:
    """Any run, also one whose name a newer run has taken."""
    found = _select(workspace, "id = ?", run_id)
    if not found:
        raise EcsError(f"run {run_id}", "it is not in this workspace", "Choose another.")
    return found[0]


def of_person(workspace: Workspace, person_id: int) -> list[Run]:
    """The newest run of each name, newest first."""
    return _select(
        workspace,
        "id IN (SELECT max(id) FROM runs WHERE person_id = ? AND deleted_at IS NULL GROUP BY name)",
        person_id,
    )


def named(workspace: Workspace, name: str) -> list[Run]:
    """The newest run of this name for each person who is neither ignored nor in the bin."""
    return _select(
        workspace, f"id IN (SELECT max(r.id) {_CURRENT} AND r.name = ? GROUP BY p.id)", name
    )


def every(workspace: Workspace) -> list[Run]:
    """`of_person` for everyone, also ignored persons and those of videos in the bin."""
    return _select(
        workspace,
        "id IN (SELECT max(id) FROM runs WHERE deleted_at IS NULL GROUP BY person_id, name)",
    )


def names(workspace: Workspace) -> list[str]:
    """Oldest first."""
    rows = workspace.query(f"SELECT r.name {_CURRENT} GROUP BY r.name ORDER BY min(r.id)")
    return [name for (name,) in rows]


def labels(workspace: Workspace, run_id: int) -> Labels:
    ((text,),) = workspace.query("SELECT labels FROM runs WHERE id = ?", run_id)
    return Labels.from_json(json.loads(text))


def targets(workspace: Workspace, run_id: int) -> tuple[Target, ...]:
    ((text,),) = workspace.query(
        "SELECT json_set(labels, '$.intervals', json('[]')) FROM runs WHERE id = ?", run_id
    )
    return Labels.from_json(json.loads(text)).targets


def confidence(workspace: Workspace, run_id: int) -> Floats | None:
    """(frames of the video,) from 0 to 1; `None` for an imported run that gave none."""
    ((blob,),) = workspace.query("SELECT confidence FROM runs WHERE id = ?", run_id)
    if blob is None:
        return None
    return np.frombuffer(zlib.decompress(blob), np.uint8) / np.float32(255)


_CURRENT = (
    "FROM runs r JOIN persons p ON p.id = r.person_id JOIN videos v ON v.id = p.video_id"
    " WHERE r.deleted_at IS NULL AND v.deleted_at IS NULL AND NOT p.ignored"
)


def _select(workspace: Workspace, where: str, *parameters: object) -> list[Run]:
    rows = workspace.query(
        "SELECT id, person_id, name, created_at, settings FROM runs"
        f" WHERE {where} ORDER BY id DESC",
        *parameters,
    )
    return [Run(row[0], row[1], row[2], row[3], json.loads(row[4])) for row in rows]
