from dataclasses import replace

import pytest

from ecs_core.labels import Interval, State, Target, paint
from ecs_core.workflows import sources
from ecs_core.workflows.consensus import disagreements, merge_coders, reopen, settle
from ecs_core.workspace import codings
from tests.support.timelines import add_coding, drawn
from tests.support.workspaces import add_person


@pytest.fixture
def person(workspace):
    found = add_person(workspace, seconds=12)
    add_coding(workspace, found, "ann", "#####...?#  ")
    add_coding(workspace, found, "bob", "###....## . ", blind=True)
    return found


def consensus_of(workspace, person):
    return codings.labels(workspace, codings.find(workspace, person.id, "consensus").id)


def test_disagreements_come_longest_first_with_each_answer(workspace, person):
    found = disagreements(workspace)
    assert [one.span for one in found] == [(3000, 5000), (7000, 8000), (8000, 9000)]
    assert found[2].answers == (("ann", State.UNCERTAIN, ""), ("bob", State.CONTACT, ""))


def test_settling_builds_a_consensus_and_leaves_the_originals(workspace, person):
    originals = codings.every(workspace)
    first, second, third = disagreements(workspace)
    settle(workspace, [first], "bob")
    assert disagreements(workspace) == [second, third]
    assert consensus_of(workspace, person).reviewed == ((0, 7000), (9000, 11_000))
    settle(workspace, [second], None)
    settle(workspace, [third], "bob", author="cat")
    assert consensus_of(workspace, person) == drawn("###....?##. ")
    assert not disagreements(workspace)
    assert codings.every(workspace)[:2] == originals
    assert sources.choose(workspace, person.id).name == "consensus"


def test_a_decision_can_be_taken_back(workspace, person):
    before = disagreements(workspace)
    settle(workspace, before, "ann")
    reopen(workspace, before[:1])
    assert disagreements(workspace) == before[:1]


def test_a_decision_that_was_taken_back_leaves_no_label_behind(workspace, person):
    merge_coders(workspace)
    before, first = consensus_of(workspace, person), disagreements(workspace)[:1]
    settle(workspace, first, "bob")
    reopen(workspace, first)
    assert consensus_of(workspace, person) == before


def test_later_edits_open_new_disagreements_and_keep_the_decisions(workspace, person):
    settle(workspace, disagreements(workspace), "bob")
    ann = codings.find(workspace, person.id, "ann")
    codings.change(
        workspace, ann.id, lambda old: paint(old, [(0, 1000)], None), author="ann", action="edit"
    )
    (new,) = disagreements(workspace)
    settle(workspace, [new], "ann")
    assert consensus_of(workspace, person) == drawn(".##....###. ")


def test_an_imported_consensus_is_never_overwritten(workspace, person):
    add_coding(workspace, person, "consensus", ".#.#.#.#.#.#")
    merge_coders(workspace)
    assert consensus_of(workspace, person) == drawn(".#.#.#.#.#.#")
    assert not disagreements(workspace)


def test_targets_keep_their_names_whatever_their_ids(workspace):
    person = add_person(workspace, seconds=4)
    add_coding(workspace, person, "ann", "11..", [Target("t1", "camera")])
    add_coding(workspace, person, "bob", "22.1", [Target("t1", "host"), Target("t2", "camera")])
    settle(workspace, disagreements(workspace), "bob")
    labels = consensus_of(workspace, person)
    assert [labels.name_of(row.value) for row in labels.intervals] == ["camera", "host"]


def test_a_correction_of_the_consensus_outlives_the_next_merge(workspace, person):
    first, *rest = disagreements(workspace)
    settle(workspace, [first], "bob")
    codings.change(
        workspace,
        codings.find(workspace, person.id, "consensus").id,
        lambda old: paint(paint(old, [(1000, 2000)], None), [(5000, 6000)], "contact"),
        author="cat",
        action="edit",
    )
    assert disagreements(workspace) == rest
    settle(workspace, rest, "bob")
    assert consensus_of(workspace, person) == drawn("#.#..#.###. ")


