import csv
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from ecs_core.errors import EcsError
from ecs_core.formats import Annotation, Tier
from ecs_core.labels import Span, Target
from ecs_core.video.decode import frame_rgb
from ecs_core.video.probe import probe
from ecs_core.workflows.agreement import double_code
from ecs_core.workflows.consensus import disagreements, merge_coders, settle
from ecs_core.workflows.report import report
from ecs_core.workflows.reports.video import kept_copy, labelled_video, labelled_videos
from ecs_core.workspace import codings, imports, persons, runs, videos
from tests.support.timelines import add_coding, add_run, drawn
from tests.support.workspaces import add_person


@pytest.fixture
def person(workspace):
    found = add_person(workspace, seconds=12)
    targets = [Target("t1", "partner"), Target("t2", "notes", contact=False)]
    add_run(workspace, found, "default", "x.1111221x1.", targets, smoothing_ms=80)
    return found


def rows(made, table, *columns, **where):
    chosen = (r for r in made.tables[table].rows if all(r[k] == v for k, v in where.items()))
    return [tuple(row[column] for column in columns) for row in chosen]


def test_the_table_has_the_figures_worked_out_on_paper(workspace, person, tmp_path):
    report(workspace.root, tmp_path / "out")
    table = pd.read_csv(tmp_path / "out" / "gaze.csv").set_index("target")
    figures = ["visible_s", "share_pct", "bouts", "rate_per_min", "mean_s", "median_s", "latency_s"]
    assert table.loc["contact", figures].tolist() == [10, 60, 3, 18, 2, 1, 2]
    assert table.loc["notes", figures].tolist() == [10, 20, 1, 6, 2, 2, 6]
    assert table["share_pct"]["no_contact"] == 40
    assert table["contact"].tolist() == [1, 0, 1, 0]
    assert set(table["source"]) == {"run default (not reviewed)"}


def test_the_methods_say_that_machine_labels_are_unreviewed(workspace, person):
    text = report(workspace).methods
    for fact in ("ECS Studio 0.", "No human coder", "smoothing: 80 ms", "was not measured"):
        assert fact in text


def test_the_methods_give_the_share_reviewed_the_draw_and_the_agreement(workspace, person):
    double_code(workspace, "bob", seed=7)
    add_coding(workspace, person, "ann", "####..      ")
    add_coding(workspace, person, "bob", "##..        ", blind=True)
    add_coding(workspace, person, "cat", "            ")
    made = report(workspace)
    for fact in ("coded by ann", "reviewed 50.0%", "seed 7", "agreement on contact was 50.0%"):
        assert fact in made.methods
    assert "coded 1 of the 1 person from nothing, blind" in made.methods
    assert rows(made, "agreement", "first", "second", "kappa") == [("ann", "bob", 0)]


def test_what_a_coder_has_not_reached_is_not_looking_away(workspace, person):
    add_coding(workspace, person, "ann", "###.        ")
    made = report(workspace, coder="ann")
    assert rows(made, "gaze", "share_pct", target="contact") == [(75,)]
    assert rows(made, "persons", "visible_s", "uncoded_s") == [(4, 8)]


def test_a_gap_where_no_face_was_found_is_not_looking_away(workspace, monkeypatch):
    person = add_person(workspace, seconds=12)
    tracked = [persons.Tracklet(0, 75, 200)]
    monkeypatch.setattr(persons, "tracklets", lambda workspace, person_id: tracked)
    add_coding(workspace, person, "ann", "...###...#..")
    # Nothing shows that the coder saw the first three seconds; the last four hold a bout.
    assert rows(report(workspace), "persons", "visible_s", "not_visible_s") == [(9, 3)]


def test_a_gap_with_no_face_stays_not_visible_in_a_consensus(workspace, monkeypatch):
    person = add_person(workspace, seconds=6)
    tracked = [persons.Tracklet(0, 75, 150)]
    monkeypatch.setattr(persons, "tracklets", lambda workspace, person_id: tracked)
    run = add_run(workspace, person, "default", "xxx##.")
    add_coding(workspace, person, "ann", "   ##.", run_id=run.id)
    add_coding(workspace, person, "bob", "...##.")
    merge_coders(workspace)
    made = report(workspace, coder="consensus")
    assert rows(made, "persons", "visible_s", "not_visible_s") == [(3, 3)]


def test_a_person_who_is_never_visible_has_empty_cells(workspace):
    add_run(workspace, add_person(workspace, seconds=3), "default", "xxx")
    made = report(workspace)
    contact = next(csv.DictReader(made.files["gaze.csv"].splitlines()))
    assert (contact["share_pct"], contact["mean_s"], contact["bouts"]) == ("", "", "0")
    assert "undefined" in made.files["report.html"]


