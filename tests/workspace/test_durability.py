import os
import shutil
import sqlite3
import stat
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from ecs_core.errors import EcsError, StorageError
from ecs_core.labels import Interval, Labels, paint
from ecs_core.web import context
from ecs_core.workflows import models
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.library.upload import keep
from ecs_core.workflows.upkeep import check, restore
from ecs_core.workspace import Workspace, backups, bin, codings, derived, migrations, team
from tests.support.casts import clip
from tests.support.workspaces import add_person

BOUT = Labels((Interval(0, 1000, "contact"),))
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX rights")


def code(workspace):
    return codings.start(workspace, add_person(workspace).id, "A", BOUT, origin="nothing")


def big_edit(workspace, coding):
    where = [(ms, ms + 5) for ms in range(2000, 50_000, 10)]
    codings.change(
        workspace, coding.id, lambda old: paint(old, where, "contact"), author="A", action="add"
    )


@posix
def test_a_new_workspace_is_private(workspace):
    for path in [workspace.root, *workspace.root.iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_the_journal_needs_no_shared_memory(workspace):
    assert workspace.query("PRAGMA journal_mode")[0][0] == "delete"


def test_a_full_disk_is_named_and_harms_nothing(workspace):
    coding = code(workspace)
    workspace.query("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="disk is full"):
        big_edit(workspace, coding)
    assert codings.labels(workspace, coding.id) == BOUT
    workspace.query("PRAGMA max_page_count = 100000")
    big_edit(workspace, coding)
    assert check(workspace) == []


@posix
def test_a_read_only_workspace_opens_and_says_why_it_cannot_save():
    with tempfile.TemporaryDirectory() as root:
        coding, user = code(Workspace(root)), os.geteuid()
        for path in [Path(root), *Path(root).iterdir()]:
            path.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            workspace = Workspace(root)
            assert codings.labels(workspace, coding.id) == BOUT
            with pytest.raises(StorageError, match="read-only"):
                big_edit(workspace, coding)
        finally:
            os.seteuid(user)


def test_a_newer_workspace_is_refused_untouched(workspace):
    workspace.query(f"PRAGMA user_version = {migrations.latest() + 1}")
    before = workspace.database.read_bytes(), sorted(workspace.root.rglob("*"))
    with pytest.raises(EcsError, match="Upgrade"):
        Workspace(workspace.root)
    assert (workspace.database.read_bytes(), sorted(workspace.root.rglob("*"))) == before


def test_a_migration_is_backed_up_first_and_whole_or_absent(workspace, tmp_path, monkeypatch):
    coding, version = code(workspace), migrations.latest()
    monkeypatch.setattr(migrations, "SCHEMA", shutil.copytree(migrations.SCHEMA, tmp_path / "s"))
    script = migrations.SCHEMA / str(version + 1) / "step.sql"
    script.parent.mkdir()
    script.write_text("ALTER TABLE codings ADD COLUMN mood TEXT; SELECT * FROM nowhere;")
    with pytest.raises(sqlite3.OperationalError):
        Workspace(workspace.root)
    script.write_text(
        """ALTER TABLE codings ADD COLUMN mood TEXT;
        CREATE TABLE rebuilt AS SELECT * FROM persons; DROP TABLE persons;
        ALTER TABLE rebuilt RENAME TO persons;"""
    )
    migrated = Workspace(workspace.root)
    assert migrated.query("SELECT mood FROM codings")
    assert codings.labels(migrated, coding.id) == BOUT
    (backup, _) = backups.every(workspace.database)
    with closing(sqlite3.connect(backup.path)) as copy:
        assert copy.execute("PRAGMA user_version").fetchone() == (version,)


@pytest.mark.parametrize("wreck", [None, b"", b"no database" * 500], ids=["gone", "empty", "junk"])
def test_a_lost_database_is_never_shown_as_an_empty_workspace(workspace, wreck):
    coding = code(workspace)
    Workspace(workspace.root)  # opening makes the backup
    workspace.database.unlink()
    if wreck is not None:
        workspace.database.write_bytes(wreck)
    with pytest.raises(EcsError, match="ecs restore"):
        Workspace(workspace.root)
    restore(workspace.root)
    assert codings.labels(Workspace(workspace.root), coding.id) == BOUT


def test_restoring_can_be_undone_and_gives_no_video_id_twice(workspace):
    backups.make(workspace.database, "asked")
    coding = code(workspace)
    derived.video_folder(workspace, 1).mkdir()
    _, kept = restore(workspace.root)
    assert codings.every(workspace) == []
    assert add_person(workspace).video_id == 2
    restore(workspace.root, kept.name)
    assert codings.every(workspace) == [coding]


def test_a_restore_brings_back_lost_models_but_no_deleted_one(workspace):
    lost, deleted = (models.model_file(workspace, name) for name in ("lost", "deleted"))
    for weights, later_s in (b"first", 0), (b"retrained", 10):
        for path in lost, deleted:
            path.write_bytes(weights)
            os.utime(path, (time.time() + later_s,) * 2)
        backups.make(workspace.database, "asked")
    lost.unlink()
    models.delete_model(workspace, "deleted")
    restore(workspace.root)
    assert (lost.read_bytes(), deleted.exists()) == (b"retrained", False)


def test_a_retrained_model_is_kept_and_restored_though_no_label_changed(workspace):
    backups.make(workspace.database, "asked")
    path = models.model_file(workspace, "mine")
    path.write_bytes(b"first")
    models.delete_model(workspace, "mine")
    path.write_bytes(b"again")
    Workspace(workspace.root)
    path.unlink()
    restore(workspace.root)
    assert path.read_bytes() == b"again"


def test_a_restore_does_not_revive_a_withdrawn_link(workspace):
    token = team.invite(workspace, "B")
    backups.make(workspace.database, "asked")
    team.withdraw(workspace, "B")
    restore(workspace.root)
    assert team.by_token(workspace, token) is None


def test_the_app_copies_no_database_before_its_first_page(workspace, monkeypatch):
    monkeypatch.setenv("ECS_WORKSPACE", str(workspace.root))
    assert backups.every(context.workspace().database) == []


def test_odd_files_among_the_backups_do_not_stop_them(workspace):
    for name in "29990101T000000.000000Z-rolling", "20200101T000000Z-copy":
        (workspace.root / "backups" / f"{name}.sqlite").touch()
    Workspace(workspace.root)
    assert backups.every(workspace.database)[-1].path.stat().st_size


def test_erasing_a_video_removes_an_upload_but_never_an_original(workspace):
    original = clip(workspace.root / "videos" / "mine.mp4")
    (linked,) = add_videos(original, workspace).videos
    uploaded = keep(workspace, clip(workspace.root / "videos" / "sent.mp4", seed=1), "sent.mp4")
    for video in linked, uploaded:
        bin.discard(workspace, "video", video.id)
        bin.erase(workspace, "video", video.id)
    assert (original.exists(), uploaded.path.exists()) == (True, False)


def test_a_file_that_is_no_backup_replaces_nothing(workspace, tmp_path):
    coding = code(workspace)
    (tmp_path / "notes.txt").write_text("no database" * 500)
    with pytest.raises(EcsError, match="no sound backup"):
        restore(workspace.root, tmp_path / "notes.txt")
    assert codings.every(workspace) == [coding]


def test_backups_thin_out_with_age(workspace):
    start = datetime.now(UTC) - timedelta(hours=1)
    for age in range(0, 24 * 500, 12):
        stamp = f"{start - timedelta(hours=age):%Y%m%dT%H%M%S.%fZ}"
        (workspace.root / "backups" / f"{stamp}-{'rolling' if age else 'asked'}.sqlite").touch()
    backups.make_if_due(workspace.database)
    kept = backups.every(workspace.database)
    assert 20 < len(kept) <= 41
    assert kept[0].path.stat().st_size and kept[1].reason == "asked"
    assert start - kept[-1].made_at > timedelta(days=300)
    backups.make_if_due(workspace.database)
    assert backups.every(workspace.database) == kept


def test_the_check_finds_labels_that_left_their_history(workspace):
    code(workspace)
    with workspace.write() as db:
        db.execute("UPDATE codings SET labels = replace(labels, '1000', '1001')")
    (problem,) = check(workspace)
    assert "A's labels of person1" in str(problem)


def test_the_check_finds_a_damaged_file_of_an_analysis(analysed):
    assert check(analysed) == []
    next(analysed.root.glob("derived/*/*/tracklet-0.npz")).write_bytes(b"cut short")
    (problem,) = check(analysed)
    assert "Analyse it again" in str(problem)
