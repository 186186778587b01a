"""Using the Review page as a coder does, through Playwright."""

import re

from playwright.sync_api import expect

from ecs_core.video.probe import probe
from ecs_core.video.proxy import needs_proxy, write_proxy
from ecs_core.workflows.add import add_videos
from ecs_core.workspace import derived, persons
from tests.support import numbered_videos

RULER_Y, CODING_Y, REVIEWED_Y = 10, 39, 64

_SHOWS = """async ([{ dataset }, wanted]) => {
    for (const start = Date.now(); dataset.frame !== wanted || dataset.shown !== wanted; ) {
        if (Date.now() - start > 60000) throw Error(`${wanted} is not ${JSON.stringify(dataset)}`);
        await new Promise((later) => setTimeout(later, 4));
    }
}"""


def add_numbered(workspace, kind, folder):
    """A person in a numbered video that is ready to play, and that video's truth."""
    numbered = numbered_videos.make(kind, folder)
    (video,) = add_videos([numbered.path], workspace).videos
    if needs_proxy(info := probe(numbered.path)):
        write_proxy(derived.proxy(workspace, video), info)
    return persons.add(workspace, video.id, "person1"), numbered


class Editor:
    def __init__(self, page):
        self.page = page
        self.root = page.locator(".editor")
        self.lanes = page.get_by_role("img", name="Timeline")
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))

    def open(self, server, person, query="", token=None):
        path = f"/review?video={person.video_id}&person={person.id}{query}"
        self.page.goto(server.link(path, token))
        return self.ready()

    def ready(self):
        expect(self.lanes).to_have_attribute("data-from", re.compile("."))
        self._handle = self.root.element_handle()
        return self

    @property
    def frame(self):
        return int(self.root.get_attribute("data-frame"))

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def shows(self, frame):
        """Wait until the playhead and the picture are at a frame."""
        self.page.evaluate(_SHOWS, [self._handle, str(frame)])

    def says(self, state):
        """The editor draws on the next screen frame; until then it says what was true before."""
        self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        expect(self.page.locator(".saved")).to_have_attribute("data-state", state)

    def spot(self, time_ms, y):
        """Where on the screen a time is, at this height in the lanes."""
        left, top, width, start, end = self._handle.evaluate(
            """(root) => {
                const lanes = root.querySelector(".lanes canvas");
                const { left, top, width } = lanes.getBoundingClientRect();
                return [left, top, width, +lanes.dataset.from, +lanes.dataset.to];
            }"""
        )
        return left + (time_ms - start) / (end - start) * width, top + y

    def click(self, time_ms, y=RULER_Y):
        self.page.mouse.click(*self.spot(time_ms, y))

    def drag(self, from_ms, to_ms, y):
        self.trace(self.spot(from_ms, y), self.spot(to_ms, y))

    def trace(self, first, *points):
        mouse = self.page.mouse
        mouse.move(*first)
        mouse.down()
        for point in points:
            mouse.move(*point)
        mouse.up()
