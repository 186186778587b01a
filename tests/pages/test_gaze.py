import re
import shutil
from dataclasses import replace

from playwright.sync_api import expect

from benchmarks.reviewing import shifted
from ecs_core.labels import Labels, Span
from ecs_core.workspace import codings, persons, runs, team
from tests.support.simulated import add_simulated, two_partners


def settled(page):
    expect(page.get_by_text("Around the body")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def lasso_the_right_edge(page):
    expect(page.get_by_text("Drag around")).to_be_visible()
    settled(page)
    area = page.locator(".js-plotly-plot .nsewdrag").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    corners = [(0.58, 0.02), (0.99, 0.02), (0.99, 0.98), (0.58, 0.98), (0.58, 0.04)]
    for index, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if not index:
            page.mouse.down()
    page.mouse.up()


def test_a_target_is_drawn_named_unticked_and_saved(analysed, serve, page):
    (person,) = persons.every(analysed)
    before = runs.labels(analysed, runs.named(analysed, "default")[0].id)
    new = before.next_target_id()
    page.goto(serve(analysed).link("/gaze"))
    settled(page)

    dot = page.locator(".js-plotly-plot .point").first.bounding_box()
    page.mouse.click(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2, delay=100)
    expect(page.locator("a[href*='&t=']").first).to_be_visible()

    page.get_by_role("button", name="Draw a new target").click()
    lasso_the_right_edge(page)
    name = page.get_by_label(f"Name of target {new[1:]}")
    expect(name).to_be_visible()
    settled(page)
    name.fill("<b>door</b>")
    name.press("Enter")
    expect(page.locator(".legendtext", has_text="<b>door</b>").first).to_be_visible()
    settled(page)
    page.get_by_text("Counts as contact").last.click()
    expect(page.locator(".shapelayer path[style*='dasharray']").first).to_be_attached()
    settled(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved as run adjusted")).to_be_visible()

    after = runs.labels(analysed, runs.named(analysed, "adjusted")[0].id)
    assert after.targets[-1][:3] == (new, "<b>door</b>", False)
    looks = [interval.start_ms for interval in after.intervals if interval.value == new]
    assert any(abs(start_ms - 2200) < 100 for start_ms in looks)
    assert len(runs.of_person(analysed, person.id)) == 2

    settled(page)
    page.get_by_role("button", name="More").last.click()
    page.get_by_text("Merge into camera").click()
    expect(name).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(name).to_have_value("<b>door</b>")
    settled(page)
    name.fill("unsaved")
    name.press("Enter")
    expect(page.get_by_text("with your changes")).to_be_visible()
    settled(page)
    page.get_by_text("Looking at the camera counts").click()
    expect(page.get_by_text("No clear target")).to_be_visible()
    expect(name).to_have_value("unsaved")
    page.get_by_text("Camera plane too").click()
    expect(page.get_by_text("Around the camera")).to_be_visible()
    page.get_by_role("tab", name="OPTICS clusters").click()
    expect(page.get_by_text("Reachability plot")).to_be_visible()
    expect(page.locator(".legendtext", has_text="cluster 1")).to_be_visible()


def test_the_worst_coding_is_found_and_a_blind_one_hides_the_gaze(workspace, serve, page):
    talk = two_partners()
    truth = replace(talk.truth, reviewed=(Span(0, talk.frames.duration_ms),))
    right, late, blind = (add_simulated(workspace, talk, f"{n}.mp4") for n in ("a", "b", "c"))
    codings.start(workspace, right.id, "ann", truth, origin="file")
    codings.start(workspace, late.id, "bob", shifted(truth, talk.frames, 1000), origin="file")
    codings.start(workspace, blind.id, "cat", truth, origin="file")
    codings.start(workspace, blind.id, team.owner(workspace).name, Labels(), origin="", blind=True)
    page.goto(serve(workspace).link("/gaze"))
    page.get_by_role("tab", name="Check codings").click()
    expect(page.get_by_text("coder ann")).to_be_visible()
    ranking = page.get_by_test_id("stRadio")
    expect(ranking).to_contain_text(re.compile("b.mp4.*coded by bob.*a.mp4.*coded by ann", re.S))
    expect(ranking).not_to_contain_text("coded by cat")
    ranking.get_by_text("b.mp4").click()
    expect(page.get_by_text("1.0 s earlier")).to_be_visible()
    settled(page)
    page.get_by_role("button", name="Next person").click()
    expect(page.get_by_text("You code this person blind")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(0)


def test_without_derived_files_the_page_says_what_to_do(analysed, serve, page):
    shutil.rmtree(analysed.root / "derived")
    page.goto(serve(analysed).link("/gaze"))
    expect(page.get_by_text("no gaze points for this person")).to_be_visible()
