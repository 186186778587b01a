"""App start and page switches, with one analysed video, with thousands, and with a long one."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import typer
from playwright.sync_api import Browser

from benchmarks import browsing
from benchmarks.simulator import invented_sequences, simulate
from benchmarks.timing import header, row
from ecs_core.labels import FrameTable, Interval, Labels, Span
from ecs_core.workflows.discover import label_person
from ecs_core.workflows.sample import try_sample
from ecs_core.workspace import Workspace, codings, derived, persons, runs, videos
from tests.support.server import SCREEN, Server, chromium
from tests.support.simulated import add_simulated

START = "Start to first page"
LENGTH_MS = 240_000
SHARED = "path, size, mtime_ns, digest, width, height, analysis"


def fill(workspace: Workspace, count: int) -> None:
    """Add four-minute recordings: each has a run of 120 bouts, and every tenth a coding.

    All count as analysed: they share the first video's file and derived files.
    """
    frames = FrameTable.regular(25, LENGTH_MS)
    with workspace.write() as db:
        for i in range(count):
            video = videos.add_without_file(workspace, f"P{i:04}.mp4", frames)
            derived.video_folder(workspace, video.id).symlink_to("1")
            person = persons.add(workspace, video.id, "person1")
            runs.add(workspace, person.id, runs.DEFAULT, Labels(_bouts(i)), None, {})
            if i % 10 == 0:
                labels = Labels(_bouts(i + 3), reviewed=(Span(0, LENGTH_MS),))
                codings.start(workspace, person.id, "coder1", labels, origin="nothing")
        db.execute(f"UPDATE videos SET ({SHARED}) = (SELECT {SHARED} FROM videos WHERE id = 1)")
        db.execute(
            "INSERT INTO tracklets SELECT p.video_id, number, p.id, start_frame, end_frame, boxes"
            " FROM tracklets, persons p WHERE p.video_id > 1"
        )


def _bouts(seed: int) -> tuple[Interval, ...]:
    length_ms = 600 + seed % 20 * 40
    return tuple(Interval(ms, ms + length_ms, "contact") for ms in range(0, LENGTH_MS, 2000))


def two_hours(workspace: Workspace) -> None:
    """A simulated person with a run and no video file."""
    talk = simulate(1000, seconds=7200, sequences=invented_sequences(0))
    label_person(workspace, add_simulated(workspace, talk))


def measure(
    browser: Browser, workspace: Workspace, pages: Sequence[str], pause_s: float
) -> dict[str, str]:
    """Start the app, with an empty browser cache, and go through the pages twice."""
    with browser.new_page(viewport=SCREEN) as page:
        start = time.perf_counter()
        with Server(workspace.root) as server:
            page.goto(server.link(), wait_until="commit")
            browsing.wait_until_drawn(page, "Videos")
            seconds = {START: [time.perf_counter() - start]}
            time.sleep(pause_s)
            for name in [*pages, *pages]:
                seconds.setdefault(name, []).append(browsing.switch_to(page, name)[1])
                time.sleep(0.5)
    return {name: ", ".join(f"{s:.2f}" for s in times) for name, times in seconds.items()}


def main(count: int = 5000, pause_s: float = 1.5) -> None:
    """PAUSE_S is how long the user looks at the first page."""
    every, gaze = list(browsing.PAGES), ["Gaze", "Videos"]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        workspace, long = Workspace(Path(folder) / "ws"), Workspace(Path(folder) / "long")
        try_sample(workspace)
        columns = {"The sample": measure(browser, workspace, every, pause_s)}
        columns["The same, with no pause"] = measure(browser, workspace, gaze, 0)
        fill(workspace, count)
        columns[f"{count:,} recordings"] = measure(browser, workspace, every, pause_s)
        two_hours(long)
        columns["Two hours"] = measure(browser, long, gaze, pause_s)
    header("Seconds until whole: first visit, again", *columns)
    for name in (START, *every):
        row(name, *(column.get(name, "") for column in columns.values()))


if __name__ == "__main__":
    typer.run(main)
