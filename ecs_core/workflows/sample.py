"""The synthetic sample, for trying everything without a recording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ecs_core import formats
from ecs_core.errors import EcsError
from ecs_core.files import PathLike
from ecs_core.labels import Span
from ecs_core.progress import Progress, portion, silent
from ecs_core.video import synthetic
from ecs_core.video.encode import write_video
from ecs_core.video.picture import Pixels
from ecs_core.workflows.add import add_videos
from ecs_core.workspace import Workspace, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.videos import Video

TRUTH = "synthetic truth"
"""The coder's name on the sample's true labels."""


def make_sample(folder: PathLike, *, progress: Progress = silent) -> Path:
    """Write `sample.mp4`, with its true labels in `sample.eaf`, and return the video's path."""
    path = Path(folder).expanduser().resolve() / "sample.mp4"
    for file in (path, path.with_suffix(".eaf")):
        if file.exists():
            raise EcsError(file, "it exists already", "Move it away, or choose another folder.")
    _write(path, progress)
    return path


def try_sample(workspace: WorkspaceLike, *, progress: Progress = silent) -> Video:
    """Add the sample to a workspace, analyse it, and import its true labels as a coding."""
    from ecs_core.workflows.analyze import analyze_videos
    from ecs_core.workflows.importing import import_annotations

    workspace = Workspace.of(workspace, create=True)
    path = workspace.root / "videos" / "synthetic" / "sample.mp4"
    if not (path.exists() and path.with_suffix(".eaf").exists()):
        _write(path, portion(progress, 0, 0.4))
    added = add_videos(path, workspace)
    _raise_first(added.failures)
    (video,) = added.videos
    videos.mark_synthetic(workspace, video.id)
    videos.mark_own_copy(workspace, video.id)
    _raise_first(analyze_videos(workspace, [video.id], progress=portion(progress, 0.4, 1)).failures)
    _raise_first(import_annotations([path.with_suffix(".eaf")], workspace).failures)
    return videos.get(workspace, video.id)


def _write(path: Path, progress: Progress) -> None:
    frames = synthetic.FRAMES

    def pictures() -> Iterator[Pixels]:
        for index, picture in enumerate(synthetic.pictures()):
            progress(index / len(frames), "Drawing the synthetic sample")
            yield picture

    write_video(path, pictures(), frames.edges_us)
    truth = replace(synthetic.truth(), reviewed=(Span(0, frames.duration_ms),))
    tiers = formats.from_labels(truth, "person1", "coder", TRUTH, path.name, frames.duration_ms)
    eaf = path.with_suffix(".eaf")
    document = formats.Document(eaf, tiers, media=(formats.link(path, path.parent),))
    formats.write(document, eaf, overwrite=True)


def _raise_first(failures: Sequence[EcsError]) -> None:
    if failures:
        raise failures[0]
