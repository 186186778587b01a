"""Ten coders save edits at once while an analysis runs."""

import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import typer

from benchmarks import footage
from benchmarks.coders import Coder
from benchmarks.timing import header, row
from ecs_core.labels import FrameTable, Interval, Labels
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.library.background import start_analysis
from ecs_core.workspace import Workspace, jobs, persons, runs, videos
from tests.support.server import Server


def main(seconds: float = 40, intervals: int = 5000, pause_s: float = 0.5) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder) / "ws")
        video = videos.add_without_file(workspace, "long", FrameTable.regular(25, intervals * 1440))
        person = persons.add(workspace, video.id, "person1")
        bouts = tuple(Interval(i * 1440, i * 1440 + 800, "contact") for i in range(intervals))
        runs.add(workspace, person.id, runs.DEFAULT, Labels(bouts), None, {})
        coders = [Coder(workspace, f"coder {i}", person.id) for i in range(10)]
        clip = footage.looped(footage.source(), 3600, Path(folder) / "hour.mp4")
        video_ids = [video.id for video in add_videos([clip], workspace).videos]
        stop = threading.Event()
        with Server(workspace.root) as server, ThreadPoolExecutor(10) as pool:
            job_id = start_analysis(workspace, video_ids)
            stop.wait(5)
            working = [pool.submit(coder.work, server, stop, pause_s) for coder in coders]
            stop.wait(seconds)
            stop.set()
            for future in working:
                future.result()
            job = jobs.get(workspace, job_id)
            assert job and job.state == "running" and job.share > 0, job
            jobs.cancel(workspace, job_id)
            while jobs.pending(workspace):
                time.sleep(0.2)
        times, lost = [ms for c in coders for ms in c.save_ms], sum(c.lost() for c in coders)
    median, slow = np.percentile(times, [50, 95])
    header("Saves", "Lost", "Median, ms", "95th percentile, ms")
    row(len(times), lost, f"{median:.0f}", f"{slow:.0f}")
    sys.exit(bool(lost))


if __name__ == "__main__":
    typer.run(main)
