"""Opening a workspace, and transactions on its database."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ecs_core.errors import EcsError, StorageError
from ecs_core.files import PathLike
from ecs_core.workspace import backups, migrations
from ecs_core.workspace.connection import connect, explained

DATABASE = "workspace.sqlite"
_PRIVATE_FOLDERS = ("backups", "derived", "locks", "models", "videos")

# SQLite makes a waiting writer sleep and poll; threads of one process queue on a lock instead.
_WRITERS: defaultdict[Path, threading.RLock] = defaultdict(threading.RLock)


class Workspace:
    """One folder, made if need be. Threads may share it; each gets its own connection.

    Opening it makes a backup if one is due, unless the caller sees to those.
    """

    def __init__(self, root: PathLike, *, create: bool = True, back_up: bool = True) -> None:
        self.root = Path(root).expanduser().resolve()
        self.database = self.root / DATABASE
        self._local = threading.local()
        if not self.database.exists() or not self.database.stat().st_size:
            self._create(create)
        with explained(self.database):
            found = migrations.version(self._connection(), self.database)
            if found < migrations.latest():
                migrations.migrate(self._connection(), self.database)
        if found and back_up:
            with suppress(StorageError, OSError):  # a full or read-only disk can still be read
                backups.make_if_due(self.database)

    def __repr__(self) -> str:
        return f"Workspace({str(self.root)!r})"

    @classmethod
    def of(cls, workspace: "WorkspaceLike", *, create: bool = False) -> "Workspace":
        """The workspace itself, or the one in that folder."""
        return workspace if isinstance(workspace, Workspace) else cls(workspace, create=create)

    def query(self, sql: str, *parameters: Any) -> list[sqlite3.Row]:
        """The rows of one reading statement."""
        with explained(self.database):
            return self._connection().execute(sql, parameters).fetchall()

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when the block ends. An inner block joins the outer."""
        with explained(self.database):
            connection = self._connection()
            if connection.in_transaction:
                yield connection
                return
            with _WRITERS[self.root], connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = connect(self.database)
        return self._local.connection

    def _create(self, allowed: bool) -> None:
        if backups.every(self.database):
            raise EcsError(
                self.database,
                "the database is missing or empty, but there are backups",
                "Run `ecs restore` to go back to the newest.",
            )
        if not allowed:
            raise EcsError(self.root, "no workspace here", "Check the folder given with -w.")
        self.root.mkdir(parents=True, exist_ok=True)
        if not any(self.root.iterdir()):  # a folder with the user's own files keeps its rights
            with suppress(PermissionError):
                self.root.chmod(0o700)
        for name in _PRIVATE_FOLDERS:
            (self.root / name).mkdir(0o700, exist_ok=True)
        self.database.touch(0o600)


WorkspaceLike = Workspace | PathLike