def test_mutual_gaze_needs_both_to_have_the_other_as_a_target(workspace):
    one = add_person(workspace, seconds=6)
    other = persons.add(workspace, one.video_id, "child")
    targets = [Target("t1", "left", person_id=other.id), Target("t2", "camera")]
    add_run(workspace, one, "default", "1112..", targets)
    add_run(workspace, other, "default", ".1111x", [Target("t1", "person1")])
    add_run(workspace, one, "net", "####..")
    add_run(workspace, other, "net", ".####x")
    columns = ("mutual_gaze", "measure", "share_pct")
    assert rows(report(workspace), *columns) == [("both_in_contact", 60), ("mutual_gaze", 40)]
    two_class = report(workspace, run="net")
    assert rows(two_class, *columns) == [("both_in_contact", 60)]
    assert set(rows(two_class, "gaze", "level")) == {("total",)}


def dyad(workspace, first, second, camera_counts=False):
    one = add_person(workspace, seconds=len(first))
    other = persons.add(workspace, one.video_id, "child")
    for person, partner, drawing in ((one, other, first), (other, one, second)):
        targets = [Target("t1", "you", person_id=partner.id), Target("t2", "camera", camera_counts)]
        add_coding(workspace, person, "ann", drawing, targets)
    return report(workspace)


def test_the_table_of_persons_has_contact_and_mutual_gaze(workspace):
    made = dyad(workspace, "1112.1....", ".11111...x", camera_counts=True)
    columns = (
        "contact_pct",
        "contact_bouts",
        "partner_pct",
        "mutual_gaze_pct",
        "mutual_gaze_bouts",
    )
    assert rows(made, "persons", *columns) == [
        approx((50, 2, 40, 100 / 3, 2)),
        approx((500 / 9, 1, 500 / 9, 100 / 3, 2)),
    ]
    assert "Contact is a look at another person in view or “camera”." in made.methods
    assert not made.warnings


@pytest.mark.parametrize(("camera_counts", "figures"), [(False, (6, 3)), (True, (5, 2))])
def test_some_contact_without_a_target_does_not_cost_a_pair_its_mutual_gaze(
    workspace, camera_counts, figures
):
    made = dyad(workspace, "11#.1#", "111...", camera_counts)
    assert rows(made, "mutual_gaze", "visible_s", "looking_s", measure="mutual_gaze") == [figures]


def test_mutual_gaze_that_the_labels_do_not_tell_is_empty_and_named(workspace):
    made = dyad(workspace, "1###..", "111...", camera_counts=True)
    assert rows(made, "persons", "partner_pct", "mutual_gaze_pct") == [(None, None), (50, None)]
    assert "missing for 1 of 1 pair, such as person1 and child" in made.warnings[0]


@pytest.mark.parametrize("merged", [False, True])
def test_another_name_for_the_partner_is_not_taken_for_someone_else(workspace, merged):
    one = add_person(workspace, seconds=6)
    other = persons.add(workspace, one.video_id, "child")
    linked = [Target("t1", "child", person_id=other.id)]
    add_run(workspace, other, "default", "111111", [Target("t1", "person1")])
    run = add_run(workspace, one, "default", "111..1", linked)
    add_coding(workspace, one, "ann", "111.. ", [Target("t1", "partner")])
    if merged:
        add_coding(workspace, one, "bob", "111..1", linked, run_id=run.id)
        merge_coders(workspace)
    made = report(workspace)
    columns = ("contact_pct", "partner_pct", "mutual_gaze_pct")
    assert rows(made, "persons", *columns, person="person1") == [(400 / 6, None, None)]
    assert "Mutual gaze is missing" in made.warnings[0]


def test_it_warns_when_a_target_counts_for_some_persons_only(workspace):
    for n, counts in enumerate([True, False, True]):
        targets = [Target("t1", "camera", counts), Target("t2", "target 2", counts)]
        add_run(workspace, add_person(workspace, f"{n}.mp4", 2), "default", "12", targets)
    made = report(workspace)
    (warning,) = made.warnings
    assert "“camera” counts as contact for 2 persons but not for 1" in warning
    assert "person1 in 1.mp4" in warning
    assert warning in made.methods
    assert "For 1 person the labels name no such target." in made.methods


def test_it_warns_when_a_coder_has_gone_on_past_the_consensus(workspace, person):
    ann = add_coding(workspace, person, "ann", "####........")
    add_coding(workspace, person, "bob", "####........")
    merge_coders(workspace)
    assert not report(workspace).warnings
    codings.change(workspace, ann.id, lambda _: drawn("##.........."), author="ann", action="edit")
    assert "1 person since the consensus" in report(workspace, coder="consensus").warnings[0]


