import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from ecs_core.labels import Target
from ecs_core.web.report import tables_panel
from ecs_core.workflows.consensus import disagreements
from ecs_core.workspace import codings, team, videos
from tests.support.editor import Editor
from tests.support.timelines import add_coding, add_run
from tests.support.workspaces import add_person

PAGES = Path(__file__).parents[2] / "pages"
HOSTILE = "<img src=x id=injected>**=1+1**"


@pytest.fixture
def coded(workspace):
    for n in range(3):
        person = add_person(workspace, f"{HOSTILE}{n}.mp4", 10)
        add_coding(workspace, person, HOSTILE, "1111....11", [Target("t1", HOSTILE)])
        add_coding(workspace, person, "bob", "###.....##" if n == 1 else "####....  ")
        add_run(workspace, person, HOSTILE, "##.#..#...")
    return workspace


def settled(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_test_id("stException")).to_have_count(0)
    expect(page.locator("#injected")).to_have_count(0)


def test_empty_pages_say_what_to_do(workspace, serve, page):
    server = serve(workspace)
    page.goto(server.link("/compare"))
    expect(page.get_by_text("Load an ELAN file above")).to_be_visible()
    page.get_by_role("tab", name="Agreement between coders").click()
    expect(page.get_by_text("Give a second coder a share")).to_be_visible()
    page.get_by_role("tab", name="Settle disagreements").click()
    expect(page.get_by_text("Start on the Agreement tab")).to_be_visible()
    page.get_by_role("link", name="Report").click()
    expect(page.get_by_text("no labels to report yet")).to_be_visible()


def test_a_loaded_elan_file_is_scored_and_a_click_opens_review(analysed, sample_video, serve, page):
    page.goto(serve(analysed).link("/compare"))
    page.locator("input[type=file]").set_input_files(sample_video.with_suffix(".eaf"))
    page.locator(".st-key-import_go button:enabled").click()
    expect(page.get_by_test_id("stTabs")).to_contain_text("Baseline: always contact")
    plot = page.locator(".nsewdrag")
    plot.scroll_into_view_if_needed()
    settled(page)
    box = plot.bounding_box()
    plot.click(position={"x": box["width"] / 4, "y": box["height"] / 2}, delay=50)
    (video,) = videos.every(analysed)
    editor = Editor(page).ready()
    expect(editor.root).to_have_attribute("data-frame", re.compile("[1-9]"))
    assert editor.frame == pytest.approx(len(videos.frame_table(analysed, video.id)) / 4, abs=5)


def test_every_view_draws_and_names_stay_text(coded, serve, page):
    page.goto(serve(coded).link("/compare"))
    expect(page.locator(".ytick").first).to_contain_text(HOSTILE)
    for view, shown in (
        ("Mistakes", "Missed, 2.00 s"),
        ("By video", "Video, worst first"),
        ("By tracklet length", "10 s or longer"),
        ("By head pose", "none of these has been analysed"),
        ("Two runs", "the same resamples of 3 videos"),
        ("Agreement between coders", f"{HOSTILE} and bob"),
        ("Settle disagreements", f"Contact ({HOSTILE}), as {HOSTILE} says"),
    ):
        page.get_by_text(view, exact=True).click()
        expect(page.get_by_test_id("stMain")).to_contain_text(shown)
        settled(page)
        if view == "Mistakes":
            page.locator(".st-key-watch_0 button").click()
            expect(page.get_by_role("dialog")).to_contain_text(f"{HOSTILE} wrongly says no contact")
            settled(page)
            page.get_by_role("dialog").get_by_role("button", name="Close").click()

    page.keyboard.press("0")
    expect(page.get_by_text("No disagreement is open")).to_be_visible()
    assert len(codings.by_coder(coded, "consensus")) == 3
    expect(page.get_by_role("button", name="Save the consensus")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("1 of 1 open disagreement")).to_be_visible()
    assert len(disagreements(coded)) == 1

    page.get_by_role("tab", name="Agreement between coders").click()
    page.get_by_role("combobox", name="Second coder").fill("cat")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Draw and assign").click()
    expect(page.get_by_text("Assigned 1 video to cat")).to_be_visible()
    assert len(team.assigned(coded, "cat")) == 1
    page.get_by_role("button", name="Make a blind link for cat").click()
    expect(page.get_by_text("Give this link to cat")).to_be_visible()

    page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="All files").click()
    assert "gaze.csv" in zipfile.ZipFile(download.value.path()).namelist()
    with page.expect_download() as download:
        page.get_by_role("button", name="This table").click()
    assert "mutual_gaze_pct" in download.value.path().read_text()
    settled(page)


def test_a_large_study_is_shown_in_part_and_needs_no_click(workspace, monkeypatch):
    monkeypatch.setenv("ECS_WORKSPACE", str(workspace.root))
    monkeypatch.setattr(tables_panel, "_MOST_PERSONS", 2)
    for n in range(3):
        add_run(
            workspace,
            add_person(workspace, f"{n}.mp4", 2),
            "default",
            "1.",
            [Target("t1", "camera", n < 2)],
        )
    page = AppTest.from_file(PAGES / "report.py", default_timeout=120).run()
    assert page.dataframe[0].value["video"].tolist() == ["0.mp4", "1.mp4"]
    assert "The first 2 of 3 persons." in [caption.value for caption in page.caption]
    assert "for 3 persons in 3 videos" in page.text[0].value
    assert "counts as contact for 2 persons but not for 1" in page.warning[0].value


def test_the_labelled_video_is_drawn_in_the_background_and_kept_from_blind_coders(
    analysed, serve, page
):
    server = serve(analysed)
    page.goto(server.link("/report"))
    page.get_by_role("tab", name="Video with labels").click()
    page.get_by_role("button", name="Draw the labels on it").click()
    address = page.get_by_role("link", name="Download the video").get_attribute(
        "href", timeout=300_000
    )
    with server.client() as owner, server.client(team.invite(analysed, "bob", blind=True)) as blind:
        assert owner.get(address).content[4:8] == b"ftyp"
        assert blind.get(address).status_code == 403
