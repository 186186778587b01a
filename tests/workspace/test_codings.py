from concurrent.futures import ThreadPoolExecutor

import pytest

from ecs_core.errors import ConflictError, EcsError
from ecs_core.labels import Interval, Labels, Patch, Span, paint
from ecs_core.workflows.upkeep import return_to
from ecs_core.workspace import bin, codings, derived, runs, team, videos
from tests.support.workspaces import add_person

BOUT = Labels((Interval(0, 1000, "contact"),))


@pytest.fixture
def coding(workspace):
    return codings.start(workspace, add_person(workspace).id, "A", Labels(), origin="nothing")


def send(workspace, coding, key):
    return codings.edit(
        workspace, coding.id, Patch(added=BOUT), base_revision=0, author="A", action="add", key=key
    )


def test_a_retry_is_stored_once_and_a_stale_edit_is_refused(workspace, coding):
    assert send(workspace, coding, "first") == send(workspace, coding, "first") == 1
    with pytest.raises(ConflictError):
        send(workspace, coding, "from another tab")
    assert len(codings.history(workspace, coding.id)) == 2


def test_an_edit_after_one_that_was_rolled_back_builds_on_what_is_stored(workspace, coding):
    with pytest.raises(ZeroDivisionError), workspace.write():
        send(workspace, coding, "never stored")
        raise ZeroDivisionError
    assert send(workspace, coding, "first") == 1
    assert codings.labels(workspace, coding.id) == BOUT


def test_an_edit_builds_on_what_another_process_has_stored(workspace, coding, monkeypatch):
    def mark(start_ms):
        later = lambda old: paint(old, [(start_ms, start_ms + 10)], "contact")  # noqa: E731
        codings.change(workspace, coding.id, later, author="A", action="add")

    mark(0)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(codings, "_just_written", {})
        mark(100)
    mark(200)
    assert [row.start_ms for row in codings.labels(workspace, coding.id).intervals] == [0, 100, 200]


def test_no_change_from_many_threads_is_lost(workspace, coding):
    def mark(i):
        where = [(i * 100, i * 100 + 50)]
        codings.change(
            workspace, coding.id, lambda old: paint(old, where, "contact"), author="A", action="add"
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(mark, range(40)))
    assert len(codings.labels(workspace, coding.id).intervals) == 40
    assert codings.matches_history(workspace, coding.id)


def test_returning_to_a_step_keeps_the_later_ones(workspace, coding):
    send(workspace, coding, "first")
    return_to(workspace, coding.id, 0, "B")
    assert codings.labels(workspace, coding.id) == Labels()
    return_to(workspace, coding.id, 1, "B")
    assert codings.labels(workspace, coding.id) == BOUT
    assert [step.author for step in codings.history(workspace, coding.id)] == list("AABB")


def test_a_run_is_never_reviewed_and_a_newer_one_takes_its_name(workspace):
    person = add_person(workspace)
    old = runs.add(workspace, person.id, "default", Labels(reviewed=(Span(0, 9),)), None, {})
    new = runs.add(workspace, person.id, "default", BOUT, None, {})
    assert runs.named(workspace, "default") == [new]
    assert runs.labels(workspace, old.id) == Labels()
    bin.discard(workspace, "run", new.id)
    assert runs.of_person(workspace, person.id) == []
    (item,) = bin.contents(workspace)
    bin.bring_back(workspace, item.kind, item.id)
    assert runs.of_person(workspace, person.id) == [new]


def test_a_video_comes_back_from_the_bin_with_its_codings(workspace, coding):
    (video,) = videos.every(workspace)
    bin.discard(workspace, "video", video.id)
    assert codings.every(workspace) == []
    bin.bring_back(workspace, "video", video.id)
    assert codings.every(workspace) == [coding]


def test_only_what_is_in_the_bin_can_be_erased(workspace, coding):
    (video,) = videos.every(workspace)
    folder = derived.video_folder(workspace, video.id)
    folder.mkdir()
    bin.erase(workspace, "video", video.id)
    assert folder.exists() and codings.every(workspace) == [coding]
    bin.discard(workspace, "video", video.id)
    bin.erase(workspace, "video", video.id)
    assert not folder.exists() and not workspace.query("SELECT * FROM edits")


def test_a_coding_from_the_bin_does_not_displace_a_newer_one(workspace, coding):
    bin.discard(workspace, "coding", coding.id)
    newer = codings.start(workspace, coding.person_id, "A", BOUT, origin="nothing")
    with pytest.raises(EcsError, match="newer"):
        bin.bring_back(workspace, "coding", coding.id)
    assert codings.every(workspace) == [newer]


def test_progress_is_the_share_of_an_assigned_video_that_its_coder_reviewed(workspace):
    person = add_person(workspace, seconds=60)
    half = Labels(reviewed=(Span(0, 30_000),))
    codings.start(workspace, person.id, "A", half, origin="nothing")
    for coder in "AB":
        team.assign(workspace, coder, [person.video_id])
    assert [row.share_reviewed for row in team.assignments(workspace)] == [0.5, 0]
