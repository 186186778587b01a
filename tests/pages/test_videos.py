import re
import time
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from ecs_core.labels import NOT_VISIBLE, Interval, Labels, Span, paint
from ecs_core.video import synthetic
from ecs_core.web import context
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.assist import reannotate
from ecs_core.workflows.discover import label_video
from ecs_core.workflows.library import background
from ecs_core.workflows.library.entries import groups
from ecs_core.workspace import (
    bin,
    codings,
    derived,
    imports,
    jobs,
    persons,
    runs,
    team,
    videos,
)
from ecs_core.workspace.team import Viewer
from tests.support.casts import Part, cast, clip, new_video, who_has_what
from tests.support.workspaces import add_person

PAGE = Path(__file__).parents[2] / "pages" / "videos.py"


@pytest.fixture
def show(monkeypatch):
    def run(workspace, viewer=None):
        monkeypatch.setenv("ECS_WORKSPACE", str(workspace.root))
        if viewer:
            monkeypatch.setattr(context, "viewer", lambda: viewer)
        app = AppTest.from_file(PAGE, default_timeout=120).run()
        assert not app.exception
        return app

    return run


def rows(app):
    """The text of each video's row."""
    bodies = (element.proto.body for element in app.get("html"))
    texts = (re.sub("<[^>]*>", " ", body) for body in bodies if 'class="ecs-row"' in body)
    return [" ".join(text.split()) for text in texts]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def labelled(workspace, name):
    """Contact in 15 of the 30 s in which the face is visible; `ann` has reviewed 6 s."""
    person = add_person(workspace, name)
    rows = (Interval(0, 15_000, "contact"), Interval(30_000, 60_000, NOT_VISIBLE))
    run = runs.add(workspace, person.id, "default", Labels(rows), None, {})
    coded = Labels(rows, (), (Span(0, 6000),))
    codings.start(workspace, person.id, "ann", coded, origin="run", run_id=run.id)
    return person


def test_a_row_gives_contact_of_visible_time_and_the_share_reviewed(workspace, show):
    labelled(workspace, "<script>.mp4")
    assert rows(show(workspace)) == [
        "&lt;script&gt;.mp4 1:00 · person1 Annotations only 50% contact 10% reviewed by ann"
    ]


def test_a_blind_coder_sees_their_own_videos_and_nothing_of_others_labels(workspace, show):
    people = [labelled(workspace, f"{name}.mp4") for name in "abc"]
    team.invite(workspace, "bo", blind=True)
    team.assign(workspace, "bo", [people[1].video_id])

    app = show(workspace, Viewer("bo", blind=True))

    assert app.subheader[0].value == "bo: 1 video to code blind"
    assert [row[0] for row in rows(app)] == ["b"]
    app.toggle[0].set_value(True).run()
    assert [row[0] for row in rows(app)] == ["b", "a", "c"]
    assert all("contact" not in row and row.endswith(" 0% reviewed") for row in rows(app))
    assert {button.label for button in app.button} == {"Review"}
    assert app.selectbox[0].options == ["By name", "Newest first"]
    assert not app.get("menu_button")


def test_a_blind_second_coding_leaves_the_video_for_the_owner_to_review(workspace, show):
    whole = Labels(reviewed=(Span(0, 60_000),))
    codings.start(workspace, add_person(workspace).id, "bo", whole, origin="nothing", blind=True)
    app = show(workspace)
    assert rows(app)[0].endswith(" 0% reviewed")
    assert groups(workspace, team.owner(workspace))["Reviewed"] == []


@pytest.mark.parametrize("finished", ["coder1", "KM"])
def test_the_filters_count_the_coding_that_the_row_shows(workspace, show, finished):
    person = add_person(workspace)
    for coder in "coder1", "KM":
        labels = Labels(reviewed=(Span(0, 60_000 if coder == finished else 6000),))
        imported = codings.start(workspace, person.id, coder, labels, origin="a file")
    correct = partial(paint, where=[(0, 1000)], value="contact")
    codings.change(workspace, imported.id, correct, author="coder1", action="add")

    done = finished == "KM"
    assert rows(show(workspace))[0].endswith(f" {100 if done else 10}% reviewed by KM")
    assert groups(workspace, team.owner(workspace))["Reviewed"] == [person.video_id] * done


