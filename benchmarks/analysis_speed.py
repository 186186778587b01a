"""`ecs analyze` beside stock MediaPipe, as whole processes, one after the other.

Stock MediaPipe is FaceMesh with refined landmarks plus Pose, decoded by OpenCV, and stores nothing.
It is installed on first use into an environment of its own, which needs Python 3.9 to 3.12.
"""

import os
import venv
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from platformdirs import user_cache_path

from benchmarks.footage import clips, ffmpeg, looped
from benchmarks.timing import ECS, header, row, run, timed
from ecs_core.perception import weights
from ecs_core.video.probe import probe
from ecs_core.video.proxy import needs_proxy

LISTENER, READER, TURNER = "group_listener", "reading_never_camera", "center_left_center"
ACTOR, SPEAKER = "acted_side_glances", "address_french"
_THIRD = "scale=426:720:force_original_aspect_ratio=increase,crop=426:720,fps=25,setsar=1"


@dataclass(frozen=True)
class Case:
    """`count` videos of `seconds` each. Without `filters`, the clip's own packets are looped."""

    clips: tuple[str, ...]
    seconds: float
    filters: str = ""
    megabits_per_s: float = 3
    faces: int = 1
    count: int = 1


CASES = {
    "720p": Case((LISTENER,), 120),
    "720p-proxy": Case((READER,), 40),
    "1080p": Case((TURNER,), 34, "scale=1080:1920", megabits_per_s=8),
    "4k": Case((READER,), 17, "scale=3840:2160,fps=25", megabits_per_s=25),
    "60fps": Case((TURNER,), 17, "scale=720:1280,framerate=60", megabits_per_s=5),
    "three-faces": Case(
        (ACTOR, SPEAKER, TURNER),
        34,
        f"[0]{_THIRD}[a];[1]{_THIRD}[b];[2]{_THIRD}[c];[a][b][c]hstack=3:shortest=1",
        faces=3,
    ),
    "100-clips": Case((SPEAKER,), 1.5, "scale=720:720,pad=1280:720:280,fps=25", count=100),
}
DEFAULT_STOCK = user_cache_path("ecs-studio") / "stock"


def stock_python(folder: Path) -> Path:
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    run(python, "-m", "pip", "install", "--quiet", "mediapipe==0.10.21")
    return python


def build(case: Case, scale: float, folder: Path) -> list[Path]:
    """The case's videos. `scale` makes a single one longer, and several more."""
    sources = [clips() / f"{name}.mp4" for name in case.clips]
    if case.filters:
        # A keyframe every second, as from a phone. Each of several videos begins at one.
        key_s, piece_s = (1, 60) if case.count == 1 else (case.seconds, case.seconds)
        ffmpeg(
            *(word for source in sources for word in ("-i", source)),
            *("-filter_complex", case.filters, "-an", "-pix_fmt", "yuv420p"),
            *("-preset", "superfast", "-b:v", f"{case.megabits_per_s}M"),
            *("-force_key_frames", f"expr:gte(t,n_forced*{key_s})"),
            *("-f", "segment", "-segment_time", piece_s, "-reset_timestamps", 1),
            folder / "piece%03d.mp4",
        )
        sources = sorted(folder.glob("piece*.mp4"))
    if case.count == 1:
        return [looped(sources[0], case.seconds * scale, folder / "video.mp4")]
    return [
        looped(sources[index % len(sources)], case.seconds, folder / f"video{index:03}.mp4")
        for index in range(round(case.count * scale))
    ]


def main(
    cases: Annotated[list[str] | None, typer.Argument(help=", ".join(CASES))] = None,
    scale: Annotated[float, typer.Option(help="Multiplies the inputs' size.")] = 1,
    stock_env: Annotated[Path, typer.Option(help="Where MediaPipe is kept.")] = DEFAULT_STOCK,
) -> None:
    python, peer = stock_python(stock_env), Path(__file__).with_name("stock_mediapipe.py")
    weights.ensure()
    header("Input", "Frames", "Proxy", "ECS Studio", "Stock MediaPipe", "Ratio")
    for name in cases or CASES:
        with TemporaryDirectory() as scratch:
            case, folder = CASES[name], Path(scratch)
            paths = build(case, scale, folder)
            ours = timed(partial(run, *ECS, "analyze", *paths, "-w", folder / "ws"))
            stock = timed(partial(run, python, peer, case.faces, *paths))
            frames = sum(len(probe(path).frames) for path in paths)
            proxy = "yes" if needs_proxy(probe(paths[0])) else "no"
        cells = (
            f"{one.wall_s:.1f} s, {frames / one.wall_s:.0f} fps, {one.cpu_s:.0f} s of CPU"
            for one in (ours, stock)
        )
        row(name, frames, proxy, *cells, f"{stock.wall_s / ours.wall_s:.1f}×")


if __name__ == "__main__":
    typer.run(main)
