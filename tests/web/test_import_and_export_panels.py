from playwright.sync_api import expect

from ecs_core import formats
from ecs_core.workspace import codings
from tests.support.elan import add_video, eaf_text

TIER = "<script>**x**"


def test_map_import_and_export_into_a_copy(workspace, serve, page, tmp_path):
    add_video(workspace, "talk.mp4", people=1)
    tiers = {TIER: [(0, 4000, "g"), (4000, 12_000, "x")], "speech": [(0, 500, "hello")]}
    for name in ("talk.eaf", "x.eaf"):
        (tmp_path / name).write_text(eaf_text(tiers))
    server = serve(workspace)
    page.goto(server.link("/compare"))
    page.locator("input[type=file]").set_input_files([tmp_path / "talk.eaf", tmp_path / "x.eaf"])
    expect(page.get_by_role("status").filter(has_text="what these tiers mean")).to_contain_text(
        TIER
    )
    expect(page.get_by_role("alert").filter(has_text="x.eaf")).to_contain_text("no video")
    expect(page.get_by_role("button", name="Import 0 files")).to_be_disabled()

    page.get_by_role("combobox", name="Eye contact").click()
    page.get_by_role("option", name=f"{TIER}: g (2)").click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert").filter(has_text="Crop to the video")).to_be_visible()
    page.get_by_text("Crop to the video", exact=True).filter(visible=True).click()
    page.get_by_role("button", name="Import 1 file").click()
    expect(page.get_by_text("1 new, with 1 left out.")).to_be_visible()
    expect(page.get_by_role("button", name="Import 0 files")).to_be_disabled()
    (coding,) = codings.every(workspace)
    assert [row[:2] for row in codings.labels(workspace, coding.id).intervals] == [(0, 4000)]

    page.goto(server.link("/report"))
    page.get_by_role("tab", name="Export").click()
    assert exported_tiers(page) == [TIER, "speech"]
    page.get_by_role("combobox", name="Write into").click()
    page.get_by_role("option", name="My ELAN files, with tiers added").click()
    expect(page.get_by_role("button", name="Download talk.eaf")).to_have_count(0)
    assert exported_tiers(page)[:3] == [TIER, "speech", "person1 contact [coder imported]"]


def exported_tiers(page):
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download talk.eaf").click()
    return [tier.name for tier in formats.read(download.value.path()).tiers]
