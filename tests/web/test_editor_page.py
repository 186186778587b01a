import shutil

import pytest
from playwright.sync_api import expect

from ecs_core.labels import Interval, Labels, Span, Target, paint
from ecs_core.workflows import review
from ecs_core.workspace import Workspace, bin, codings, persons, runs, settings, team, videos
from tests.support.editor import CODING_Y, REVIEWED_Y, Editor, add_numbered
from tests.support.server import Server
from tests.support.workspaces import add_person

RUN = Labels((Interval(1000, 2000, "t1"), Interval(4000, 6000, "t1")), (Target("t1", "partner"),))


@pytest.fixture(scope="module")
def app(analysed_once, tmp_path_factory):
    workspace = Workspace(shutil.copytree(analysed_once, tmp_path_factory.mktemp("page") / "ws"))
    with Server(workspace.root) as server:
        yield workspace, server


class Scene(Editor):
    """The editor on one person, and what is stored for them."""

    def __init__(self, app, page, person=None, query=""):
        super().__init__(page)
        self.workspace, self.server = app
        self.person = person or add_person(self.workspace, seconds=10)
        if not person:
            runs.add(self.workspace, self.person.id, "default", RUN, None, {})
        self.open(self.server, self.person, query)

    def coding(self, coder="coder1"):
        return codings.find(self.workspace, self.person.id, coder)

    def stored(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.says("saved")
        return codings.labels(self.workspace, self.coding().id)

    def label(self, start_ms, end_ms, key):
        self.drag(start_ms + 20, end_ms - 20, REVIEWED_Y)
        self.keys(key)


@pytest.fixture
def scene(app, page):
    scene = Scene(app, page)
    yield scene
    assert not scene.errors


@pytest.fixture
def sample(app, page):
    """On the analysed sample, with no coding yet."""
    person = persons.every(app[0])[0]
    for coding in codings.of_person(app[0], person.id):
        bin.discard(app[0], "coding", coding.id)
    scene = Scene(app, page, person, "&t=0")
    scene.run = runs.labels(app[0], runs.of_person(app[0], person.id)[0].id)
    scene.frames = videos.frame_table(app[0], person.video_id)
    expect(page.locator("button.doubt").first).not_to_contain_text("Not reviewed yet")
    scene.keys("f")
    yield scene
    assert not scene.errors


def test_a_failed_save_is_shown_and_retried_and_survives_a_reload(scene, page):
    full = {"status": 503, "json": {"error": "workspace: the disk is full. Free some space."}}
    page.route("**/edits", lambda route: route.fulfill(**full))
    scene.label(7000, 8000, "u")
    expect(page.get_by_role("alert")).to_contain_text("the disk is full")
    assert scene.coding() is None
    page.unroute("**/edits")
    assert scene.stored().intervals[-1] == Interval(7000, 8000, "uncertain")

    page.evaluate("() => { window.fetch = () => Promise.reject(); }")
    scene.label(9000, 9400, "x")
    scene.says("failed")
    page.once("dialog", lambda question: question.accept())
    page.reload()
    assert scene.ready().stored().intervals[-1] == Interval(9000, 9400, "not_visible")


def test_unsent_edits_go_to_their_own_person_when_another_is_opened(app, scene, page):
    page.evaluate("() => { window.fetch = () => Promise.reject(); }")
    scene.label(7000, 8000, "u")
    scene.says("failed")
    page.once("dialog", lambda question: question.accept())
    with page.expect_response(f"**/persons/{scene.person.id}/edits"):
        other = Scene(app, page)
    assert codings.labels(app[0], scene.coding().id).intervals[-1].value == "uncertain"
    assert other.coding() is None


def test_unsent_edits_for_a_person_who_is_gone_are_listed_until_they_are_discarded(
    app, scene, page
):
    page.evaluate("() => { window.fetch = () => Promise.reject(); }")
    scene.label(7000, 8000, "u")
    scene.says("failed")
    persons.retire(app[0], scene.person.id)
    page.once("dialog", lambda question: question.accept())
    Scene(app, page)
    expect(page.get_by_role("listitem")).to_have_text("label: uncertain, 0:07.000 to 0:08.000")
    page.get_by_role("button", name="Discard them").click()
    assert not page.evaluate("Object.keys(localStorage).some((slot) => slot.startsWith('ecs-'))")


def test_the_owner_is_not_shown_a_coders_unsent_edits_in_a_shared_browser(app, scene, page):
    token = team.invite(app[0], "Noor", blind=True)
    page.context.clear_cookies()
    scene.open(app[1], scene.person, token=token)
    page.route("**/edits", lambda route: route.abort())
    scene.label(7000, 8000, "u")
    scene.says("failed")
    page.context.clear_cookies()
    page.once("dialog", lambda question: question.accept())
    page.goto("about:blank")
    page.unroute("**/edits")
    with page.expect_response("**/edits") as refused:
        scene.open(app[1], scene.person)
    assert refused.value.status == 403
    scene.label(9000, 9400, "x")
    assert scene.stored().intervals[-1] == Interval(9000, 9400, "not_visible")
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.parametrize("choice", ["Apply mine on top", "Discard mine"])
def test_the_tab_that_saves_second_is_asked(app, scene, page, choice):
    page.route("**/version", lambda route: route.abort())
    other = Scene(app, page.context.new_page(), scene.person)
    other.label(7000, 8000, "u")
    theirs = other.stored()
    page.bring_to_front()
    scene.label(7600, 9000, "x")
    expect(page.get_by_role("dialog")).to_contain_text("1 edit of yours is not saved")
    assert other.stored() == theirs
    page.get_by_role("button", name=choice).click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    both = paint(theirs, [(7600, 9000)], "not_visible")
    assert scene.stored().intervals == (both if "Apply" in choice else theirs).intervals


def test_an_edit_made_by_a_workflow_is_picked_up_and_can_be_undone(scene, page):
    scene.label(7000, 8000, "u")
    mine = scene.stored()
    wipe = lambda labels: paint(labels, [(0, 10_000)], None)  # noqa: E731
    codings.change(scene.workspace, scene.coding().id, wipe, author="a script", action="wipe")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".message")).to_contain_text("made elsewhere")
    scene.keys("Control+z")
    assert scene.stored() == mine