def test_it_warns_while_the_consensus_has_open_disagreements(workspace, person):
    add_coding(workspace, person, "ann", "####....#..#")
    add_coding(workspace, person, "bob", "###.........")
    first, *rest = disagreements(workspace)
    settle(workspace, [first], "bob")
    (warning,) = report(workspace).warnings
    assert "2 open disagreements" in warning
    settle(workspace, rest, "ann")
    assert not report(workspace).warnings


def test_re_annotated_stretches_count_as_unreviewed_labels(workspace, person):
    labels = replace(drawn("##..#.##    "), reviewed=(Span(0, 3000), Span(6000, 8000)))
    codings.start(workspace, person.id, "ann", labels, origin="a file")
    columns = ("contact_pct", "visible_s", "uncoded_s")
    assert rows(report(workspace, coder="ann"), "persons", *columns) == [(62.5, 8, 4)]
    assert rows(report(workspace), "persons", *columns) == [approx((700 / 11, 11, 0))]


def test_an_imported_run_is_not_looking_away_where_no_face_was_found(workspace, monkeypatch):
    person = add_person(workspace, seconds=6)
    monkeypatch.setattr(persons, "tracklets", lambda *_: [persons.Tracklet(0, 75, 150)])
    add_run(workspace, person, "theirs", "...##.", **{imports.RUN_ORIGIN: "talk.csv"})
    assert rows(report(workspace), "persons", "visible_s", "not_visible_s") == [(3, 3)]


def test_time_bins_add_up_to_the_whole(workspace, person):
    made = report(workspace, bin_s=5)
    binned = rows(made, "gaze_by_bin", "bin_start_s", "bin_end_s", "looking_s", target="contact")
    assert binned == [(0, 5, 3), (5, 10, 2), (10, 12, 1)]
    with pytest.raises(EcsError, match="at least 1 second"):
        report(workspace, bin_s=0)


def test_episodes_come_from_an_imported_tier(workspace, person):
    turns = [(0, 4000, "speaking"), (4000, 8000, "listening"), (10_000, 99_000, "speaking")]
    tier = Tier("turn", tuple(Annotation(*row) for row in turns))
    imports.put(workspace, person.video_id, "talk.eaf", 0, [tier], None)
    made = report(workspace, episodes=["turn"])
    assert rows(made, "gaze_by_episode", "episode", "share_pct", target="contact") == [
        ("speaking", 60),
        ("listening", 50),
        ("(outside)", 100),
    ]
    with pytest.raises(EcsError, match="Choose from: turn"):
        report(workspace, episodes=["speech"])


def test_names_stay_text_and_the_page_needs_no_network(workspace):
    person = add_person(workspace, "=cmd<img src=x>.mp4", 4)
    add_coding(workspace, person, "<script>", "11..", [Target("t1", "=1+1")])
    add_coding(workspace, person, "=1+1", "#...")
    files = report(workspace, coder="<script>").files
    page = files.pop("report.html")
    assert "&lt;script&gt;" in page
    assert not any(mark in page for mark in ("<script", "<img", "<link", "://"))
    cells = [
        cell for text in files.values() for row in csv.reader(text.splitlines()) for cell in row
    ]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_the_command_overwrites_nothing_unasked(workspace, person, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "gaze.csv").write_text("mine")
    command = [sys.executable, "-m", "ecs_core.cli", "report", "-w", workspace.root, "--out", out]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert [path.read_text() for path in out.iterdir()] == ["mine"]
    done = subprocess.run([*command, "--overwrite"], capture_output=True, text=True, check=True)
    assert "Labels from run default" in done.stdout
    assert {path.name for path in out.iterdir()} == {"report.html", "gaze.csv", "persons.csv"}


def test_an_empty_workspace_is_refused(workspace):
    with pytest.raises(EcsError, match="no labels to report"):
        report(workspace)


def test_the_labelled_video_has_the_same_frames_and_shows_each_label(analysed, tmp_path):
    (video,), (person,) = videos.every(analysed), persons.every(analysed)
    stale = kept_copy(analysed, video.id, None, None)
    labels = replace(drawn("##..."), reviewed=(Span(0, video.duration_ms),))
    codings.start(analysed, person.id, "ann", labels, origin="test")
    assert kept_copy(analysed, video.id, None, None) != stale
    (path,) = labelled_videos(analysed, tmp_path).paths
    info = probe(path)
    assert info.frames.edges_ms.tolist() == videos.frame_table(analysed, video.id).edges_ms.tolist()
    green = [
        (np.abs(frame_rgb(info, index)[:-40] - np.array([0, 158, 115])).max(axis=2) < 20).sum()
        for index in (49, 50)
    ]
    assert green[0] > 500
    assert green[1] == approx(0, abs=20)
    (refusal,) = labelled_videos(analysed, tmp_path, run=runs.DEFAULT).failures
    assert "already exists" in str(refusal)
    with pytest.raises(EcsError, match="the recording itself"):
        labelled_video(analysed, video.name, video.path, overwrite=True)
