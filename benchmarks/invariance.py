"""How many labels change when a clip is filmed differently: `python -m benchmarks.invariance`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.accuracy import labelled_clips, run_on
from benchmarks.footage import ffmpeg
from benchmarks.timing import header, row

SECONDS = 60
_EVEN = "scale=trunc(iw/2)*2:trunc(ih/2)*2"
FILTERS = {
    "original": "null",
    "mirrored": "hflip",
    "half size": "scale=iw/2:ih/2",
    "15 fps": "fps=15",
    "50 fps": "fps=50",
    "pan": "pad=1.3*iw:ih:0.15*iw,crop=iw/1.3:ih:(iw-ow)*(0.5+0.5*sin(t/4)):0",
    "zoom": "scale=w=iw*(1.12-0.12*cos(t/4)):h=-1:eval=frame,crop=x=ow*(0.06-0.06*cos(t/4)):y=0",
}


def main() -> None:
    header("Changed frames", *list(FILTERS)[1:])
    for clip in labelled_clips():
        with TemporaryDirectory() as folder:
            variants = [Path(folder) / f"{name}.mp4" for name in FILTERS]
            for path, chain in zip(variants, FILTERS.values(), strict=True):
                encoding = ("-crf", 16, "-preset", "ultrafast", "-pix_fmt", "yuv420p")
                ffmpeg("-i", clip, "-t", SECONDS, "-an", "-vf", f"{chain},{_EVEN}", *encoding, path)
            (frames, (original,)), *others = run_on(variants, ["default"])
        changed = [
            np.mean(states[table.frame_at(frames.midpoints_ms)] != original)
            for table, (states,) in others
        ]
        row(clip.name, *(f"{share:.1%}" for share in changed))


if __name__ == "__main__":
    main()
