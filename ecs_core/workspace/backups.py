"""Rolling copies of the database, and a copy of each model, in the workspace's `backups` folder."""

import filecmp
import shutil
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ecs_core.files import atomic
from ecs_core.workspace.connection import DamagedError, connect, damage, explained

INTERVAL_S = 600
ROLLING = "rolling"
_MODELS = "models/[!.]*.safetensors"
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_KEPT = {_STAMP: 6, "%Y%m%d%H": 8, "%Y%m%d": 14, "%Y%m": 12}
"""The newest copy of each of so many moments, hours, days and months."""


class Backup(NamedTuple):
    path: Path
    made_at: datetime
    reason: str
    """Only `ROLLING` copies are ever removed."""


def every(database: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in sorted(database.parent.glob("backups/????????T*Z-*.sqlite"), reverse=True):
        stamp, _, reason = path.stem.partition("-")
        with suppress(ValueError):  # not one of ours
            made_at = datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC)
            found.append(Backup(path, made_at, reason))
    return found


def new_path(database: Path, reason: str) -> Path:
    folder = database.parent / "backups"
    folder.mkdir(0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):{_STAMP}}-{reason}.sqlite"


def make(database: Path, reason: str) -> Path:
    """Copy the database and new models. A damaged database never displaces a sound copy."""
    path = new_path(database, reason)
    with explained(database), atomic(path) as partial:
        partial.touch(0o600)
        with closing(connect(database)) as source, closing(connect(partial)) as copy:
            source.backup(copy)
            if damage(copy):
                raise DamagedError.at(database)
    _keep_models(database)
    return path


def restore_models(database: Path) -> None:
    """Bring back the models that are gone, unless that very version lies in their bin."""
    models = database.parent / "models"
    for kept in (database.parent / "backups").glob(_MODELS):
        binned = (filecmp.cmp(kept, old, False) for old in models.glob(f"bin/{kept.stem}-*"))
        if not (models / kept.name).exists() and not any(binned):
            _copy(kept, models / kept.name)


def make_if_due(database: Path) -> None:
    """Make a rolling copy if the newest is old and the database has changed since.

    New models are copied either way.
    """
    times = (backup.made_at.timestamp() for backup in every(database))
    newest = next((made for made in times if made <= time.time()), 0)  # a clock may have been off
    if time.time() - newest < INTERVAL_S or database.stat().st_mtime < newest:
        _keep_models(database)
        return
    make(database, ROLLING)
    now = datetime.now(UTC)
    rolling = [one for one in every(database) if one.reason == ROLLING and one.made_at <= now]
    kept: set[Backup] = set()
    for period, count in _KEPT.items():
        newest_of = {f"{backup.made_at:{period}}": backup for backup in reversed(rolling)}
        kept.update(list(newest_of.values())[-count:])
    for backup in set(rolling) - kept:
        backup.path.unlink(missing_ok=True)


def _keep_models(database: Path) -> None:
    for model in database.parent.glob(_MODELS):
        kept = database.parent / "backups" / "models" / model.name
        if not kept.exists() or kept.stat().st_mtime < model.stat().st_mtime:
            _copy(model, kept)


def _copy(source: Path, target: Path) -> None:
    with atomic(target) as partial:
        shutil.copyfile(source, partial)
