from playwright.sync_api import expect

from ecs_core.workflows.importing import import_annotations


def test_train_predict_and_find_the_run_in_compare(analysed, sample_video, serve, page):
    import_annotations([sample_video.with_suffix(".eaf")], analysed)
    page.goto(serve(analysed).link("/models"))
    page.get_by_role("textbox", name="Name", exact=True).fill("<b>mine</b>")
    page.get_by_text("Advanced").click()
    for label in "Rounds", "Epochs":
        page.get_by_role("spinbutton", name=label).fill("1")
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Label all videos").click(timeout=300_000)
    expect(page.get_by_text("that it was trained on with reviewed labels")).to_be_visible(
        timeout=300_000
    )
    expect(page.get_by_text("Training loss")).to_be_visible()
    page.get_by_role("link", name="See it in Compare").click()
    expect(page.get_by_text("Runs against a coder")).to_be_visible()
    expect(page.get_by_text("<b>mine</b>").first).to_be_attached()


def test_the_test_videos_are_remembered(analysed, serve, page):
    page.goto(serve(analysed).link("/models"))
    page.get_by_role("combobox", name="Test on").click()
    page.get_by_role("option", name="sample.mp4").click()
    expect(page.get_by_text("holds 1 out")).to_be_visible()
    page.reload()
    expect(page.get_by_text("holds 1 out")).to_be_visible()
