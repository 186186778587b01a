import csv

import pytest
from typer.testing import CliRunner

from ecs_core import formats
from ecs_core.cli import app
from ecs_core.errors import EcsError
from ecs_core.labels import Interval, Labels, Span, Target
from ecs_core.workflows.export import export
from ecs_core.workflows.importing import import_annotations
from ecs_core.workspace import Workspace, codings, persons, runs
from tests.support.elan import add_video, eaf_text

LABELS = Labels(
    (
        Interval(33, 1067, "t1", "two\nlines"),
        Interval(1067, 2002, "t1"),
        Interval(2002, 3003, "t2"),
        Interval(4004, 5005, "uncertain"),
        Interval(9009, 10_000, "not_visible"),
    ),
    (Target("t1", "<script>"), Target("t2", "notes", contact=False)),
    (Span(0, 3003),),
)


def coded(workspace, name="talk.mp4", coder="=1+1"):
    video = add_video(workspace, name, people=2)
    first, second = persons.of_video(workspace, video.id)
    run = runs.add(workspace, second.id, "default", LABELS, None, {})
    codings.start(workspace, first.id, coder, LABELS, origin="a run", run_id=run.id)


@pytest.mark.parametrize("format", ["csv", "eaf", "txt", "textgrid"])
def test_ten_rounds_of_export_and_import_change_nothing(workspace, tmp_path, format):
    coded(workspace)
    for turn in range(10):
        (file,) = export(workspace, tmp_path / f"out-{turn}", format).files
        workspace = Workspace(tmp_path / f"ws-{turn}")
        assert not import_annotations(file.path, workspace).failures
    assert file.holds == "person1: coder =1+1 (30% reviewed); person2: run default (not reviewed)"
    ((coding,), (run,)) = codings.every(workspace), runs.named(workspace, "default")
    assert (coding.coder, codings.labels(workspace, coding.id)) == ("=1+1", LABELS)
    assert runs.labels(workspace, run.id) == Labels(LABELS.intervals, LABELS.targets)


def test_the_csv_says_what_is_contact(workspace, tmp_path):
    coded(workspace)
    (file,) = export(workspace, tmp_path, coder="=1+1").files
    rows = list(csv.DictReader(file.path.read_text("utf-8").splitlines()))
    assert list(rows[0])[:5] == ["tier", "participant", "value", "start_ms", "end_ms"]
    assert {(row["participant"], row["source"]) for row in rows} == {("person1", "'=1+1")}
    flags = {row["value"]: row["contact"] for row in rows}
    assert (flags.pop("<script>"), flags.pop("notes"), set(flags.values())) == ("1", "0", {""})


def test_names_that_clash_get_their_folder_and_nothing_is_overwritten(workspace, tmp_path):
    for name in ("P01/cam1.mp4", "P02/cam1.mp4", "talk.mp4", "talk.avi", "solo.mp4"):
        coded(workspace, name)
    out = tmp_path / "out"
    names = [file.path.name for file in export(workspace, out).files]
    assert names == ["P01_cam1.csv", "P02_cam1.csv", "talk.mp4.csv", "talk.avi.csv", "solo.csv"]
    assert [e.outcome for e in import_annotations(out, workspace).entries] == ["unchanged"] * 10
    (out / "solo.csv").write_text("mine")
    assert len(export(workspace, out).failures) == 5
    assert (out / "solo.csv").read_text() == "mine"
    assert not export(workspace, out, overwrite=True).failures


@pytest.mark.parametrize("imported", [False, True])
def test_our_tiers_go_into_a_copy_of_the_users_file_on_its_clock(workspace, tmp_path, imported):
    coded(workspace)
    theirs = tmp_path / "talk.eaf"
    theirs.write_text(text := eaf_text({"speech": [(0, 700, "hi")]}, [("file:///talk.mp4", 1000)]))
    if imported:
        assert not import_annotations(
            theirs, workspace, mapping=formats.TierMap(ignore="*")
        ).failures
    where = {"into_imported": True} if imported else {"into": theirs}
    (file,) = export(workspace, tmp_path / "out", "eaf", run="default", **where).files
    tiers = {tier.name: tier.annotations for tier in formats.read(file.path).tiers}
    assert tiers["speech"][0][:3] == (0, 700, "hi")
    assert [row[:2] for row in tiers["person2 contact [run default]"]] == [(0, 67), (67, 1002)]
    assert export(workspace, tmp_path, "eaf", overwrite=True, **where).failures
    assert theirs.read_text() == text
    assert not import_annotations(file.path, workspace, run="back").failures


def test_an_unknown_source_or_an_empty_workspace_is_refused(workspace, tmp_path):
    with pytest.raises(EcsError, match="no labels yet"):
        export(workspace, tmp_path)
    coded(workspace)
    with pytest.raises(EcsError, match="default"):
        export(workspace, tmp_path, run="other")
    with pytest.raises(EcsError, match="Give --out a folder"):
        export(workspace, workspace.database)


def test_the_commands_pass_their_options_on(tmp_path, monkeypatch):
    def ecs(line):
        return CliRunner().invoke(app, line.split())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("look\t100\t160\tg\nlook\t200\t260\tx\n")
    refused = ecs("import a.txt -w ws --unit s")
    assert refused.exit_code == 1
    assert "--contact" in refused.stderr
    imported = ecs("import a.txt -w ws --unit s --contact look=g --coder b --reviewed all")
    assert "1 labels, new" in imported.stdout
    assert "coder b (100% reviewed)" in ecs("export -w ws --format TextGrid --out o").stdout
    assert ecs("convert o/a.TextGrid a.csv").exit_code == 0
    assert "person1 contact [coder b],,g,100000,160000,1" in (tmp_path / "a.csv").read_text()
    assert "--overwrite" in str(ecs("convert o/a.TextGrid a.csv").exception)