def test_a_link_opens_a_moment_and_the_page_reopens_where_the_coder_stopped(app, page):
    scene = Scene(app, page, query="&t=4000")
    scene.shows(100)
    with page.expect_response(lambda r: r.url.endswith("/place") and "6000" in r.request.post_data):
        scene.keys("ArrowDown")
    page.goto(scene.server.link("/review"))
    scene.ready().shows(150)
    assert scene.coding() is None


def test_the_editor_is_fetched_while_the_first_page_is_looked_at(app, page):
    with page.expect_response("**/ecs/editor/*/main.js") as fetched:
        page.goto(app[1].link("/"))
    assert "immutable" in fetched.value.headers["cache-control"]


def test_one_key_opens_the_next_person_who_is_not_finished(app, scene, page):
    finished, waiting = add_person(app[0], seconds=1), add_person(app[0], "waiting.mp4")
    codings.start(app[0], finished.id, "coder1", Labels(reviewed=(Span(0, 1000),)), origin="a file")
    scene.keys("Alt+ArrowDown")
    page.wait_for_url(f"**person={waiting.id}*")
    expect(page.locator(".whole")).to_have_text("whole 1:00")


def test_targets_are_added_and_renamed_and_names_stay_text(scene, page):
    scene.keys("t")
    page.get_by_label("Name of partner").fill("<img src=x>")
    page.get_by_label("New target").fill("notes")
    page.get_by_label("counts as contact").last.uncheck()
    scene.keys("Enter")
    expect(page.get_by_role("button", name="Label <img src=x>")).to_be_visible()
    scene.label(7000, 8000, "2")
    stored = scene.stored()
    assert stored.targets == (Target("t1", "<img src=x>"), Target("t2", "notes", contact=False))
    assert stored.intervals[-1] == Interval(7000, 8000, "t2")


def test_the_owner_codes_blind_under_a_name_of_their_choice(scene, page):
    scene.label(7000, 8000, "u")
    scene.says("saved")
    try:
        page.get_by_label("Your name").fill("second pass")
        scene.keys("Enter")
        page.get_by_role("button", name="Start as another coder").click()
        expect(page.locator(".names")).to_contain_text("second pass")
        page.get_by_text("Code blind").click()
        expect(page.locator(".card")).to_contain_text("Blind coding")
        expect(page.locator(".names")).not_to_contain_text("default")
        scene.ready().label(1000, 2000, "1")
        scene.says("saved")
        coding = scene.coding("second pass")
        assert (coding.blind, coding.run_id) == (True, None)
        assert codings.labels(scene.workspace, coding.id).intervals == (
            (1000, 2000, "contact", ""),
        )
    finally:
        settings.put(scene.workspace, "owner_name", "coder1")
        settings.put(scene.workspace, "review.former_names", [])


