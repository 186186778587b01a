import numpy as np
import pytest

from ecs_core.errors import ForbiddenError
from ecs_core.labels import Interval, Labels, Target
from ecs_core.targets import adjust
from ecs_core.workflows import sources
from ecs_core.workflows.discover import label_person, labels_of
from ecs_core.workflows.gaze import adjusted, camera
from ecs_core.workspace import bin, codings, derived, persons, runs, videos
from ecs_core.workspace.team import Viewer
from tests.support.workspaces import add_person

OWNER = Viewer("ann", owner=True)
METHOD = {"method": "default"}


def looking_at(*names):
    targets = tuple(Target(f"t{n}", name) for n, name in enumerate(names, 1))
    return Labels(
        tuple(Interval(n * 1000, n * 1000 + 500, t.id) for n, t in enumerate(targets)), targets
    )


@pytest.fixture
def base(workspace):
    person = add_person(workspace)
    return runs.add(workspace, person.id, "default", looking_at("camera", "person2"), None, {})


def test_adjusted_targets_are_a_new_run_that_is_preferred(workspace, base):
    labels = adjust.rename(runs.labels(workspace, base.id), "t1", "host")
    saved = adjusted.save(workspace, base, labels, OWNER)
    assert sources.choose(workspace, base.person_id).run == saved
    assert runs.labels(workspace, saved.id) == labels != runs.labels(workspace, base.id)


def test_neither_a_coder_nor_a_second_adjustment_displaces_an_adjusted_run(workspace, base):
    labels = runs.labels(workspace, base.id)
    first = adjusted.save(workspace, base, labels, OWNER)
    with pytest.raises(ForbiddenError):
        adjusted.save(workspace, base, labels, Viewer("bob"))
    second = adjusted.save(workspace, base, labels, OWNER)
    assert (first.name, second.name) == ("adjusted", "adjusted 2")
    third = adjusted.save(workspace, first, labels, OWNER)
    assert runs.of_person(workspace, base.person_id) == [third, second, base]


def test_the_name_of_a_models_run_is_left_to_it(workspace, base):
    other = persons.add(workspace, persons.get(workspace, base.person_id).video_id, "other")
    runs.add(workspace, other.id, "adjusted", Labels(), None, {})
    assert adjusted.save(workspace, base, Labels(), OWNER).name == "adjusted 2"


def contact_flags(workspace, person_id):
    made = runs.of_person(workspace, person_id)
    return {r.name: [t.contact for t in runs.labels(workspace, r.id).targets] for r in made}


def test_the_camera_stops_counting_for_everyone_but_in_no_coding(workspace):
    person, labels = add_person(workspace), looking_at("person2", "camera")
    unlike = persons.add(workspace, person.video_id, "other")
    untouched = runs.add(workspace, unlike.id, "default", looking_at("target 1"), None, METHOD)
    runs.add(workspace, person.id, "imported", labels, None, {})
    base = runs.add(workspace, person.id, "default", labels, None, METHOD)
    coding = codings.start(workspace, person.id, "ann", labels, origin="file")
    adjusted.save(workspace, base, adjust.set_contact(labels, "t1", False), OWNER)
    before = contact_flags(workspace, person.id)
    with pytest.raises(ForbiddenError):
        camera.switch(workspace, False, Viewer("bob"))

    assert camera.switch(workspace, False, OWNER) == 1
    off = {"imported": [True, True], "default": [True, False], "adjusted": [False, False]}
    assert contact_flags(workspace, person.id) == off
    assert (
        sources.choose(workspace, person.id, run="adjusted").run.settings[camera.SETTING] is False
    )
    assert runs.of_person(workspace, unlike.id) == [untouched]
    assert codings.labels(workspace, coding.id) == labels
    camera.switch(workspace, True, OWNER)
    assert contact_flags(workspace, person.id) == before


def test_a_tick_of_the_users_own_survives_and_every_adjusted_run_follows(workspace):
    person, labels = add_person(workspace), looking_at("camera", "person2")
    frames = len(videos.frame_table(workspace, person.video_id))
    base = runs.add(workspace, person.id, "default", labels, np.linspace(0, 1, frames), METHOD)
    adjusted.save(workspace, base, adjust.rename(labels, "t2", "host"), OWNER)
    adjusted.save(workspace, base, adjust.set_contact(labels, "t1", False), OWNER)
    before = contact_flags(workspace, person.id)

    camera.switch(workspace, False, OWNER)
    assert contact_flags(workspace, person.id) == {name: [False, True] for name in before}
    assert sources.choose(workspace, person.id).name == "adjusted 2"
    camera.switch(workspace, True, OWNER)
    assert contact_flags(workspace, person.id) == before
    assert sources.choose(workspace, person.id).name == "adjusted 2"
    (back,) = runs.named(workspace, "default")
    assert back != base and runs.labels(workspace, back.id) == labels
    assert (runs.confidence(workspace, back.id) == runs.confidence(workspace, base.id)).all()


def test_a_video_from_the_bin_follows_the_switch(workspace):
    person = add_person(workspace)
    runs.add(workspace, person.id, "default", looking_at("camera"), None, METHOD)
    bin.discard(workspace, "video", person.video_id)
    camera.switch(workspace, False, OWNER)
    bin.bring_back(workspace, "video", person.video_id)
    assert contact_flags(workspace, person.id) == {"default": [False]}


def test_the_camera_does_not_count_in_later_analyses_either(analysed):
    (person,) = persons.every(analysed)
    camera.switch(analysed, False, OWNER)
    (switched,) = runs.of_person(analysed, person.id)
    (anew,) = label_person(analysed, person)
    labels = runs.labels(analysed, anew.id)
    assert (labels.targets[0].name, labels.targets[0].contact) == ("camera", False)
    assert labels == runs.labels(analysed, switched.id)
    track, frames = derived.load_track(analysed, person), videos.frame_table(analysed, 1)
    assert labels == labels_of(analysed, "default", track, frames)
