"""The videos of a workspace and their frame tables."""

import json
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable
from ecs_core.workspace.database import Workspace


@dataclass(frozen=True)
class Video:
    """A recording. One known only from its annotations has no `path`."""

    id: int
    name: str
    path: Path | None
    width: int
    height: int
    duration_ms: int
    synthetic: bool
    analysis: str | None
    """Names the current analysis; `None` until there is one."""
    digest: str | None = None
    """Stands for the file's content."""


class Content(NamedTuple):
    """What a file is recognised by. While size and time stay, the digest is not taken again."""

    size: int
    mtime_ns: int
    digest: str


def get(workspace: Workspace, video_id: int) -> Video:
    found = _select(workspace, "id = ? AND deleted_at IS NULL", video_id)
    if not found:
        raise EcsError(f"video {video_id}", "it is not in this workspace", "Choose another.")
    return found[0]


def every(workspace: Workspace) -> list[Video]:
    """All videos outside the bin, in the order added."""
    return _select(workspace, "deleted_at IS NULL")


def with_ids(workspace: Workspace, ids: Iterable[int]) -> list[Video]:
    return _select(workspace, "id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))


def analysed_ids(workspace: Workspace, *, with_synthetic: bool = True) -> list[int]:
    """In the order added. With thousands of videos it is far quicker than `every`."""
    rows = workspace.query(
        "SELECT id FROM videos WHERE deleted_at IS NULL AND analysis IS NOT NULL"
        " AND (? OR NOT synthetic) ORDER BY id",
        with_synthetic,
    )
    return [video_id for (video_id,) in rows]


def without_file(workspace: Workspace) -> list[Video]:
    return _select(workspace, "path IS NULL AND deleted_at IS NULL")


def at_path(workspace: Workspace, path: Path) -> list[Video]:
    """Several where the file was changed and added again."""
    return _select(workspace, "path = ? AND deleted_at IS NULL", _stored(workspace, path))


def with_digest(workspace: Workspace, digest: str) -> list[Video]:
    """Those in the bin too."""
    return _select(workspace, "digest = ?", digest)


def display_names(workspace: Workspace) -> dict[int, str]:
    """Each video's name, with as many parent folders as tell it from the others."""
    rows = workspace.query("SELECT id, name, path FROM videos WHERE deleted_at IS NULL ORDER BY id")
    paths = {id_: (path or name).strip("/") for id_, name, path in rows}
    names: dict[int, str] = {}
    taken: Counter[str] = Counter()
    depth = 0
    while paths:
        depth += 1
        tails = {id_: "/".join(path.rsplit("/", depth)[-depth:]) for id_, path in paths.items()}
        places = {path: tails[id_].casefold() for id_, path in paths.items()}
        clashes = Counter(places.values())
        for id_, tail in tails.items():
            if clashes[tail.casefold()] == 1 or tail == paths[id_]:
                taken[tail.casefold()] += 1
                count = taken[tail.casefold()]
                names[id_] = tail if count == 1 else f"{tail} ({count})"
                del paths[id_]
    return dict(sorted(names.items()))


def add_without_file(workspace: Workspace, name: str, frames: FrameTable) -> Video:
    """Register a recording that is known only from its annotations."""
    with workspace.write() as db:
        (video_id,) = db.execute(
            "INSERT INTO videos (name, duration_ms) VALUES (?, 0) RETURNING id", (name,)
        ).fetchone()
        set_frame_table(workspace, video_id, frames)
    return get(workspace, video_id)


def content(workspace: Workspace, video_id: int) -> Content:
    """What the video's file was when last seen."""
    (row,) = workspace.query("SELECT size, mtime_ns, digest FROM videos WHERE id = ?", video_id)
    return Content(*row)


def nearby(workspace: Workspace, video_id: int) -> Path:
    """Where the file is if it has moved along with the workspace."""
    ((path,),) = workspace.query("SELECT nearby FROM videos WHERE id = ?", video_id)
    return (workspace.root / path).resolve()


def link(workspace: Workspace, video_id: int, path: Path, found: Content) -> Video:
    """Record where a video's file is. A video in the bin comes out of it."""
    same_drive = path.drive == workspace.root.drive
    relative = Path(os.path.relpath(path, workspace.root)) if same_drive else path
    with workspace.write() as db:
        db.execute(
            "UPDATE videos SET name = ?, path = ?, nearby = ?, size = ?, mtime_ns = ?, digest = ?,"
            " deleted_at = NULL WHERE id = ?",
            (path.name, _stored(workspace, path), relative.as_posix(), *found, video_id),
        )
    return get(workspace, video_id)


def describe(
    workspace: Workspace, video_id: int, frames: FrameTable, width: int, height: int
) -> None:
    """Store what probing a video's file found. Imported confidences move to its real frames."""
    with workspace.write() as db:
        assumed = frame_table(workspace, video_id)
        rows, inside = (
            assumed.frame_at(frames.midpoints_ms),
            frames.midpoints_ms < assumed.duration_ms,
        )
        for run_id, blob in workspace.query(
            "SELECT r.id, confidence FROM runs r JOIN persons p ON p.id = r.person_id"
            " WHERE p.video_id = ? AND confidence IS NOT NULL",
            video_id,
        ):
            moved = np.frombuffer(zlib.decompress(blob), np.uint8).take(rows, mode="clip") * inside
            sql = "UPDATE runs SET confidence = ? WHERE id = ?"
            db.execute(sql, (zlib.compress(moved.tobytes()), run_id))
        set_frame_table(workspace, video_id, frames)
        db.execute(
            "UPDATE videos SET width = ?, height = ? WHERE id = ?", (width, height, video_id)
        )


def mark_own_copy(workspace: Workspace, video_id: int) -> None:
    """Note that we made the video's file, so that erasing the video may remove it."""
    with workspace.write() as db:
        db.execute("UPDATE videos SET own_copy = path WHERE id = ?", (video_id,))


def mark_synthetic(workspace: Workspace, video_id: int) -> None:
    with workspace.write() as db:
        db.execute("UPDATE videos SET synthetic = 1 WHERE id = ?", (video_id,))


def set_analysis(workspace: Workspace, video_id: int, analysis: str) -> None:
    with workspace.write() as db:
        db.execute("UPDATE videos SET analysis = ? WHERE id = ?", (analysis, video_id))


def frame_table(workspace: Workspace, video_id: int) -> FrameTable:
    ((blob,),) = workspace.query("SELECT lengths_us FROM frame_tables WHERE video_id = ?", video_id)
    return FrameTable(np.concatenate([[0], np.frombuffer(zlib.decompress(blob), "<i8").cumsum()]))


def set_frame_table(workspace: Workspace, video_id: int, frames: FrameTable) -> None:
    blob = zlib.compress(np.diff(frames.edges_us).astype("<i8").tobytes())
    with workspace.write() as db:
        db.execute("REPLACE INTO frame_tables VALUES (?, ?)", (video_id, blob))
        db.execute("UPDATE videos SET duration_ms = ? WHERE id = ?", (frames.duration_ms, video_id))


def _stored(workspace: Workspace, path: Path) -> str:
    inside = path.is_relative_to(workspace.root)
    return (path.relative_to(workspace.root) if inside else path).as_posix()


def _select(workspace: Workspace, where: str, *parameters: object) -> list[Video]:
    rows = workspace.query(f"SELECT * FROM videos WHERE {where} ORDER BY id", *parameters)
    return [_video(workspace, row) for row in rows]


def _video(workspace: Workspace, row: sqlite3.Row) -> Video:
    return Video(
        id=row["id"],
        name=row["name"],
        path=workspace.root / row["path"] if row["path"] else None,
        width=row["width"],
        height=row["height"],
        duration_ms=row["duration_ms"],
        synthetic=bool(row["synthetic"]),
        analysis=row["analysis"],
        digest=row["digest"],
    )