def test_renaming_takes_no_keys_as_edits_and_unsent_edits_follow_the_name(scene, page):
    scene.label(7000, 8000, "u")
    scene.says("saved")
    page.route("**/edits", lambda route: route.abort())
    scene.label(9000, 9400, "x")
    scene.says("failed")
    try:
        page.get_by_label("Your name").fill("Anna")
        scene.keys("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("another coder")
        expect(scene.root).to_have_count(0)
        page.unroute("**/edits")
        page.get_by_role("button", name="Rename").click()
        expect(page.locator(".panel")).to_contain_text("14% reviewed")
        stored = codings.labels(scene.workspace, scene.coding("Anna").id)
        assert stored.intervals[-1] == Interval(9000, 9400, "not_visible")
    finally:
        review.rename_owner(scene.workspace, "coder1", with_codings=True)


@pytest.mark.parametrize(("answer", "coder"), [("Correct KM's", "KM"), ("Make my own", "coder1")])
def test_the_owner_is_asked_once_before_an_imported_coding_opens(app, page, answer, coder):
    workspace, server = app
    first, second = (add_person(workspace, f"{coder}{i}.mp4", seconds=i) for i in (10, 20))
    for person in (first, second):
        codings.start(workspace, person.id, "KM", RUN, origin="a file")
    page.goto(server.link(f"/review?person={first.id}"))
    expect(page.get_by_text("coded already")).to_be_visible()
    expect(page.locator(".editor")).to_have_count(0)
    page.get_by_role("button", name=answer).click()
    Editor(page).ready().keys("Alt+ArrowDown")
    expect(page.locator(".whole")).to_have_text("whole 0:20")
    editor = Editor(page).ready()
    with page.expect_response("**/edits"):
        editor.keys("a")
    editor.says("saved")
    assert [c.coder for c in codings.of_person(workspace, second.id) if c.revision] == [coder]
    review.prefer_own(workspace, team.owner(workspace), coder == "KM")  # as another tab may
    third = add_person(workspace, f"{coder}30.mp4")
    codings.start(workspace, third.id, "KM", Labels(), origin="a file")
    editor.keys("Alt+ArrowDown")
    expect(page.get_by_text("coded already")).to_be_visible()


def test_a_blind_coding_is_still_coded_by_watching_after_its_person_was_split(app, page):
    person = add_person(app[0], "split.mp4")
    codings.start(app[0], person.id, "coder1", Labels(), origin="split from person2", blind=True)
    Scene(app, page, person)
    expect(page.locator(".card")).to_contain_text("for as long as person1 looks at")


def hold(page, start, down_ms):
    """Press `start`, then hold U over two frames. The page is told that this took `down_ms`."""
    # The keys go down and up inside the page, so that a slow machine cannot come between.
    return page.locator("video").evaluate(
        """async (video, [start, downMs]) => {
            const send = (type, key, value = 0) => dispatchEvent(Object.defineProperty(
                new KeyboardEvent(type, { key, code: key }), "timeStamp", { value }));
            const frame = () => new Promise((got) => video.requestVideoFrameCallback(
                (_, { mediaTime }) => got(Math.round(mediaTime * 10))));
            const after = async (count) => { let n; while (count--) n = await frame(); return n; };
            send("keydown", start);
            const first = await after(3);
            send("keydown", "u");
            const end = await after(2);
            send("keyup", "u", downMs);
            send("keydown", " ");
            return [first, end];
        }""",
        [start, down_ms],
    )


@pytest.mark.parametrize("speed_keys", [",,,", "", "..."], ids=["0.25x", "1x", "3x"])
def test_a_held_key_marks_the_frames_that_were_on_screen(app, page, tmp_path, speed_keys):
    person, _ = add_numbered(app[0], "10fps", tmp_path)
    scene = Scene(app, page, person, "&t=0")
    scene.shows(0)
    scene.keys(*speed_keys)
    first, end = hold(page, " ", 100)
    assert Interval(first * 100, end * 100, "uncertain") in scene.stored().intervals
    scene.shows(end)


@pytest.mark.parametrize("down_ms", [100, 600], ids=["tapped", "held"])
def test_while_the_queue_plays_a_tap_labels_the_stretch_and_a_hold_its_frames(
    app, page, tmp_path, down_ms
):
    person, _ = add_numbered(app[0], "10fps", tmp_path)
    runs.add(app[0], person.id, "default", RUN, None, {})
    scene = Scene(app, page, person, "&t=0")
    scene.shows(0)
    first, end = hold(page, "n", down_ms)
    (span,) = [row.span for row in scene.stored().intervals if row.value == "uncertain"]
    assert span == (first * 100, end * 100) if down_ms > 300 else span.end_ms >= 10_000


def test_a_blind_coder_opens_on_her_video_and_accepts_only_what_has_played(app, page, tmp_path):
    workspace, server = app
    person, _ = add_numbered(workspace, "10fps", tmp_path)
    token = team.invite(workspace, "Maria", blind=True)
    team.assign(workspace, "Maria", [person.video_id])
    page.goto(server.link("/review", token))
    page.wait_for_url(f"**person={person.id}*")
    editor = Editor(page).ready()
    editor.shows(0)
    expect(page.locator(".card")).to_contain_text("for as long as person1 looks at")
    editor.keys("1")
    expect(page.locator(".message")).to_contain_text("while the video plays")
    first, end = hold(page, "n", 100)
    editor.keys("Enter", "Space")
    editor.says("saved")
    stored = codings.labels(workspace, codings.find(workspace, person.id, "Maria").id)
    assert stored.intervals == (Interval(first * 100, end * 100, "uncertain"),)
    assert stored.reviewed == (Span(0, end * 100 + 100),)


def test_the_queue_plays_a_stretch_and_enter_accepts_just_that(sample, page):
    sample.keys("n")
    expect(page.locator(".status")).to_contain_text("Selected")
    sample.keys("Enter")
    stored = sample.stored()
    assert stored.intervals == sample.run.intervals
    (span,) = stored.reviewed
    share = (span.end_ms - span.start_ms) * 100 // sample.frames.duration_ms or "<1"
    expect(page.locator(".panel")).to_contain_text(f"{share}% reviewed")


def test_a_lasso_previews_and_then_labels_its_frames_in_one_step(sample, page):
    box = page.get_by_role("img", name="Gaze points").bounding_box()
    left, top, right, bottom = box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]
    sample.trace((left + 2, top + 20), (left, top), (right, top), (right, bottom), (left, bottom))
    sample.keys("u")
    expect(page.locator(".card")).to_contain_text("Label the region uncertain")
    assert sample.coding() is None
    sample.keys("Enter")
    assert (sample.frames.values(sample.stored()) == "uncertain").mean() > 0.9
    sample.keys("Control+z")
    assert sample.stored() == sample.run