def named(labels):
    return [(*row.span, labels.name_of(row.value), row.note) for row in labels.intervals]


def rewrite(workspace, person, coder, **parts):
    coding = codings.find(workspace, person.id, coder)
    codings.change(
        workspace, coding.id, lambda old: replace(old, **parts), author="cat", action="x"
    )


def test_only_coders_who_reviewed_a_frame_can_dispute_it(workspace):
    person = add_person(workspace, seconds=6)
    for coder, drawing in (("ann", "##?x#?"), ("bob", "#.x# #"), ("cat", "#    #")):
        add_coding(workspace, person, coder, drawing)
    assert [(one.span.start_ms, one.coders) for one in disagreements(workspace)] == [
        (1000, ["ann", "bob"]),
        (3000, ["ann", "bob"]),
        (5000, ["ann", "bob", "cat"]),
    ]


@pytest.mark.parametrize("changed", [Target("t1", "mother"), Target("t1", "partner", False)])
def test_a_target_changed_in_the_consensus_stays_so(workspace, changed):
    person = add_person(workspace, seconds=6)
    add_coding(workspace, person, "ann", "11.1.1", [Target("t1", "partner")])
    add_coding(workspace, person, "bob", "11....", [Target("t1", "Partner")])
    first, second = disagreements(workspace)
    settle(workspace, [first], "bob")
    rewrite(workspace, person, "consensus", targets=(changed,))
    settle(workspace, [second], "ann")
    merge_coders(workspace)
    assert consensus_of(workspace, person) == drawn("11...1", [changed])


def test_the_consensus_takes_a_target_and_a_note_from_either_coder(workspace):
    person = add_person(workspace, seconds=6)
    targets = [Target("t1", "mother"), Target("t2", "toy", contact=False)]
    add_coding(workspace, person, "ann", "##..#.")
    add_coding(workspace, person, "bob", "11.21.", targets)
    ann = (Interval(0, 2000, "contact", "smiles"), Interval(4000, 5000, "contact"))
    bob = (Interval(0, 2000, "t1", "talks"), Interval(3000, 4000, "t2"))
    rewrite(workspace, person, "ann", intervals=ann)
    rewrite(workspace, person, "bob", intervals=(*bob, Interval(4010, 4990, "t1", "brief")))
    assert not disagreements(workspace)
    merge_coders(workspace)
    assert named(consensus_of(workspace, person)) == [
        (0, 2000, "mother", "smiles; talks"),
        (3000, 4000, "toy", ""),
        (4000, 5000, "mother", "brief"),
    ]


def test_two_targets_are_a_disagreement_only_if_a_coder_tells_them_apart(workspace):
    person = add_person(workspace, seconds=4)
    add_coding(workspace, person, "ann", "1122", [Target("t1", "camera"), Target("t2", "person2")])
    add_coding(workspace, person, "bob", "1222", [Target("t1", "camera"), Target("t2", "partner")])
    (one,) = disagreements(workspace)
    assert (one.span, [a.target for a in one.answers]) == ((1000, 2000), ["camera", "partner"])
    merge_coders(workspace)
    assert consensus_of(workspace, person).reviewed == ((0, 1000), (2000, 4000))
    settle(workspace, [one], "bob")
    assert [row[2] for row in named(consensus_of(workspace, person))] == [
        "camera",
        "partner",
        "person2",
    ]


def test_contact_without_a_target_takes_that_of_the_bout_that_it_lengthens(workspace):
    person = add_person(workspace, seconds=7)
    add_coding(workspace, person, "ann", ".11....", [Target("t1", "mother")])
    add_coding(workspace, person, "bob", "####.#.")
    settle(workspace, disagreements(workspace), "bob")
    assert consensus_of(workspace, person) == drawn("1111.#.", [Target("t1", "mother")])
