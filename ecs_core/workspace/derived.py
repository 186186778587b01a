"""Where the files that can be rebuilt are kept."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, is_zipfile

from ecs_core import tracks
from ecs_core.tracks import Track
from ecs_core.workspace import persons, videos
from ecs_core.workspace.database import Workspace
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video


def video_folder(workspace: Workspace, video_id: int) -> Path:
    return workspace.root / "derived" / str(video_id)


def proxy(workspace: Workspace, video: Video) -> Path:
    """Exists only where the browser cannot play or step the video itself."""
    return video_folder(workspace, video.id) / "proxy.mp4"


def no_proxy(workspace: Workspace, video: Video) -> Path:
    """An empty file, which says that the video needs no proxy."""
    return video_folder(workspace, video.id) / "no-proxy"


def no_face(workspace: Workspace, video: Video, scan_version: str) -> Path:
    """An empty file, which says that such a scan of the video finds no face."""
    return video_folder(workspace, video.id) / f"no-face-{scan_version}"


def thumbnail(workspace: Workspace, video: Video) -> Path:
    return video_folder(workspace, video.id) / "thumbnail.jpg"


def waveform(workspace: Workspace, video: Video) -> Path:
    """An `.npy` of uint8: the sound's peak in each 10 ms from the first frame shown, if any."""
    return video_folder(workspace, video.id) / "waveform.npy"


def analysis_folder(workspace: Workspace, video: Video) -> Path:
    return video_folder(workspace, video.id) / str(video.analysis)


@dataclass(frozen=True)
class AnalysisFiles:
    """The files of one analysis, for workers, which have no database."""

    folder: Path

    @property
    def cuts(self) -> Path:
        return self.folder / "cuts.npy"

    def tracklet_numbers(self, number: int) -> Path:
        return self.folder / f"tracklet-{number}.npz"

    def face_video(self, number: int) -> Path:
        return self.folder / f"tracklet-{number}.mp4"


def analysis_files(workspace: Workspace, video: Video) -> AnalysisFiles:
    return AnalysisFiles(analysis_folder(workspace, video))


def cuts(workspace: Workspace, video: Video) -> Path:
    """An `.npy` of the first frame of each shot after the first."""
    return analysis_files(workspace, video).cuts


def tracklet_numbers(workspace: Workspace, video: Video, number: int) -> Path:
    return analysis_files(workspace, video).tracklet_numbers(number)


def face_video(workspace: Workspace, video: Video, number: int) -> Path:
    """A square H.264 video with one frame for each of the tracklet's, timed as they are, from 0."""
    return analysis_files(workspace, video).face_video(number)


def is_whole(workspace: Workspace, video: Video) -> bool:
    """Whether the video has an analysis, with all of its files."""
    files = analysis_files(workspace, video)
    return files.cuts.exists() and all(
        is_zipfile(files.tracklet_numbers(tracklet.number))
        and files.face_video(tracklet.number).exists()
        for person in persons.of_video(workspace, video.id, with_ignored=True)
        for tracklet in persons.tracklets(workspace, person.id)
    )


def load_track(workspace: Workspace, person: Person) -> Track | None:
    """All of a person's frames; `None` where they have none or the files are gone or damaged."""
    video = videos.get(workspace, person.video_id)
    paths = [
        tracklet_numbers(workspace, video, tracklet.number)
        for tracklet in persons.tracklets(workspace, person.id)
    ]
    try:
        return tracks.join([Track.load(path) for path in paths]) if paths else None
    except (FileNotFoundError, BadZipFile, EOFError, KeyError, ValueError):
        return None