def test_a_click_on_the_strip_places_a_boundary(sample, page):
    interval = next(row for row in sample.run.intervals if row.end_ms - row.start_ms > 1000)
    end = sample.frames.frames_in(*interval.span).stop
    sample.click(sample.frames.midpoints_ms[end])
    sample.shows(end)
    strip = page.get_by_role("img", name="The eyes in the frames")
    strip.click(position={"x": strip.bounding_box()["width"] * 4 / 13, "y": 15})
    new_end = int(sample.frames.edges_ms[end - 2])
    assert interval._replace(end_ms=new_end) in sample.stored().intervals
    assert sample.stored().reviewed == (Span(new_end, interval.end_ms),)


def test_the_sheet_relabels_the_picked_tiles_together(sample, page):
    sample.keys("g", "Space", "ArrowRight", "Space", "u", "Escape")
    changed = set(sample.stored().intervals) - set(sample.run.intervals)
    assert [row.value for row in changed] == ["uncertain"] * 2
    assert {row.span for row in changed} <= {row.span for row in sample.run.intervals}
    assert sample.coding().revision == 1


def test_a_scattered_coding_is_reannotated_and_undo_brings_it_back(sample, page):
    sample.keys("Control+a", "1")
    all_contact = sample.stored()
    sample.keys("q")
    expect(page.get_by_role("dialog")).to_contain_text("too scattered")
    page.get_by_role("button", name="Re-annotate the whole video").click()
    expect(page.locator(".message")).to_contain_text("Re-annotated")
    assert len(sample.stored().intervals) > 1
    assert sample.stored().reviewed == ()
    sample.keys("Control+z")
    assert sample.stored() == all_contact


