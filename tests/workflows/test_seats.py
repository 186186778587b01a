import pytest

from ecs_core.errors import EcsError
from ecs_core.labels import Labels, Span, Target
from ecs_core.workflows import review, sources
from ecs_core.workflows.importing import import_annotations
from ecs_core.workflows.persons.editing import swap_names
from ecs_core.workflows.persons.seats import name_by_seat
from ecs_core.workspace import bin, codings, persons, team
from tests.support.casts import Part, cast, new_video, who_has_what

ROLES = ["child", "mother"]
LEFT, RIGHT = Part("a", 0, 40, x=150), Part("b", 0, 60, x=450)


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")


def recording(workspace, *parts):
    video = new_video(workspace)
    cast(workspace, video, *parts)
    return video


def test_seats_name_the_persons_whoever_is_longer_on_screen(workspace):
    both = [recording(workspace, LEFT._replace(end=end), RIGHT) for end in (40, 90)]
    assert not name_by_seat(workspace, ROLES).failures
    assert [who_has_what(workspace, video) for video in both] == [{"child": [0], "mother": [1]}] * 2


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([LEFT], "is 1, not 2"),
        ([LEFT._replace(start=60, end=120, shot=1), RIGHT], "side by side"),
        ([LEFT._replace(end=60, walks_px=600), RIGHT], "side by side"),
    ],
    ids=["alone", "in turn", "crossing"],
)
def test_unclear_seats_are_not_guessed(workspace, parts, cause):
    recording(workspace, *parts)
    named = name_by_seat(workspace, ROLES)
    (failure,) = named.failures
    assert (named.persons, failure.subject) == ([], "talk.mp4") and cause in failure.cause


def test_swapped_names_reach_the_targets_and_stay_unless_asked_again(workspace):
    video = recording(workspace, LEFT, RIGHT)
    left, right = name_by_seat(workspace, ROLES).persons
    target = Target("t1", "mother", person_id=right.id)
    coding = codings.start(workspace, left.id, "ann", Labels((), (target,)), origin="nothing")

    swap_names(workspace, left.id, right.id)
    name_by_seat(workspace, ROLES)

    assert who_has_what(workspace, video) == {"mother": [0], "child": [1]}
    assert codings.labels(workspace, coding.id).targets == (target._replace(name="child"),)
    name_by_seat(workspace, ROLES, again=True)
    assert who_has_what(workspace, video) == {"child": [0], "mother": [1]}


def test_seats_say_which_face_imported_labels_belong_to(workspace):
    video = new_video(workspace)
    imported = [persons.add(workspace, video.id, name) for name in ROLES]
    cast(workspace, video, LEFT, RIGHT)
    assert name_by_seat(workspace, ROLES).persons == imported
    assert who_has_what(workspace, video) == {"child": [0], "mother": [1]}
    assert persons.questions(workspace, video.id) == []


def test_naming_changes_neither_the_coding_that_opens_nor_the_one_in_results(workspace):
    recording(workspace, LEFT, RIGHT)
    person, other = persons.every(workspace)
    whole, target = (Span(0, 20_000),), Target("t1", other.name, person_id=other.id)
    codings.start(workspace, person.id, "KM", Labels((), (target,), whole), origin="a file")
    mine = codings.start(workspace, person.id, "coder1", Labels(reviewed=whole), origin="nothing")
    with workspace.write() as db:
        db.execute("UPDATE codings SET updated_at = '2020-01-01 00:00:00'")

    name_by_seat(workspace, ROLES)

    assert review.coding_to_open(workspace, person, team.owner(workspace)).id == mine.id
    assert sources.choose(workspace, person.id).name == "coder1"


def test_labels_that_a_file_gave_to_a_name_are_not_handed_to_the_other(workspace, tmp_path):
    video, file = recording(workspace, LEFT, RIGHT), tmp_path / "talk.txt"
    child, mother = name_by_seat(workspace, ROLES).persons
    file.write_text("eye contact\tchild\t1.0\t2.0\tcontact\n")
    assert not import_annotations(file, workspace, coder="KM").failures

    assert name_by_seat(workspace, ROLES[::-1], again=True).failures
    with pytest.raises(EcsError, match="KM"):
        swap_names(workspace, child.id, mother.id)
    assert who_has_what(workspace, video) == {"child": [0], "mother": [1]}

    bin.discard(workspace, "coding", codings.find(workspace, child.id, "KM").id)
    swap_names(workspace, child.id, mother.id)
    import_annotations(file, workspace, coder="KM")
    assert [coding.person_id for coding in codings.every(workspace)] == [mother.id]


@pytest.mark.parametrize("names", [[], ["a", " "], ["Ann", "ann "]])
def test_missing_or_equal_names_are_refused(workspace, names):
    with pytest.raises(EcsError):
        name_by_seat(workspace, names)
