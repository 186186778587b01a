"""Finding damage in the database, and going back to a backup."""

import shutil
from contextlib import closing
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.files import atomic
from ecs_core.workspace import backups, migrations
from ecs_core.workspace.connection import DamagedError, connect, damage, explained
from ecs_core.workspace.database import DATABASE, Workspace


def database_faults(workspace: Workspace) -> list[str]:
    """Damaged pages, and rows that point at nothing."""
    with explained(workspace.database), closing(connect(workspace.database)) as connection:
        orphans = connection.execute("PRAGMA foreign_key_check").fetchall()
        return damage(connection) + [f"a row of {row[0]} has lost its {row[2]}" for row in orphans]


def restore(root: Path, backup: Path | None) -> tuple[Path, Path | None]:
    """Put a backup, by default the newest sound one, in the database's place.

    Return that backup, and the copy that keeps what it replaced.
    """
    database = root / DATABASE
    chosen = backup or next(
        (
            found.path
            for found in backups.every(database)
            if found.reason not in ("replaced", "damaged") and _sound(found.path)
        ),
        None,
    )
    if chosen is None:
        raise EcsError(root, "it has no sound backup", "Check the folder given with -w.")
    if not chosen.is_file() or not _sound(chosen):
        raise EcsError(chosen, "it is no sound backup of a workspace", "Choose another.")
    kept = _set_aside(database)
    database.touch(0o600)
    with explained(database), closing(connect(chosen)) as old, closing(connect(database)) as new:
        old.backup(new)
        new.execute("UPDATE members SET token_sha256 = NULL")  # some may be withdrawn by now
        # Derived files are kept by video id, so the ids given out since are not given again.
        used = [int(path.name) for path in root.glob("derived/*") if path.name.isdecimal()]
        new.execute(
            "REPLACE INTO sqlite_sequence (rowid, name, seq) SELECT max(rowid), 'videos',"
            " max(ifnull(max(seq), 0), ?) FROM sqlite_sequence WHERE name = 'videos'",
            (max(used, default=0),),
        )
    backups.restore_models(database)
    return chosen, kept


def _set_aside(database: Path) -> Path | None:
    if not database.exists():
        return None
    if _sound(database):
        return backups.make(database, "replaced")
    kept = backups.new_path(database, "damaged")
    with atomic(kept) as partial:
        shutil.copy(database, partial)
    database.unlink()
    return kept


def _sound(path: Path) -> bool:
    try:
        with explained(path), closing(connect(path)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            known = migrations.version(connection, path) > 0 and "codings" in tables
            return known and not damage(connection)
    except DamagedError:
        return False
