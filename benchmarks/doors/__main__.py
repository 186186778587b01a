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

CLIPS = (
    "two_people_interview.mp4",
    "reading_never_camera.mp4",
    "interview_glasses_oddheight.avi",
    "webcam_overexposed.wmv",
)
"""None of those with reference labels, on which the methods were developed."""


def main(recordings: int = 4) -> None:
    sources = [clips() / name for name in CLIPS]
    columns = {}
    for count in recordings, recordings * 10:
        with TemporaryDirectory() as folder:
            studies = {door: Study(Path(folder), Path(folder) / door) for door in DOORS}
            study.make(studies["App"], sources, count)
            for door, visit in DOORS.items():
                with ProcessPoolExecutor(1) as interpreter:
                    columns[door, count] = interpreter.submit(
                        visit, studies[door], FEATURES
                    ).result()
    order = [key for door in DOORS for key in columns if key[0] == door]
    header("Seconds", *(f"{door}, {count}" for door, count in order))
    for feature in FEATURES:
        seconds = (columns[key].get(feature.name) for key in order)
        row(feature.name, *("" if s is None else f"{s:.{1 if s >= 1 else 2}f}" for s in seconds))


if __name__ == "__main__":
    typer.run(main)
