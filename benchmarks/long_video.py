"""Time and memory of `ecs analyze` on a long 720p video, against a tenth of it."""

import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer

from benchmarks.footage import looped, source
from benchmarks.timing import ECS, header, row, timed
from ecs_core.perception import weights


def analyse(video: Path) -> float:
    """The peak, in GB, of the resident memory of all its processes together."""
    command, peak = [*ECS, "analyze", str(video), "-w", str(video.with_name("ws"))], 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit("The analysis failed.")
    return peak / 1e9


def main(minutes: Annotated[float, typer.Option(help="Of the longer video.")] = 20) -> None:
    weights.ensure()
    header("Video", "Time", "Peak memory, all processes")
    times_s = []
    for length in (minutes / 10, minutes):
        with TemporaryDirectory() as scratch:
            video = looped(source(), length * 60, Path(scratch) / "long.mp4")
            done = timed(partial(analyse, video))
        times_s.append(done.wall_s)
        row(f"{length:g} min", f"{done.wall_s:.0f} s", f"{done.result:.2f} GB")
    print(f"\nTen times the video took {times_s[1] / times_s[0]:.1f}× the time.")


if __name__ == "__main__":
    typer.run(main)