def test_contact_counts_the_machines_labels_in_a_reannotated_coding(workspace, show):
    person = add_person(workspace)
    machine = Labels((Interval(6000, 48_000, "contact"),))
    runs.add(workspace, person.id, "default", machine, None, {})
    imported = Labels(reviewed=(Span(0, 60_000),))
    coding = codings.start(workspace, person.id, "KM", imported, origin="a file")
    assert rows(show(workspace))[0].endswith(" 0% contact 100% reviewed by KM")
    reannotate(workspace, coding.id, [(6000, 60_000)], author="coder1")
    assert rows(show(workspace))[0].endswith("70% contact 10% reviewed by KM")


def test_a_folders_elan_files_are_offered_until_something_is_imported(workspace, show, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "wall.eaf").touch()
    background.analysis(workspace, path=str(clip(tmp_path / "lab" / "wall.mp4").parent))
    assert "Import them" in [button.label for button in show(workspace).button]
    imports.put(workspace, 1, "wall.eaf", 0, [], None)
    assert "Import them" not in [button.label for button in show(workspace).button]


def test_two_person_recordings_are_named_by_seat_from_the_list(workspace, show, monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    for end in 30, 60:
        cast(workspace, new_video(workspace), Part("a", 0, end, x=150), Part("b", 0, 40, x=450))
    app = show(workspace)
    assert "person2 (left) · person1 (right)" in rows(app)[0]

    press(app, "Name persons by seat")
    app.text_input[1].set_value("child")
    app.text_input[2].set_value("mother")
    press(app, "Name them in all videos")

    assert ["child (left) · mother (right)" in row for row in rows(app)] == [True, True]
    assert "Name persons by seat" not in [button.label for button in app.button]


def test_imported_names_are_offered_for_the_seats(workspace, show, monkeypatch, tmp_path):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    for video in add_videos([clip(tmp_path / f"{n}.mp4", n) for n in (1, 2)], workspace).videos:
        persons.add(workspace, video.id, "child")
        cast(workspace, video, Part("a", 0, 10, x=150), Part("b", 0, 10, x=450))
        derived.cuts(workspace, videos.get(workspace, video.id)).touch()
    app = show(workspace)
    press(app, "Name persons by seat")
    assert any(caption.value.endswith("under the names child.") for caption in app.caption)


def test_search_order_and_paging(workspace, show):
    for number in range(1, 31):
        add_person(workspace, f"P{number}.mp4")
    app = show(workspace)
    assert len(rows(app)) == 12
    app.text_input[0].set_value("p2").run()
    assert [row.split(".")[0] for row in rows(app)] == ["P2", *(f"P2{n}" for n in range(10))]
    assert rows(app.selectbox[0].select("Newest first").run())[0].startswith("P29")


def test_each_state_has_its_next_step(workspace, show, tmp_path):
    _, gone = add_videos([clip(tmp_path / f"{n}.mp4", n) for n in (1, 2)], workspace).videos
    gone.path.unlink()
    add_person(workspace, "annotated")
    app = show(workspace)
    steps = [button.label for button in app.button if button.key and "next" in button.key]
    assert steps == ["Analyse", "Find the file", "Add the video"]
    assert "no longer there" in rows(app)[1]


def test_a_video_without_a_face_keeps_its_cause_and_can_be_coded(workspace, show, tmp_path):
    assert background.analysis(workspace, path=str(clip(tmp_path / "wall.mp4"))).failures
    app = show(workspace)
    assert "no face was found" in rows(app)[0]
    app.button(key="next_1").click().run()
    assert [person.name for person in persons.every(workspace)] == ["person1"]


def test_the_most_scattered_coding_comes_first(analysed, show):
    (person,) = persons.every(analysed)
    late = [
        row._replace(start_ms=row[0] + 1000, end_ms=row[1] + 1000)
        for row in synthetic.truth().intervals
    ]
    coded = Labels(tuple(late[:-1]), synthetic.truth().targets, (Span(0, 20_000),))
    codings.start(analysed, person.id, "late", coded, origin="nothing")
    add_person(analysed, "newer.mp4")
    app = show(analysed)
    while jobs.pending(analysed):  # the page leaves the checks to a job
        time.sleep(0.05)
    app.selectbox[0].select("Most stray gaze first").run()
    assert re.match(r"sample\.mp4 .* [1-9]\d% stray gaze · late", rows(app)[0])


def test_upload_to_review_in_the_browser(workspace, serve, page, sample_video, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    page.goto(serve(workspace).link())
    expect(page.get_by_role("button", name="Try the sample")).to_be_visible()

    page.locator("input[type=file]").set_input_files([tmp_path / "notes.mp4", sample_video])

    expect(page.get_by_text("notes.mp4: it is not a video")).to_be_visible()
    expect(page.get_by_text("Ready to review")).to_be_visible(timeout=400_000)
    expect(page.locator("img.ecs-thumb")).not_to_have_js_property("naturalWidth", 0)
    page.get_by_role("button", name="Review", exact=True).click()
    expect(page).to_have_url(re.compile(r"/review\?video=1"))


def test_persons_are_renamed_merged_and_split_in_the_browser(workspace, serve, page, monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    video = new_video(workspace)
    cast(workspace, video, Part("a", 0, 200), Part("b", 200, 300, shot=1))
    label_video(workspace, video.id)
    page.goto(serve(workspace).link())
    dialog = page.get_by_role("dialog")

    def choose(menu, item):
        menu.click()
        page.get_by_role("menuitem", name=item).click()

    choose(page.get_by_role("button", name="More"), "Persons")
    dialog.get_by_label("Name of person1").fill("<b>mother</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".ecs-row")).to_contain_text("<b>mother</b> · person2")
    choose(dialog.get_by_role("button", name="Same person as").last, "mother")
    expect(dialog).to_contain_text("2 stretches")
    assert who_has_what(workspace, video) == {"<b>mother</b>": [0, 1]}

    dialog.get_by_text("Split", exact=True).click()
    dialog.get_by_text("0:08", exact=True).click()
    dialog.get_by_role("button", name="Make them a new person").click()
    expect(dialog.get_by_role("textbox")).to_have_count(2)
    assert who_has_what(workspace, video) == {"<b>mother</b>": [0], "person2": [1]}

    dialog.get_by_role("button", name="Close").click()
    choose(page.get_by_role("button", name="More"), "Move to the bin")
    expect(page.get_by_text("Add a recording to begin")).to_be_visible()
    assert (videos.every(workspace), len(bin.contents(workspace))) == ([], 1)


def test_continue_opens_the_imported_coding_that_the_row_shows(workspace, serve, page, tmp_path):
    (video,) = add_videos(clip(tmp_path / "talk.mp4", frames=50), workspace).videos
    cast(workspace, video, Part("a", 0, 50))
    derived.cuts(workspace, videos.get(workspace, video.id)).touch()
    begun = Labels((Interval(0, 500, "contact"),), reviewed=(Span(0, 1000),))
    codings.start(workspace, persons.every(workspace)[0].id, "KM", begun, origin="a file")
    page.goto(serve(workspace).link())
    expect(page.locator(".ecs-row")).to_contain_text("50% reviewed")
    with page.expect_response(re.compile(r"/persons/\d+/coding")) as opened:
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("button", name="Correct KM's coding").click()
    assert opened.value.json()["coder"] == "KM"
