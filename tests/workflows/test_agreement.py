import pytest
from pytest import approx

from ecs_core.errors import EcsError
from ecs_core.workflows.agreement import agreement, double_code
from ecs_core.workflows.consensus import merge_coders
from ecs_core.workspace import team
from tests.support.timelines import add_coding, add_run
from tests.support.workspaces import add_person


@pytest.fixture
def person(workspace):
    found = add_person(workspace, seconds=12)
    add_coding(workspace, found, "ann", "#####...?#  ")
    add_coding(workspace, found, "bob", "###....## . ", blind=True)
    return found


def test_only_what_both_reviewed_and_could_judge_counts(workspace, person):
    (pair,) = agreement(workspace.root).pairs
    assert (pair.compared_s, pair.unclear_pct) == approx((8, 100 / 9))
    assert (pair.agreement_pct, pair.kappa) == approx((62.5, 0.25))
    assert (pair.kappa_low, pair.blind_persons, pair.anchored_persons) == (None, 1, 0)


def test_a_run_that_both_left_unreviewed_is_no_agreement(workspace):
    person = add_person(workspace, seconds=4)
    run = add_run(workspace, person, "default", "#.#.")
    add_coding(workspace, person, "ann", "#.  ", run_id=run.id)
    add_coding(workspace, person, "bob", "  #.", run_id=run.id)
    assert agreement(workspace).to_json() == {
        "coders": [],
        "alpha": None,
        "event_overlap": 0.6,
        "pairs": [],
    }


def test_three_coders_get_an_alpha_and_the_consensus_is_not_one_of_them(workspace, person):
    add_coding(workspace, person, "cat", "####....##..")
    merge_coders(workspace)
    found = agreement(workspace)
    assert (found.coders, len(found.pairs)) == (["ann", "bob", "cat"], 3)
    assert f"alpha over 3 coders was {found.alpha:.2f}" in found.sentences()[-1]


def test_videos_are_listed_from_the_least_agreement(workspace, person):
    other = add_person(workspace, "swapped.mp4", 4)
    add_coding(workspace, other, "ann", "##..")
    add_coding(workspace, other, "bob", "..##")
    assert [one[2:] for one in agreement(workspace).by_video] == [
        (other.video_id, 0, -1),
        (person.video_id, 62.5, 0.25),
    ]


def test_an_edit_after_the_settling_began_is_declared(workspace, person):
    merge_coders(workspace)
    assert agreement(workspace).pairs[0].revised_persons == 0
    with workspace.write() as db:
        db.execute("UPDATE codings SET updated_at = datetime('now', '+1 hour') WHERE coder = 'ann'")
    assert "For 1 person a coder edited after" in agreement(workspace).sentences()[0]


def test_the_draw_is_seeded_rounded_up_and_grows_with_the_share(workspace):
    for n in range(21):
        add_person(workspace, f"{n}.mp4", 1)
    fifth = {video.id for video in double_code(workspace, "bob", seed=3)}
    assert len(fifth) == 5
    assert team.assigned(workspace, "bob") == fifth
    assert fifth < {video.id for video in double_code(workspace, "cat", share=0.5, seed=3)}
    assert fifth != {video.id for video in double_code(workspace, "dan", seed=4)}
    with pytest.raises(EcsError, match=r"Give 0\.2"):
        double_code(workspace, "bob", share=20)
