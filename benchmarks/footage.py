"""Inputs of any length for the analysis benchmarks, made from real clips with `ffmpeg`."""

import os
import subprocess
from pathlib import Path


def clips() -> Path:
    """The folder of real clips."""
    return Path(os.environ["ECS_TEST_DATA"]) / "clips"


def source() -> Path:
    """17 s of 720p: one listener, a moving camera and passers-by."""
    return clips() / "group_listener.mp4"


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def looped(clip: Path, seconds: float, path: Path) -> Path:
    """The clip's picture over and over, by stream copy, with stereo noise for sound."""
    sound = path.with_name("noise.aac")
    if not sound.exists():
        ffmpeg("-f", "lavfi", "-i", "anoisesrc=r=48000:a=0.1:d=10", "-ac", 2, sound)
    inputs = ("-stream_loop", -1, "-i", clip, "-stream_loop", -1, "-i", sound)
    ffmpeg(*inputs, "-map", "0:v:0", "-map", "1:a", "-t", seconds, "-c", "copy", path)
    return path
