"""The Review page on a long 720p video with many intervals, in Chromium.

The workspace is put together without an analysis: the video repeats a panning photograph, and the
gaze is simulated.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import typer
from playwright.sync_api import Page, expect
from skimage.data import astronaut

from benchmarks import timing
from benchmarks.simulator import invented_sequences, simulate
from ecs_core.labels import FrameTable, Interval, Labels, Target
from ecs_core.perception.tracking.face_video import FACE_PX
from ecs_core.video.encode import Encoder, Piece, assemble
from ecs_core.workflows.add import add_videos
from ecs_core.workspace import Workspace, codings, derived, persons, runs, videos
from ecs_core.workspace.persons import Person, Tracklet
from tests.support.editor import Editor
from tests.support.server import SCREEN, Server, chromium

_LOOP_FRAMES = 120
_REST_MS = 2000
_WHEEL = """async (lanes, [seconds, zooms]) => {
    const { left, top } = lanes.getBoundingClientRect();
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) - times[0] < seconds * 1000) {
        const delta = (times.length % 240 < 120 ? 1 : -1) * (zooms ? 25 : 12);
        const where = { clientX: left + 600, clientY: top + 40, shiftKey: !zooms };
        lanes.dispatchEvent(new WheelEvent("wheel", { deltaY: delta, ...where }));
        times.push(await new Promise(requestAnimationFrame));
    }
    return times;
}"""
_QUALITY = """(video) => {
    const { droppedVideoFrames, totalVideoFrames } = video.getVideoPlaybackQuality();
    return [droppedVideoFrames, totalVideoFrames];
}"""
_SAVES = """performance.getEntriesByType("resource")
    .filter(({ name }) => name.endsWith("/edits")).map(({ duration }) => duration)"""


def build(root: Path, minutes: float, intervals: int) -> Person:
    """A workspace with one analysed video, a run, and a coding started from it."""
    workspace = Workspace(root / "workspace")
    talk = simulate(0, seconds=minutes * 60, sequences=invented_sequences(0))
    track, frames, rng = talk.track, talk.frames, np.random.default_rng(0)
    _looped(root / "long.mp4", (1280, 720), frames)
    (video,) = add_videos([root / "long.mp4"], workspace).videos
    videos.set_analysis(workspace, video.id, "simulated")
    video = videos.get(workspace, video.id)
    person = persons.add(workspace, video.id, "person1")
    number = int(track.tracklet[0])
    tracklet = Tracklet(number, 0, len(frames))
    persons.replace_tracklets(workspace, video.id, [(tracklet, person.id, np.zeros((0, 5), int))])
    track.save(derived.tracklet_numbers(workspace, video, number))
    _looped(derived.face_video(workspace, video, number), (FACE_PX, FACE_PX), frames)
    np.save(derived.waveform(workspace, video), rng.integers(0, 256, video.duration_ms // 10, "u1"))

    edges = np.sort(rng.choice(frames.edges_ms, 2 * intervals, replace=False)).reshape(-1, 2)
    rows = (Interval(start, end, f"t{rng.integers(1, 3)}") for start, end in edges.tolist())
    labels = Labels(tuple(rows), (Target("t1", "partner"), Target("t2", "camera")))
    run = runs.add(workspace, person.id, "default", labels, rng.uniform(0.5, 1, len(frames)), {})
    codings.start(workspace, person.id, "coder1", labels, origin="run default", run_id=run.id)
    return person


def _looped(path: Path, size_px: tuple[int, int], frames: FrameTable) -> None:
    picture, piece = cv2.resize(astronaut(), size_px), path.with_stem("loop")
    encoder = Encoder(piece, size_px, quantiser=32, preset="veryfast")
    for index in range(_LOOP_FRAMES):
        encoder.add(np.roll(picture, 2 * abs(index - _LOOP_FRAMES // 2), axis=1))
    encoder.close()
    whole, rest = divmod(len(frames), _LOOP_FRAMES)
    assemble(path, [Piece(piece, _LOOP_FRAMES)] * whole + [Piece(piece, rest)], frames.edges_us)


def opening(page: Page, server: Server) -> Editor:
    """From the click on Review: with an app that has just started, and then again."""
    editor = Editor(page)

    def usable(after: str, go: Callable[[], object]) -> None:
        def open_it() -> None:
            go()
            editor.ready().shows(0)

        first_s = timing.timed(open_it).wall_s
        all_s = first_s + timing.timed(page.get_by_title("gaze up–down").wait_for).wall_s
        timing.row(
            f"Usable after {after}; with all lanes", "2 s", f"{first_s:.2f} s; {all_s:.2f} s"
        )
        page.wait_for_timeout(_REST_MS)

    def click(name: str) -> None:
        page.get_by_test_id("stTopNavLink").filter(
            has_text=name, visible=True
        ).first.dispatch_event("click")

    page.goto(server.link("/"))
    page.wait_for_timeout(3 * _REST_MS)
    usable("the first click on Review", lambda: click("Review"))
    click("Videos")
    page.wait_for_timeout(_REST_MS)
    usable("the second", lambda: click("Review"))
    usable("a reload", page.reload)
    return editor


def saving(editor: Editor, count: int, look_ms: int) -> None:
    """Jump to another interval, look at it for a while, and relabel it."""
    page, rng = editor.page, np.random.default_rng(0)
    page.evaluate(
        "performance.clearResourceTimings(); performance.setResourceTimingBufferSize(1e5)"
    )
    for index in range(count):
        editor.keys("ArrowDown", "ArrowDown")
        if look_ms:
            page.wait_for_timeout(look_ms)
        editor.keys("ux"[index % 2])
        # Every fifth pause is long enough for the queue to be ranked anew during the next save.
        page.wait_for_timeout(rng.uniform(150, 400) if index % 5 else rng.uniform(650, 1000))
    editor.says("saved")
    times = page.evaluate(_SAVES)
    median, high = np.percentile(times, [50, 95])
    what = f"{len(times)} saves, {look_ms} ms after a jump: median; 95th percentile"
    timing.row(what, "50 ms", f"{median:.0f} ms; {high:.0f} ms")
    page.wait_for_timeout(_REST_MS)


def smoothness(editor: Editor, seconds: float) -> None:
    video = editor.page.locator("video")
    editor.keys("Space")
    before = video.evaluate(_QUALITY)
    editor.page.wait_for_timeout(seconds * 1000)
    dropped, total = np.subtract(video.evaluate(_QUALITY), before)
    editor.keys("Space")
    timing.row("Video frames dropped in playback", "1%", f"{dropped} of {total}")
    for name, zooms, keys in (
        ("panning", False, ""),
        ("zooming", True, ""),
        ("panning far out", False, "f="),
    ):
        editor.keys(*keys)
        editor.page.wait_for_timeout(500)
        times = editor.lanes.evaluate(_WHEEL, [seconds, zooms])
        due = np.rint(np.diff(times) * 60 / 1000).clip(1)
        timing.row(
            f"Screen frames dropped in {name}",
            "1%",
            f"{due.sum() - len(due):.0f} of {due.sum():.0f}",
        )


def measure(root: Path, saves: int) -> None:
    sent: list[object] = []
    expect.set_options(timeout=60_000)
    with Server(root / "workspace") as server, chromium() as browser:
        page = browser.new_page(viewport=SCREEN)
        page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
        timing.header("Measure", "Aim: under", "Measured")
        editor = opening(page, server)
        sent.clear()
        for look_ms in (250, 0):
            saving(editor, saves, look_ms)
        timing.row("Messages to Streamlit while editing (a rerun needs one)", 1, len(sent))
        smoothness(editor, seconds=5)


def main(minutes: float = 120, intervals: int = 5000, saves: int = 60) -> None:
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder), minutes, intervals)
        measure(Path(folder), saves)


if __name__ == "__main__":
    typer.run(main)
