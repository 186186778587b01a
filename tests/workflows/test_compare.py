import json
from dataclasses import replace

import pytest
from pytest import approx

from ecs_core.errors import EcsError
from ecs_core.labels import Span, Target
from ecs_core.workflows.compare import compare
from ecs_core.workflows.comparison import failures
from ecs_core.workflows.comparison.contest import contest
from ecs_core.workspace import codings, persons, runs, videos
from tests.support.timelines import add_coding, add_run
from tests.support.workspaces import add_person

TARGETS = [Target("t1", "partner"), Target("t2", "camera", contact=False)]


@pytest.fixture
def people(workspace):
    found = [add_person(workspace, f"{n}.mp4", 10) for n in range(3)]
    for person in found:
        add_coding(workspace, person, "ann", "######..  ")
        add_run(workspace, person, "poor", "...####...")
        add_run(workspace, person, "good", "######..##")
    return found


def test_runs_are_ranked_on_reviewed_stretches_beside_a_baseline(workspace, people):
    board = compare(workspace.root, "ann")
    assert [(s.name, s.scores.accuracy) for s in board.standings] == [("good", 100), ("poor", 50)]
    assert (board.baseline.name, board.baseline.scores.accuracy) == ("always contact", 75)
    assert board.baseline.scores.kappa == 0
    good, poor = board.standings
    assert good.minus(poor)["accuracy"] == approx((50, 50, 50))
    assert json.loads(json.dumps(board.to_json(), allow_nan=False))["videos"] == 3


def test_all_runs_are_scored_on_the_same_persons(workspace, people):
    add_run(workspace, people[0], "once", "######....")
    assert contest(workspace, "ann").runs == ("poor", "good")
    assert "few of these videos: once." in compare(workspace, "ann").to_text()
    board = compare(workspace, "ann", ["once", "poor"])
    assert len(board.videos) == 1
    assert "2 persons whom ann reviewed" in board.notes[0]


def test_unreviewed_machine_labels_are_no_reference(workspace, people):
    run = runs.of_person(workspace, people[0].id)[0]
    codings.start(workspace, people[0].id, "bob", runs.labels(workspace, run.id), origin="run")
    with pytest.raises(EcsError, match="reviewed nothing"):
        compare(workspace, "bob")


def test_it_says_when_the_reference_began_as_the_run(workspace, people):
    run = runs.of_person(workspace, people[0].id)[0]
    add_coding(workspace, people[0], "bob", "######..##", run_id=run.id)
    assert "correcting the run good" in compare(workspace, "bob").notes[0]


def test_it_says_what_a_model_saw_in_training(workspace, people):
    for person, seen in zip(people, ["labels", "video", "no"], strict=True):
        add_run(workspace, person, "net", "#" * 10, model="mstcn", seen_in_training=seen)
        add_run(workspace, person, "fresh", "#" * 10, model="mstcn", seen_in_training="no")
        add_run(workspace, person, "foreign", "#" * 10, model="mstcn")
    assert {s.name: s.training for s in compare(workspace, "ann").standings} == {
        "net": "saw the reviewed labels of 1 of 3 videos; saw 1 of 3 videos",
        "fresh": "saw none of these videos",
        "foreign": "unknown for 3 of 3 videos",
        "good": "",
        "poor": "",
    }


def test_videos_seen_in_training_can_be_left_out(workspace, people):
    for person, seen in zip(people, ["labels", "video", "no"], strict=True):
        add_run(workspace, person, "net", "#" * 10, model="mstcn", seen_in_training=seen)
    assert compare(workspace, "ann", unseen=True).videos == [people[2].video_id]
    add_run(workspace, people[2], "net", "#" * 10, model="mstcn", seen_in_training="video")
    with pytest.raises(EcsError, match="Review another video"):
        compare(workspace, "ann", unseen=True)


def test_it_warns_when_a_target_is_contact_on_one_side_only(workspace, people):
    add_coding(workspace, people[0], "bob", "1122......", TARGETS)
    add_run(workspace, people[0], "good", "1122......", TARGETS)
    add_run(workspace, people[0], "poor", "1122......", [TARGETS[0], Target("t2", "camera")])
    (warning,) = compare(workspace, "bob").warnings
    assert "“camera” counts as contact for poor but not for bob (1 person)" in warning


def test_many_persons_are_scored_in_batches(workspace):
    with workspace.write():
        for n in range(70):
            person = add_person(workspace, f"{n}.mp4", 4)
            add_coding(workspace, person, "ann", "##..")
            add_run(workspace, person, "run", "##.." if n < 63 else "..##")
    (standing,) = compare(workspace, "ann").standings
    assert (standing.scores.accuracy, standing.counts[69].scores().accuracy) == (90, 0)


def test_the_worst_mistakes_are_the_longest_of_each_kind(workspace, people):
    add_run(workspace, people[1], "poor", ".....#....")
    worst = failures.by_kind(workspace, contest(workspace, "ann"), 2)
    assert all(own == (0, 0, []) for own in worst["good"].values())
    number, total_ms, longest = worst["poor"]["shifted"]
    assert (number, total_ms) == (5, 13_000)
    assert not longest[0].mistake.says_contact
    assert [(f.person, f.mistake.length_ms) for f in longest] == [
        (people[1], 5000),
        (people[0], 3000),
    ]


def test_breakdowns_by_tracklet_length_and_pose_cover_the_tracked_frames(analysed):
    (person,) = persons.every(analysed)
    watched = (Span(0, videos.get(analysed, person.video_id).duration_ms),)
    labels = runs.labels(analysed, runs.of_person(analysed, person.id)[0].id)
    codings.start(analysed, person.id, "ann", replace(labels, reviewed=watched), origin="test")
    plan, frames = contest(analysed, "ann"), compare(analysed, "ann").baseline.scores.frames
    lengths, poses = (
        failures.by_length(analysed, plan),
        failures.by_pose(analysed, plan),
    )
    assert lengths.keys == [0, 4, 10]
    for counts in (lengths.runs["default"][0], poses.runs["default"]):
        assert (counts.scores().frames, counts.scores().accuracy) == (frames, 100)
