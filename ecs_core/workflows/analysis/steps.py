"""One video's analysis: finding out what it lacks, and the calls that make it."""

import secrets
import shutil
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from ecs_core.errors import EcsError
from ecs_core.files import PARTIAL_PREFIX
from ecs_core.perception import insight
from ecs_core.perception.measuring.detector import SMALLEST_FACE_PX
from ecs_core.perception.tracking import scan
from ecs_core.video.probe import VideoInfo, probe
from ecs_core.video.proxy import needs_proxy, write_proxy
from ecs_core.video.sound import needs_encoding, write_sound
from ecs_core.workflows.analysis import outputs
from ecs_core.workflows.analysis.schedule import Call, Steps
from ecs_core.workflows.discover import label_person, label_video
from ecs_core.workflows.library.linking import locate
from ecs_core.workflows.persons.adoption import adopt
from ecs_core.workspace import Workspace, derived, persons, runs, videos
from ecs_core.workspace.videos import Video

_SCAN_PREFIX = "scan-"
_ANALYSIS_PREFIX = "analysis-"
_EXTRAS = {derived.waveform: outputs.write_waveform, derived.thumbnail: outputs.write_thumbnail}


def needs_scan(workspace: Workspace, video: Video) -> bool:
    """Whether its faces are yet to be found, or an analysis of it was stopped."""
    # The parts are removed last, so they also mark an analysis that was stopped near its end.
    stopped = any(derived.video_folder(workspace, video.id).glob(f"{_SCAN_PREFIX}*"))
    return stopped or not (
        derived.is_whole(workspace, video)
        or derived.no_face(workspace, video, _version(video)).exists()
    )


def steps(workspace: Workspace, video_id: int, method: str, *, again: bool, cores: int) -> Steps:
    """A video that lacks nothing is not read. `cores` is how many it has to itself."""
    with _alone(workspace, video_id):
        video = videos.get(workspace, video_id)
        path = locate(workspace, video)
        if again or needs_scan(workspace, video):
            yield from _analysing(workspace, video, probe(path), method, cores)
            return
        yield _missing_media(workspace, video, path)
        if not derived.is_whole(workspace, video):
            raise _no_face(path)
        for person in persons.of_video(workspace, video.id):
            if method not in {run.name for run in runs.of_person(workspace, person.id)}:
                label_person(workspace, person, method)


def _analysing(
    workspace: Workspace, video: Video, info: VideoInfo, method: str, cores: int
) -> Steps:
    """Scan the parts that are not there yet, join them all, and label the persons."""
    folder, version = derived.video_folder(workspace, video.id), _version(video)
    scratch = folder / (_SCAN_PREFIX + version)
    parts, sound = scan.plan(info, scratch), scratch / "sound.mp4"
    with_proxy = _settle_proxy(workspace, video, info)
    calls = _scans(info, parts, with_proxy, cores) + _missing_extras(workspace, video, info)
    if with_proxy and needs_encoding(info) and not sound.exists():
        calls.insert(0, Call(partial(write_sound, sound, info)))
    yield calls

    analysis = _ANALYSIS_PREFIX + secrets.token_hex(4)
    files = derived.analysis_files(workspace, replace(video, analysis=analysis))
    calls = [Call(partial(outputs.write_tracklets, info, parts, files))]
    if with_proxy:
        proxy = derived.proxy(workspace, video)
        calls.append(Call(partial(outputs.join_proxy, proxy, info, parts, sound)))
    yield calls

    if not files.tracklet_numbers(0).exists():
        derived.no_face(workspace, video, version).touch()
        _tidy(folder, keep=video.analysis)
        raise _no_face(info.path)
    adopt(workspace, video, analysis)
    label_video(workspace, video.id, method)
    _tidy(folder, keep=analysis)


def _scans(info: VideoInfo, parts: list[scan.Part], with_proxy: bool, cores: int) -> list[Call]:
    """The longest first, so that the workers end together. Cores fall idle beside the last."""
    wanted = sorted((p for p in parts if not p.folder.exists()), key=len, reverse=True)
    scanning = partial(scan.scan, info, pack=insight.pack(), with_proxy=with_proxy)
    return [
        Call(partial(scanning, p, spare_core=len(wanted) - i < cores), len(p) / len(info.frames))
        for i, p in enumerate(wanted)
    ]


def _version(video: Video) -> str:
    """Names all that the result of a scan depends on."""
    detector = pack.detector.stem if (pack := insight.pack()) else "blazeface"
    return f"{scan.VERSION}-{detector}-{str(video.digest)[:12]}"


def _no_face(path: Path) -> EcsError:
    remedy = f"Use a recording with a face at least {SMALLEST_FACE_PX} pixels wide."
    return EcsError(path, "no face was found", remedy)


def _missing_media(workspace: Workspace, video: Video, path: Path) -> list[Call]:
    """What the pages need of a video that has been scanned."""
    proxy = derived.proxy(workspace, video)
    playable = proxy.exists() or derived.no_proxy(workspace, video).exists()
    if playable and all(file(workspace, video).exists() for file in _EXTRAS):
        return []
    info = probe(path)
    calls = _missing_extras(workspace, video, info)
    if _settle_proxy(workspace, video, info) and not proxy.exists():
        calls.append(Call(partial(write_proxy, proxy, info), 1))
    return calls


def _missing_extras(workspace: Workspace, video: Video, info: VideoInfo) -> list[Call]:
    return [
        Call(partial(write, file(workspace, video), info))
        for file, write in _EXTRAS.items()
        if not file(workspace, video).exists()
    ]


def _settle_proxy(workspace: Workspace, video: Video, info: VideoInfo) -> bool:
    """Whether the video needs a proxy. That it needs none is noted for the next time."""
    if needed := needs_proxy(info):
        derived.no_proxy(workspace, video).unlink(missing_ok=True)
    else:
        derived.no_proxy(workspace, video).touch()
    return needed


def _alone(workspace: Workspace, video_id: int) -> AbstractContextManager[object]:
    """A held lock, which keeps other analyses out of the video's folder."""
    folder = derived.video_folder(workspace, video_id)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / "analysis.lock").acquire(blocking=False)
    except Timeout:
        name = videos.get(workspace, video_id).name
        raise EcsError(name, "it is being analysed already", "Wait for that to end.") from None


def _tidy(folder: Path, keep: str | None) -> None:
    """Remove parts, earlier analyses and what a crash left. Each is first marked as not whole."""
    for path in list(folder.iterdir()):
        if path.name.startswith((_SCAN_PREFIX, _ANALYSIS_PREFIX)) and path.name != keep:
            with suppress(PermissionError):  # Windows refuses while the editor has a face open
                path.rename(folder / f"{PARTIAL_PREFIX}{secrets.token_hex(6)}")
    for path in folder.glob(f"{PARTIAL_PREFIX}*"):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
