import pytest

from ecs_core.errors import EcsError
from ecs_core.labels import Labels, Span, Target, paint
from ecs_core.workflows import agreement, review
from ecs_core.workspace import bin, codings, settings, team, videos
from tests.support.workspaces import add_person


def start(workspace, person, coder, reviewed_ms):
    labels = Labels(reviewed=(Span(0, reviewed_ms),))
    return codings.start(workspace, person.id, coder, labels, origin="a file")


def correct(workspace, coding, author="coder1"):
    mark = lambda labels: paint(labels, [(0, 40)], "contact")  # noqa: E731
    codings.change(workspace, coding.id, mark, author=author, action="label")


def opened(workspace, person, viewer=None):
    coding = review.coding_to_open(workspace, person, viewer or team.owner(workspace))
    return coding and coding.coder


def test_review_opens_the_coding_last_worked_on_or_else_the_furthest_import(workspace):
    person = add_person(workspace)
    assert opened(workspace, person) is None
    begun = start(workspace, person, "AB", 1000)
    start(workspace, person, "KM", 5000)
    assert opened(workspace, person) == "KM"
    start(workspace, person, "coder1", 10)
    assert opened(workspace, person) == "coder1"
    correct(workspace, begun)
    assert opened(workspace, person) == "AB"
    start(workspace, person, codings.CONSENSUS, 5000)
    assert opened(workspace, person) == codings.CONSENSUS


def test_a_member_a_blind_owner_and_a_new_name_start_afresh(workspace):
    person, sample = add_person(workspace), add_person(workspace, "sample.mp4")
    start(workspace, person, "coder1", 5000)
    start(workspace, sample, "truth", 5000)
    videos.mark_synthetic(workspace, sample.video_id)
    review.rename_owner(workspace, "second pass")
    assert [opened(workspace, one) for one in (person, sample)] == [None, None]
    start(workspace, person, "KM", 1000)
    assert opened(workspace, person, team.Viewer("Maria")) is None
    review.prefer_blind(workspace, team.owner(workspace), True)
    assert opened(workspace, person) is None


def test_a_person_whose_imported_coding_is_whole_is_finished(workspace):
    here, imported, waiting = (add_person(workspace, f"{name}.mp4", seconds=1) for name in "abc")
    start(workspace, imported, "KM", 1000)
    assert review.next_unfinished(workspace, here.id, team.owner(workspace)) == waiting


def test_a_renamed_owner_keeps_their_codings_and_videos_but_takes_nobody_elses(workspace):
    person = add_person(workspace)
    mine = start(workspace, person, "coder1", 1000)
    start(workspace, person, "KM", 5000)
    team.assign(workspace, "coder1", [person.video_id])
    with pytest.raises(EcsError, match="taken"):
        review.rename_owner(workspace, "KM", with_codings=True)
    review.rename_owner(workspace, "Anna", with_codings=True)
    assert review.coding_to_open(workspace, person, team.owner(workspace)).id == mine.id
    assert codings.coders(workspace) == ["Anna", "KM"]
    assert [row.coder for row in team.assignments(workspace)] == ["Anna"]


def test_a_contact_flag_reaches_the_same_name_in_that_coders_codings_only(workspace):
    labels = Labels(targets=(Target("t1", "partner"), Target("t2", "camera")))
    begun = [
        codings.start(
            workspace, add_person(workspace, f"{i}.mp4").id, coder, labels, origin="", blind=blind
        )
        for i, (coder, blind) in enumerate([("KM", False), ("KM", True), ("AB", False)])
    ]
    changed = [
        review.flag_everywhere(workspace, "KM", {"camera": False}, author="me") for _ in "12"
    ]
    flags = [[t.contact for t in codings.labels(workspace, c.id).targets] for c in begun]
    assert (changed, flags) == ([1, 0], [[True, False], [True, True], [True, True]])


def test_an_owner_who_double_codes_is_not_led_into_the_first_coders_work(workspace):
    owner = team.owner(workspace)
    here, there = (add_person(workspace, f"{name}.mp4", seconds=1) for name in "ab")
    theirs = start(workspace, there, "KM", 1000)
    review.prefer_own(workspace, owner, True)
    assert (opened(workspace, there), review.on_offer(workspace, there, owner)) == (None, theirs)
    assert review.next_unfinished(workspace, here.id, owner) == there
    review.prefer_own(workspace, owner, False)
    agreement.double_code(workspace, owner.name, share=1)
    assert (opened(workspace, there), review.on_offer(workspace, there, owner)) == (None, None)
    assert review.next_unfinished(workspace, here.id, owner) == there


def test_a_consensus_that_results_do_not_use_is_not_opened(workspace):
    person = add_person(workspace)
    settled = start(workspace, person, codings.CONSENSUS, 1000)
    correct(workspace, settled)
    with workspace.write() as db:
        db.execute("UPDATE codings SET updated_at = '2020-01-01 00:00:00'")
    start(workspace, person, "KM", 5000)
    assert opened(workspace, person) == "KM"


def test_a_flag_for_all_codings_does_not_change_which_one_opens(workspace):
    person, labels = add_person(workspace), Labels(targets=(Target("t1", "camera"),))
    codings.start(workspace, person.id, "KM", labels, origin="a file")
    start(workspace, person, "coder1", 1000)
    assert review.flag_everywhere(workspace, "KM", {"camera": False}, author="coder1") == 1
    assert opened(workspace, person) == "coder1"


def test_a_renamed_owner_goes_on_where_they_were_and_their_old_tabs_still_save(workspace):
    person = add_person(workspace)
    start(workspace, person, "coder1", 1000)
    correct(workspace, start(workspace, person, "KM", 5000))
    review.keep_place(workspace, person.id, team.owner(workspace), 4000)
    agreement.double_code(workspace, "coder1")
    for name in ("Ana", "Anna"):
        review.rename_owner(workspace, name, with_codings=True)
    anna = team.owner(workspace)
    assert (opened(workspace, person), review.place(workspace, person.id, anna)) == ("KM", 4000)
    assert [draw["coder"] for draw in settings.get(workspace, agreement.DRAWS)] == ["Anna"]
    for old in ("coder1", "Ana"):
        assert review.acting_for(workspace, person.id, anna, old) == anna
    team.invite(workspace, "Ana")
    for viewer, old in [(anna, "Ana"), (team.Viewer("Ana"), "coder1")]:
        with pytest.raises(EcsError, match="not for"):
            review.acting_for(workspace, person.id, viewer, old)


def test_a_name_is_taken_by_the_codings_of_a_video_in_the_bin_too(workspace):
    person = add_person(workspace)
    for coder in ("coder1", "KM"):
        start(workspace, person, coder, 1000)
    bin.discard(workspace, "video", person.video_id)
    with pytest.raises(EcsError, match="taken"):
        review.rename_owner(workspace, "KM", with_codings=True)
    assert team.owner(workspace).name == "coder1"
