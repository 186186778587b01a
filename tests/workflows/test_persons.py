import pytest

from ecs_core.labels import Interval, Labels, Span
from ecs_core.workflows.persons.adoption import adopt
from ecs_core.workflows.persons.editing import merge_persons, rename_person, split_person
from ecs_core.workspace import codings, imports, persons, videos
from tests.support.casts import Part, cast, new_video, who_has_what

CODED = Labels((Interval(0, 1000, "contact"),), (), (Span(0, 2000),))


@pytest.fixture
def video(workspace, monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    return new_video(workspace)


def code(workspace, person):
    return codings.start(workspace, person.id, "ann", CODED, origin="nothing")


def asked(workspace, video):
    return [(a.name, b.name) for a, b in persons.questions(workspace, video.id)]


def test_shots_are_grouped_and_person1_is_longest_on_screen(workspace, video):
    shots = [("a", 0, 60), ("b", 60, 200), ("a", 200, 300), ("b", 300, 400)]
    cast(workspace, video, *(Part(*shot, shot=n) for n, shot in enumerate(shots)))
    assert who_has_what(workspace, video) == {"person1": [1, 3], "person2": [0, 2]}


@pytest.mark.parametrize(("left_frames", "first"), [(300, 1), (275, 1), (250, 0)])
def test_who_is_about_as_long_on_screen_is_numbered_from_the_left(
    workspace, video, left_frames, first
):
    found = cast(workspace, video, Part("a", 0, 300, x=450), Part("b", 0, left_frames, x=150))
    assert who_has_what(workspace, video) == {"person1": [first], "person2": [1 - first]}
    assert [person.name for person in found] == ["person1", "person2"]


def test_twins_in_view_together_stay_apart_and_a_doubtful_face_joins_neither(workspace, video):
    twins = Part("a", 0, 200, x=150), Part("a", 0, 190, x=450)
    cast(workspace, video, *twins, Part("a", 200, 300, shot=1))
    assert who_has_what(workspace, video) == {"person1": [0], "person2": [1], "person3": [2]}


def test_a_stranger_who_takes_someones_place_is_another_person(workspace, video):
    cast(workspace, video, Part("a", 0, 200), Part("b", 210, 280))
    assert who_has_what(workspace, video) == {"person1": [0], "person2": [1]}


@pytest.mark.parametrize(
    "other",
    [
        Part("passer-by", 100, 160, x=500),
        Part("onlooker", 0, 200, x=500, side=90),
        Part("far behind", 0, 400, x=500, side=50),
        Part("large poster", 0, 500, x=500, side=300, alive=False),
    ],
    ids=lambda part: part.who,
)
def test_bystanders_are_ignored(workspace, video, other):
    cast(workspace, video, other, Part("a", 0, 400))
    assert who_has_what(workspace, video) == {"person1": [1]}
    assert who_has_what(workspace, video, ignored=True) == {"person2": [0]}


def test_a_crowd_is_ignored_but_a_smaller_partner_is_not(workspace, video):
    crowd = [Part(f"c{n}", 0, 50, x=60 * n, side=110) for n in range(9)]
    assert len(cast(workspace, video, Part("a", 0, 50), *crowd)) == 1
    assert len(cast(workspace, new_video(workspace), Part("a", 0, 50), crowd[8])) == 2


def test_a_lone_still_face_is_kept(workspace, video):
    assert len(cast(workspace, video, Part("a", 0, 200, alive=False))) == 1


def test_a_new_analysis_keeps_ids_names_and_codings_by_the_face_boxes(workspace, video):
    left, right = cast(workspace, video, Part("a", 0, 300, x=150), Part("b", 0, 200, x=450))
    rename_person(workspace, left.id, "mother")
    coding = code(workspace, left)

    found = cast(workspace, video, Part("b", 0, 400, x=455), Part("a", 3, 250, x=145))

    assert [(p.id, p.name) for p in found] == [(right.id, "person2"), (left.id, "mother")]
    assert who_has_what(workspace, video) == {"person2": [0], "mother": [1]}
    assert codings.every(workspace) == [coding]
    assert asked(workspace, video) == []


def test_merges_and_splits_outlast_a_new_analysis(workspace, video):
    parts = [Part(who, 100 * n, 100 * n + 100 - n, shot=n) for n, who in enumerate("aba")]
    first, second = cast(workspace, video, *parts)
    split_person(workspace, first.id, [2])
    merge_persons(workspace, first.id, second.id)
    before = who_has_what(workspace, video)
    cast(workspace, video, *parts)
    assert who_has_what(workspace, video) == before == {"person1": [0, 1], "person3": [2]}


def test_a_newly_found_stretch_joins_the_person_it_looks_like(workspace, video):
    cast(workspace, video, Part("a", 0, 100))
    cast(workspace, video, Part("a", 0, 100), Part("a", 200, 300, shot=1))
    assert who_has_what(workspace, video) == {"person1": [0, 1]}


def test_an_unclear_match_is_asked_about_and_changes_no_coding(workspace, video):
    first, _ = cast(workspace, video, Part("a", 0, 200), Part("b", 200, 350, shot=1))
    coding = code(workspace, first)

    (new, _) = cast(workspace, video, Part("a", 0, 350))

    assert asked(workspace, video) == [("person1", new.name)]
    assert codings.every(workspace) == [coding]
    merge_persons(workspace, first.id, new.id)
    assert who_has_what(workspace, video) == {"person1": [0]}
    assert (asked(workspace, video), codings.labels(workspace, coding.id)) == ([], CODED)


def test_a_coded_person_whom_one_analysis_misses_is_found_by_the_next(workspace, video):
    both = Part("a", 0, 300, x=150), Part("b", 0, 200, x=450)
    code(workspace, cast(workspace, video, *both)[1])
    cast(workspace, video, both[0])
    assert who_has_what(workspace, video) == {"person1": [0], "person2": []}
    cast(workspace, video, *both)
    assert who_has_what(workspace, video) == {"person1": [0], "person2": [1]}


def test_a_newly_found_face_that_crosses_a_coded_one_is_someone_else(workspace, video):
    sitting = Part("a", 0, 300, x=300)
    code(workspace, *cast(workspace, video, sitting))
    cast(workspace, video, sitting, Part("b", 0, 300, x=20, walks_px=600))
    assert who_has_what(workspace, video) == {"person1": [0], "person2": [1]}


def test_an_imported_person_gets_the_only_face_that_counts(workspace, video):
    imported = persons.add(workspace, video.id, "child")
    found = cast(workspace, video, Part("a", 0, 30, x=150), Part("b", 0, 300, x=450))
    assert found == [imported]
    assert who_has_what(workspace, video) == {"child": [1]}


def test_an_imported_person_is_not_guessed_among_two_faces(workspace, video):
    persons.add(workspace, video.id, "child")
    cast(workspace, video, Part("a", 0, 200, x=150), Part("b", 0, 300, x=450))
    assert asked(workspace, video) == [("child", "person1"), ("child", "person2")]


def test_labels_that_name_nobody_are_not_guessed_and_take_the_name_of_their_face(workspace, video):
    imported = persons.add(workspace, video.id, "person1")
    imports.mark_unnamed(workspace, imported.id)
    coding = code(workspace, imported)
    faces = cast(workspace, video, Part("a", 0, 300, x=150), Part("b", 0, 200, x=450))
    assert asked(workspace, video) == [("unnamed", "person1"), ("unnamed", "person2")]

    merge_persons(workspace, imported.id, faces[1].id)

    assert who_has_what(workspace, video) == {"person1": [0], "person2": [1]}
    assert persons.get(workspace, codings.get(workspace, coding.id).person_id).name == "person2"
    assert asked(workspace, video) == []


def test_several_imported_persons_are_never_guessed(workspace, video):
    mother, _ = (persons.add(workspace, video.id, name) for name in ("mother", "child"))
    faces = cast(workspace, video, Part("a", 0, 300, x=150), Part("b", 0, 200, x=450))
    assert len(asked(workspace, video)) == 4

    merge_persons(workspace, mother.id, faces[1].id)

    assert asked(workspace, video) == [("child", "person1")]


def test_adopting_the_same_analysis_again_changes_nothing(workspace, video):
    found = cast(workspace, video, Part("a", 0, 100))
    assert adopt(workspace, video, videos.get(workspace, video.id).analysis) == found
