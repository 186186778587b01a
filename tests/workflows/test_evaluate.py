import json
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.labels.frames import segments
from ecs_core.workflows.evaluate import evaluate
from tests.support import voxceleb
from tests.support.timelines import add_coding, add_run, drawn
from tests.support.workspaces import add_person


def elan_text(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{tier}\t\t{start}\t{end}\t\n" for tier, start, end in rows))
    return path


def exported(path, kind, **drawings):
    tiers = [
        tier
        for person, drawing in drawings.items()
        for tier in formats.from_labels(
            drawn(drawing), person, kind, "ann", "talk.mp4", 1000 * len(drawing)
        )
    ]
    formats.write(formats.Document(path, tuple(tiers)), path)
    return path


def ecs(*arguments, python=()):
    command = [sys.executable, *python, "-m", "ecs_core.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def pair(tmp_path):
    return (
        elan_text(
            tmp_path / "ref" / "a.txt",
            ("host", 1.0, 4.0),
            ("uncertain", 3.0, 5.0),
            ("host", 5.0, 7.0),
        ),
        elan_text(tmp_path / "run" / "a.txt", ("host", 2.0, 6.0), ("camera", 8.0, 9.0)),
    )


def test_the_default_convention_on_a_case_worked_out_on_paper(pair):
    # Without the uncertain seconds, .####... against ..##..#.
    found = evaluate(*pair, duration_s=10)
    assert (found.scores.accuracy, found.scores.edit) == approx((62.5, 60))
    assert (found.scores.f1_25, found.scores.f1_50) == approx((75, 50))
    assert (found.scores.frames, found.scores.reference_unclear) == (200, 20)
    assert (found.baseline.accuracy, found.baseline.kappa) == (50, 0)


def test_without_a_duration_it_runs_to_the_end_of_the_later_file(pair):
    assert evaluate(*pair, fps=10).scores.frames == 70


def test_by_the_papers_convention_contact_wins_an_overlap(pair):
    found = evaluate(*pair, duration_s=10, convention="paper").scores
    assert (found.frames, found.reference_contact) == (250, approx(100 * (76 + 51) / 250))


@pytest.mark.parametrize("number", range(3))
def test_the_papers_convention_gives_the_authors_figures(test_data, tmp_path, number):
    expected = json.loads((test_data / "voxceleb_ecs" / "expected_metrics.json").read_text())
    rows = {name: [] for name in voxceleb.annotation_files(test_data)}
    for tracklet, reference in voxceleb.references(test_data):
        predicted = list(voxceleb.PREDICTIONS.values())[number](reference)
        starts, ends = segments(predicted)
        frames = np.column_stack([starts, ends - 1])[predicted[starts] == 1] + tracklet.start_frame
        rows[tracklet.video] += [
            ("host", f"{max(a / 25 - 0.01, 0):.2f}", f"{b / 25 + 0.01:.2f}") for a, b in frames
        ]
    for name, own in rows.items():
        elan_text(tmp_path / f"{name}.txt", *own, ("uncertain", 0.0, 1.0))
    listed = voxceleb.tracklet_list(test_data)
    found = evaluate(test_data / "voxceleb_ecs", tmp_path, convention="paper", tracklets=listed)
    figures = found.to_json()
    assert not found.failures
    assert (figures["sequences"], figures["frames"]) == (expected["tracklets"], expected["frames"])
    assert figures["reference_contact"] * figures["frames"] / 100 == approx(
        expected["contact_frames"]
    )
    for name in ("accuracy", "edit", "f1@10", "f1@25", "f1@50"):
        assert round(figures[name], 4) == expected["paper_convention"][number][name]


@pytest.mark.parametrize("convention", ["default", "paper"])
def test_a_table_with_a_row_a_frame_is_scored_frame_for_frame(tmp_path, convention):
    for name, marks in (("ref", "0011110000"), ("run", "0001111000")):
        rows = "".join(f"{frame},{mark}\n" for frame, mark in enumerate(marks))
        (tmp_path / f"{name}.csv").write_text(f"frame,label\n{rows}")
    found = evaluate(tmp_path / "ref.csv", tmp_path / "run.csv", convention=convention).scores
    assert (found.frames, found.accuracy, found.reference_contact) == (10, 80, 40)


def test_only_the_reviewed_stretches_of_an_export_are_a_reference(tmp_path):
    human = exported(tmp_path / "human.eaf", "coder", person1="##..    ", person2="        ")
    machine = exported(tmp_path / "run.csv", "run", person1="##..####", person2="########")
    found = evaluate(human, machine).scores
    assert (found.accuracy, found.frames) == (100, 100)
    with pytest.raises(EcsError, match="no labels that a human has reviewed"):
        evaluate(machine, human)


def test_persons_are_matched_by_name_and_an_unnamed_one_is_the_main_person(tmp_path):
    machine = exported(tmp_path / "run.eaf", "run", person2="..##", person1="##..")
    human = exported(tmp_path / "human.eaf", "coder", person1="##..", person2="..##")
    assert evaluate(human, machine).scores.accuracy == 100
    found = evaluate(elan_text(tmp_path / "a.txt", ("host", 0.0, 2.0)), machine)
    assert found.scores.accuracy == 100
    assert found.notes == ["run.eaf: of its persons, person1 was scored."]
    with pytest.raises(EcsError, match="no labels for child"):
        evaluate(exported(tmp_path / "child.eaf", "coder", child="##.."), machine)


def test_an_elan_files_media_offset_is_applied_against_an_export(tmp_path):
    tier = formats.Tier("host", (formats.Annotation(0, 2000), formats.Annotation(3000, 4000)))
    human = formats.Document(tmp_path / "a.eaf", (tier,), (formats.Medium("talk.mp4", 2000),))
    formats.write(human, human.path)
    found = evaluate(human.path, exported(tmp_path / "run.eaf", "run", person1="####.#.")).scores
    assert (found.accuracy, found.frames) == (100, 125)


def test_files_of_one_name_are_matched_by_their_folders(tmp_path):
    for side in ("ref", "run"):
        elan_text(tmp_path / side / "P01" / "cam.txt", ("host", 0.0, 2.0))
        elan_text(tmp_path / side / "P02" / "cam.txt", ("host", 1.0, 4.0))
    (tmp_path / "ref" / "readme.txt").write_text("Coded in May.")
    found = evaluate(tmp_path / "ref", tmp_path / "run")
    assert (found.scores.accuracy, found.sequences, found.failures) == (100, 2, [])


def test_files_are_matched_with_the_names_that_export_gives(tmp_path):
    for folder, end in (("P01", 2.0), ("P02", 3.0)):
        elan_text(tmp_path / "ref" / folder / "cam.txt", ("host", 1.0, end))
        elan_text(tmp_path / "run" / f"{folder}_cam.txt", ("host", 1.0, end))
    found = evaluate(tmp_path / "ref", tmp_path / "run")
    assert (found.scores.accuracy, found.sequences) == (100, 2)


def test_copies_of_a_file_count_once_and_must_agree(pair):
    folders = [path.parent for path in pair]
    formats.write(formats.read(pair[0]), pair[0].with_suffix(".eaf"))
    assert evaluate(*folders).sequences == 1
    elan_text(pair[0], ("host", 0.0, 1.0))
    with pytest.raises(EcsError, match="for one video and differ"):
        evaluate(*folders)


def test_the_rest_of_a_folder_is_scored_and_the_command_fails(pair):
    elan_text(pair[0].with_name("b.txt"), ("host", 1.0, 2.0))
    done = ecs("evaluate", pair[0].parent, pair[1].parent, "--duration", 10, "--json")
    assert (done.returncode, json.loads(done.stdout)["accuracy"]) == (1, 62.5)
    (line,) = done.stderr.splitlines()
    assert "b.txt: no prediction has its name" in line


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"fps": 0}, "not between"),
        ({"fps": float("nan")}, "not between"),
        ({"duration_s": -1}, "no video's length"),
        ({"duration_s": 1e12}, "no video's length"),
    ],
)
def test_impossible_numbers_are_refused(pair, how, cause):
    with pytest.raises(EcsError, match=cause):
        evaluate(*pair, **how)


