import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from ecs_core.labels import NOT_VISIBLE, Interval, Labels, Span
from ecs_core.video import synthetic
from ecs_core.web import context
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.discover import label_video
from ecs_core.workflows.library import background
from ecs_core.workspace import bin, codings, persons, runs, team, videos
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
        "&lt;script&gt;.mp4 1:00 · person1 Annotations only 50% contact 10% reviewed"
    ]


def test_a_blind_coder_sees_their_videos_first_and_nothing_of_others_labels(workspace, show):
    people = [labelled(workspace, f"{name}.mp4") for name in "abc"]
    team.invite(workspace, "bo", blind=True)
    team.assign(workspace, "bo", [people[0].video_id])

    app = show(workspace, Viewer("bo", blind=True))

    assert [row[0] for row in rows(app)] == ["a", "c", "b"]
    assert all("contact" not in row and row.endswith(" 0% reviewed") for row in rows(app))
    assert {button.label for button in app.button} == {"Review"}
    assert app.selectbox[0].options == ["Newest first", "By name"]
    assert not app.get("menu_button")


def test_search_order_and_paging(workspace, show):
    for number in range(1, 31):
        add_person(workspace, f"P{number}.mp4")
    app = show(workspace)
    assert len(rows(app)) == 12
    app.text_input[0].set_value("p2").run().selectbox[0].select("By name").run()
    assert [row.split(".")[0] for row in rows(app)] == ["P2", *(f"P2{n}" for n in range(10))]


def test_each_state_has_its_next_step(workspace, show, tmp_path):
    _, gone = add_videos([clip(tmp_path / f"{n}.mp4", n) for n in (1, 2)], workspace).videos
    gone.path.unlink()
    add_person(workspace, "annotated")
    app = show(workspace)
    steps = [button.label for button in app.button if button.key and "next" in button.key]
    assert steps == ["Add the video", "Find the file", "Analyse"]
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
