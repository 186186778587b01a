import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_core.errors import EcsError
from ecs_core.labels import NOT_VISIBLE, FrameTable, Interval, Labels, Span, Target, paint
from ecs_core.labels.edits import replay
from ecs_core.perception import identity, insight
from ecs_core.workflows.discover import label_video
from ecs_core.workflows.persons import editing, photos
from ecs_core.workflows.persons.editing import (
    ignore_person,
    merge_persons,
    rename_person,
    split_person,
)
from ecs_core.workflows.persons.labels import Side, combined, without
from ecs_core.workspace import bin, codings, persons, runs
from tests.support.casts import FRAMES, Part, cast, new_video, who_has_what

WHOLE = (Span(0, 20_000),)


@pytest.fixture
def video(workspace, monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    return new_video(workspace)


@pytest.fixture
def pair(workspace, video):
    """One is on screen for the first 12 s, the other for the last 8."""
    found = cast(workspace, video, Part("a", 0, 300), Part("b", 300, 500, shot=1))
    label_video(workspace, video.id)
    return found


def code(workspace, person, target, *rows, coder="ann", **how):
    labels = Labels(tuple(Interval(*row) for row in rows), (target,), WHOLE)
    return codings.start(workspace, person.id, coder, labels, origin="nothing", **how)


def named(workspace, coding):
    labels = codings.labels(workspace, coding.id)
    return [(a, b, labels.name_of(value), note) for a, b, value, note in labels.intervals]


def test_a_merge_joins_a_coders_two_codings_and_bins_the_spare(workspace, video, pair):
    first = code(
        workspace, pair[0], Target("t1", "host"), (0, 5000, "t1"), (12_000, 20_000, NOT_VISIBLE)
    )
    second = code(
        workspace,
        pair[1],
        Target("t1", "guest"),
        (0, 12_000, NOT_VISIBLE),
        (13_000, 14_000, "t1", "hm"),
    )
    before = [codings.labels(workspace, coding.id) for coding in (first, second)]

    merge_persons(workspace, pair[0].id, pair[1].id)

    assert who_has_what(workspace, video) == {"person1": [0, 1]}
    assert named(workspace, first) == [(0, 5000, "host", ""), (13_000, 14_000, "guest", "hm")]
    assert codings.labels(workspace, first.id).reviewed == WHOLE
    assert [item.id for item in bin.contents(workspace)] == [second.id]
    start = replay(edit.patch for edit in codings.history(workspace, first.id)[:1])
    assert [start, codings.labels(workspace, second.id)] == before


def test_a_merge_leaves_the_other_face_to_be_reviewed(workspace, pair):
    (run,) = runs.of_person(workspace, pair[1].id)
    coding = code(workspace, pair[1], Target("t1", "host"), (0, 12_000, NOT_VISIBLE), run_id=run.id)

    merge_persons(workspace, pair[0].id, pair[1].id)

    labels = codings.labels(workspace, coding.id)
    assert codings.get(workspace, coding.id).person_id == pair[0].id
    assert labels.reviewed == (Span(12_000, 20_000),)
    assert FRAMES.states(labels).tolist() == [1] * 300 + [0] * 200
    (relabelled,) = runs.of_person(workspace, pair[0].id)
    assert NOT_VISIBLE not in FRAMES.values(runs.labels(workspace, relabelled.id))


def test_a_merge_puts_no_machine_labels_into_a_blind_coding(workspace, pair):
    coding = code(workspace, pair[1], Target("t1", "host"), (0, 12_000, NOT_VISIBLE), blind=True)
    merge_persons(workspace, pair[0].id, pair[1].id)
    assert named(workspace, coding) == []


def test_a_merge_joins_other_runs_by_the_face(workspace, pair):
    for person, gone, sure in zip(pair, [(12_000, 20_000), (0, 12_000)], (0.2, 1), strict=True):
        labels = paint(paint(Labels(), WHOLE, "contact"), [gone], NOT_VISIBLE)
        runs.add(workspace, person.id, "model", labels, [sure] * 500, {})
    merge_persons(workspace, pair[0].id, pair[1].id)
    (run,) = runs.named(workspace, "model")
    assert runs.labels(workspace, run.id).intervals == (Interval(0, 20_000, "contact"),)
    assert runs.confidence(workspace, run.id) == pytest.approx([0.2] * 300 + [1] * 200)


def test_a_merged_person_is_gone_for_tabs_that_still_show_them(workspace, pair):
    merge_persons(workspace, pair[0].id, pair[1].id)
    with pytest.raises(EcsError, match="merged into someone else"):
        persons.get(workspace, pair[1].id)


def test_two_who_are_in_view_together_are_not_merged(workspace, video):
    a, b = cast(workspace, video, Part("a", 0, 200, x=150), Part("b", 0, 200, x=450))
    with pytest.raises(EcsError, match="at the same time"):
        merge_persons(workspace, a.id, b.id)


def test_a_split_takes_the_labels_along_and_a_merge_returns_them(workspace, video, pair):
    whole = merge_persons(workspace, pair[0].id, pair[1].id)
    coding = code(workspace, whole, Target("t1", "host"), (10_000, 15_000, "t1", "note"))
    before = codings.labels(workspace, coding.id)

    new = split_person(workspace, whole.id, [1])

    assert named(workspace, coding)[0] == (10_000, 12_000, "host", "note")
    (theirs,) = codings.of_person(workspace, new.id)
    assert named(workspace, theirs) == [
        (0, 12_000, NOT_VISIBLE, ""),
        (12_000, 15_000, "host", "note"),
    ]
    assert theirs.reviewed_ms == 8000
    merge_persons(workspace, whole.id, new.id)
    assert codings.labels(workspace, coding.id) == before


@pytest.mark.parametrize("numbers", [[], [0], [1], [7]])
def test_a_split_must_leave_faces_on_both_sides(workspace, pair, numbers):
    with pytest.raises(EcsError, match="cannot be split"):
        split_person(workspace, pair[0].id, numbers)


@given(
    st.lists(st.sampled_from(["", "contact", "uncertain", NOT_VISIBLE]), min_size=12, max_size=12),
    st.data(),
)
def test_no_split_and_merge_changes_any_frame(values, data):
    frames = FrameTable.regular(25, 480)
    owner = st.lists(st.sampled_from("ab-"), min_size=12, max_size=12)
    owners = data.draw(owner.filter(lambda owners: {"a", "b"} <= set(owners)))
    a, b, rest = (frames.spans([o in who for o in owners]) for who in ("a", "b", "a-"))
    labels = Labels(frames.intervals(values), (), (Span(0, 480),))
    joined = combined(Side(without(labels, b), a), Side(without(labels, rest), b))
    assert (frames.values(joined).tolist(), joined.reviewed) == (values, labels.reviewed)


def test_a_new_name_reaches_the_targets_named_after_the_person(workspace, pair):
    target = Target("t1", "person2", person_id=pair[1].id)
    coding = code(workspace, pair[0], target, (0, 1000, "t1"))
    runs.add(workspace, pair[0].id, "mine", Labels((), (target,)), None, {})

    rename_person(workspace, pair[1].id, "  the   child ")

    assert named(workspace, coding) == [(0, 1000, "the child", "")]
    assert runs.labels(workspace, runs.named(workspace, "mine")[0].id).name_of("t1") == "the child"


@pytest.mark.parametrize("name", ["", " ", "PERSON2", "x" * 101])
def test_an_empty_taken_or_endless_name_is_refused(workspace, pair, name):
    with pytest.raises(EcsError):
        rename_person(workspace, pair[0].id, name)
    assert persons.get(workspace, pair[0].id).name == "person1"


def test_someone_brought_back_gets_labels(workspace, video):
    cast(workspace, video, Part("a", 0, 400), Part("b", 100, 160, x=500))
    passer_by = persons.of_video(workspace, video.id, with_ignored=True)[1]
    ignore_person(workspace, passer_by.id, ignored=False)
    assert [run.name for run in runs.of_person(workspace, passer_by.id)] == ["default"]
    assert len(persons.of_video(workspace, video.id)) == 2


def test_a_split_leaves_a_coding_whole_where_its_own_face_stays_in_view(workspace, video):
    first, second = cast(workspace, video, Part("a", 0, 300), Part("b", 280, 500, x=450))
    merge_persons(workspace, first.id, second.id)
    coding = code(workspace, first, Target("t1", "host"), (0, 20_000, "t1"))
    split_person(workspace, first.id, [1])
    assert [row[:2] for row in named(workspace, coding)] == [(0, 12_000), (12_000, 20_000)]


def test_picking_by_photos_labels_once_and_lets_others_save_meanwhile(workspace, pair, monkeypatch):
    labelled = []

    def label(workspace, video_id, method):
        with closing(sqlite3.connect(workspace.database, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        labelled.append(video_id)

    alike = identity.Recogniser(lambda view: np.ones(1), 1, 1)
    monkeypatch.setattr(insight, "required_pack", lambda: None)
    monkeypatch.setattr(insight, "arcface", lambda weights: alike)
    monkeypatch.setattr(photos, "_face", lambda weights, path: None)
    monkeypatch.setattr(editing, "label_video", label)

    (picked,) = photos.pick_by_photos(workspace, "host", ["host.jpg"]).persons

    assert (persons.every(workspace), picked.name, labelled) == ([picked], "host", [1])