def test_a_tracklet_list_picks_the_stretches_and_names_a_bad_line(pair, tmp_path):
    (listed := tmp_path / "list.csv").write_text(
        "video;start;end\nA_fps25;50;75\nA_fps25;125;150\n"
    )
    found = evaluate(*pair, tracklets=listed)
    assert (found.sequences, found.scores.frames, found.scores.accuracy) == (2, 50, 100)
    listed.write_text("video,start,end\na,75,50\n")
    with pytest.raises(EcsError, match=r"line 2.*no stretch of frames"):
        evaluate(*pair, tracklets=listed)


def test_a_missing_file_or_a_file_against_a_folder_is_refused(pair):
    with pytest.raises(EcsError, match="no such file"):
        evaluate(pair[0], "default")
    with pytest.raises(EcsError, match="only one is a folder"):
        evaluate(pair[0], pair[1].parent)


def test_the_command_shows_a_baseline_and_loads_nothing_heavy(pair):
    done = ecs("evaluate", *pair, "--duration", 10, python=("-X", "importtime"))
    assert done.returncode == 0
    assert "baseline: always contact" in done.stdout
    assert ["Accuracy", "62.5", "50.0"] in map(str.split, done.stdout.splitlines())
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"torch", "pandas", "scipy", "sklearn", "av", "cv2", "streamlit", "rich"}


def test_the_commands_take_coders_and_runs_of_a_workspace(workspace):
    person = add_person(workspace, seconds=4)
    add_coding(workspace, person, "ann", "### ")
    add_coding(workspace, person, "bob", "##..")
    add_run(workspace, person, "net", "##..", model="mstcn", seen_in_training="labels")
    where = ("-w", workspace.root)
    found = json.loads(ecs("evaluate", "ann", "net", *where, "--json").stdout)
    assert (found["accuracy"], found["balanced_accuracy"]) == (approx(200 / 3), None)
    assert "saw the reviewed labels" in found["training"]
    assert "saw the reviewed labels" in ecs("compare", "bob", *where).stdout
    assert json.loads(ecs("agreement", *where, "--json").stdout)["pairs"][0]["compared_s"] == 3
    assert "talk.mp4" in ecs("double-code", "cat", *where).stdout


def test_a_mistyped_contact_pattern_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_text("gaze\t\t1.0\t4.0\tpartner\ngaze\t\t5.0\t9.0\tnotes\n")
    with pytest.raises(EcsError, match="fits no tier or value"):
        evaluate(path, path, mapping=formats.TierMap(contact=["gaze=partnr"]))