def test_a_link_to_the_scatter_check_opens_the_scattered_coding_and_review_returns_to_it(
    sample, page
):
    whole = Labels((Interval(0, sample.frames.duration_ms, "contact"),))
    imported = codings.start(sample.workspace, sample.person.id, "imported", whole, origin="a file")
    sample.open(sample.server, sample.person, "&check=1&coder=imported")
    expect(page.locator("dialog")).to_contain_text("too scattered")
    page.get_by_role("button", name="Re-annotate the whole video").click()
    expect(page.locator(".message")).to_contain_text("Re-annotated")
    assert codings.history(sample.workspace, imported.id)[-1].author == "coder1"
    assert team.owner(sample.workspace).name == "coder1"
    page.get_by_role("combobox", name="Whose coding").click()
    page.get_by_role("option", name="My coding").click()
    expect(page.locator(".saved")).to_have_text("No edits yet")
    sample.open(sample.server, sample.person)
    expect(page.locator(".card")).to_contain_text("You are correcting imported's coding")


def test_the_close_up_and_the_strip_show_the_first_frame(sample, page):
    drawn = "(canvas) => canvas.getContext('2d').getImageData(50, 15, 1, 1).data[3] === 255"
    sample.shows(0)
    for name in ("Close-up", "The eyes in the frames"):
        canvas = page.get_by_role("img", name=name).element_handle()
        assert page.wait_for_function(drawn, arg=canvas)


def test_learning_proposes_changes_to_unreviewed_stretches_only(sample, page):
    half = Span(0, sample.frames.duration_ms // 2 // 40 * 40)
    start = Labels(sample.run.intervals, sample.run.targets, (half,))
    start = paint(start, [(half.end_ms, sample.frames.duration_ms)], None)
    codings.start(sample.workspace, sample.person.id, "coder1", start, origin="a file")
    page.reload()
    sample.ready().keys("r")
    expect(page.locator(".card")).to_contain_text("would change")
    assert sample.coding().revision == 0
    sample.keys("Enter")
    stored, middle = sample.stored(), half.end_ms // 40
    before, after = sample.frames.values(start), sample.frames.values(stored)
    assert (before[:middle] == after[:middle]).all()
    assert (before[middle:] != after[middle:]).any()
    assert stored.reviewed == (half,)


def test_everything_fits_one_screen_and_every_button_has_a_name(sample, page):
    box = sample.root.bounding_box()
    assert box["y"] + box["height"] <= 768
    main = page.get_by_test_id("stMain")
    assert main.evaluate("(main) => main.scrollHeight <= main.clientHeight")
    assert "- button\n" not in sample.root.aria_snapshot() + "\n"


def test_a_coding_opens_without_its_video_and_derived_files(analysed, serve, page, tmp_path):
    person, numbered = add_numbered(analysed, "10fps", tmp_path)
    sample_person = persons.every(analysed)[0]
    codings.start(analysed, person.id, "coder1", RUN, origin="a file")
    numbered.path.unlink()
    shutil.rmtree(analysed.root / "derived")
    app = analysed, serve(analysed)
    scene = Scene(app, page, person)
    expect(page.locator(".picture")).to_contain_text("can be edited without it")
    scene.click(1500, CODING_Y)
    scene.keys("Delete")
    assert scene.stored().intervals == RUN.intervals[1:]
    scene = Scene(app, page, sample_person)
    scene.keys("a")
    assert scene.stored().reviewed
    assert not scene.errors


def test_blind_coders_are_told_when_the_camera_does_not_count(app, page):
    person = add_person(app[0], "dyad.mp4")
    codings.start(app[0], person.id, "coder1", Labels(), origin="nothing", blind=True)
    settings.put(app[0], "camera_is_contact", False)
    try:
        Scene(app, page, person)
        expect(page.locator(".card")).to_contain_text("a partner's face, not the camera")
    finally:
        settings.put(app[0], "camera_is_contact", True)
