"""Every feature through the app, the command line and the Python API, on a study and on 10× it.

Each door starts from an empty workspace. A command is a whole process. The app is timed from its
first click to the result on screen. The API is a new interpreter for each study.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from loky import ProcessPoolExecutor

from benchmarks.doors import study
from benchmarks.doors.features import FEATURES
from benchmarks.doors.study import Study
from benchmarks.doors.visits import DOORS
from benchmarks.footage import clips
from benchmarks.timing import header, row

CLIPS = ("two_people_interview.mp4", "webcam_overexposed.wmv")
"""Two persons and one. Neither is among the labelled clips that the methods were built on."""


def measure(count: int) -> None:
    columns = []
    with TemporaryDirectory() as name:
        studies = [Study(Path(name), Path(name) / door) for door in DOORS]
        study.make(studies[0], [clips() / clip for clip in CLIPS], count)
        for visit, one in zip(DOORS.values(), studies, strict=True):
            with ProcessPoolExecutor(1) as interpreter:
                columns.append(interpreter.submit(visit, one, FEATURES).result())
    header(f"Seconds, {count} recordings", *DOORS)
    for feature in FEATURES:
        seconds = (column.get(feature.name) for column in columns)
        row(feature.name, *("" if s is None else f"{s:.{1 if s >= 1 else 2}f}" for s in seconds))


def main(recordings: int = 2) -> None:
    measure(recordings)
    measure(recordings * 10)


if __name__ == "__main__":
    typer.run(main)
