import os
import shutil
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
from filelock import FileLock

from ecs_core.errors import CancelledError
from ecs_core.perception import insight
from ecs_core.perception.tracking import scan
from ecs_core.video.probe import probe
from ecs_core.workflows.analysis import steps
from ecs_core.workflows.analyze import analyze, analyze_videos
from ecs_core.workflows.playback import playback
from ecs_core.workspace import Workspace, bin, derived, persons, runs, videos
from tests.support import numbered_videos
from tests.support.portraits import backdrop, film, sitter


def main_person(workspace):
    return persons.of_video(workspace, videos.every(workspace)[0].id)[0]


def states(workspace):
    person = main_person(workspace)
    labels = runs.labels(workspace, runs.of_person(workspace, person.id)[0].id)
    return videos.frame_table(workspace, person.video_id).states(labels)


def files(workspace):
    return {p: p.stat().st_mtime_ns for p in (workspace.root / "derived").rglob("*.[jmn]*")}


def test_a_folder_goes_on_past_bad_files_and_names_each(tmp_path):
    folder = tmp_path / "videos"
    folder.mkdir()
    (folder / "empty.mp4").touch()
    numbered_videos.make("needs_proxy", folder)
    sitter(folder / "sitter.mp4")
    command = [sys.executable, "-m", "ecs_core.cli", "analyze", folder, "-w", tmp_path / "ws"]
    environment = os.environ | {"ECS_INSIGHTFACE": "off"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)

    empty, faceless = done.stderr.splitlines()
    assert "empty.mp4: the file is empty" in empty
    assert "needs_proxy.avi: no face was found" in faceless
    assert done.returncode == 1
    assert done.stdout.startswith("1 video ready")
    workspace = Workspace(tmp_path / "ws")
    unplayable, good = videos.every(workspace)
    assert unplayable.analysis is None
    assert playback(workspace, unplayable) == (derived.proxy(workspace, unplayable), 0)
    assert playback(workspace, good) == (good.path, 0)
    assert runs.names(workspace) == ["default"]


def forbid_reading(monkeypatch):
    monkeypatch.setattr(steps, "probe", lambda path: pytest.fail(f"{path} was read"))


def test_an_analysed_video_is_not_done_again(analysed, monkeypatch):
    forbid_reading(monkeypatch)
    before, run = files(analysed), runs.named(analysed, "default")
    done = analyze(videos.every(analysed)[0].path, analysed)
    assert (len(done.videos), done.failures) == (1, [])
    assert files(analysed) == before
    assert runs.named(analysed, "default") == run


def test_a_video_with_no_face_is_scanned_once_and_keeps_its_proxy(tmp_path, workspace, monkeypatch):
    clip = numbered_videos.make("needs_proxy", tmp_path).path
    (first,) = analyze(clip, workspace).failures
    proxy = derived.proxy(workspace, videos.every(workspace)[0])
    assert probe(proxy).sound_codec == "aac"
    proxy.unlink()
    monkeypatch.setattr(scan, "plan", lambda *_: pytest.fail("it was scanned again"))
    assert list(map(str, analyze(clip, workspace).failures)) == [str(first)]
    assert proxy.exists()
    forbid_reading(monkeypatch)
    assert list(map(str, analyze(clip, workspace).failures)) == [str(first)]


def test_another_detector_looks_again_where_one_found_no_face(tmp_path, workspace, monkeypatch):
    def use(detector):
        pack = insight.Pack(tmp_path / detector, tmp_path / "w600k.onnx")
        monkeypatch.setattr(insight, "pack", lambda: pack)

    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    assert analyze(film(tmp_path / "room.mp4", lambda i: backdrop((64, 36)), 3), workspace).failures
    (video,) = videos.every(workspace)
    assert not steps.needs_scan(workspace, video)
    use("det_500m.onnx")
    assert steps.needs_scan(workspace, video)
    derived.no_face(workspace, video, steps._version(video)).touch()
    assert not steps.needs_scan(workspace, video)
    use("det_10g.onnx")
    assert steps.needs_scan(workspace, video)


def test_another_method_only_adds_a_run(analysed):
    before = files(analysed)
    assert not analyze_videos(analysed, [main_person(analysed).video_id], method="paper").failures
    assert runs.names(analysed) == ["default", "paper"]
    assert files(analysed) == before


def test_missing_files_are_made_again_for_the_same_person(tmp_path, workspace):
    (video,) = analyze(sitter(tmp_path / "a.mp4"), workspace).videos
    person = main_person(workspace)
    derived.thumbnail(workspace, video).unlink()
    assert analyze_videos(workspace, [video.id]).videos == [video]
    assert derived.thumbnail(workspace, video).exists()

    shutil.rmtree(workspace.root / "derived")
    (video,) = analyze_videos(workspace, [video.id]).videos
    assert persons.of_video(workspace, video.id) == [person]
    assert len(derived.load_track(workspace, person)) == 20
    assert len(probe(derived.face_video(workspace, video, 0)).frames) == 20

    (redone,) = analyze_videos(workspace, [video.id], again=True).videos
    assert redone.analysis != video.analysis
    assert not derived.analysis_folder(workspace, video).exists()


def test_two_analyses_never_share_a_video(analysed):
    video = videos.every(analysed)[0]
    with FileLock(derived.video_folder(analysed, video.id) / "analysis.lock"):
        (failure,) = analyze_videos(analysed, [video.id]).failures
    assert "being analysed already" in str(failure)


def test_parts_give_the_labels_of_one_pass(analysed, sample_video, tmp_path, monkeypatch):
    assert len(scan.plan(probe(sample_video), tmp_path)) > 1
    monkeypatch.setattr(scan, "_PART_MS", (1e9, 1e9))
    assert not analyze(sample_video, tmp_path / "whole").failures
    assert (states(analysed) != states(Workspace(tmp_path / "whole"))).mean() <= 0.01
    assert len(persons.tracklets(analysed, main_person(analysed).id)) == 1


def test_cancelling_stores_no_analysis(tmp_path, workspace):
    def cancel(share, doing):
        if doing.startswith("Analysing"):
            raise CancelledError

    with pytest.raises(CancelledError):
        analyze(sitter(tmp_path / "a.mp4"), workspace, progress=cancel)
    assert videos.every(workspace)[0].analysis is None
    assert not analyze(tmp_path / "a.mp4", workspace).failures


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_script_takes_its_workers_along_and_resumes_to_the_same_result(tmp_path):
    clip = sitter(tmp_path / "a.mp4", count=96, fps=2)
    script = tmp_path / "script.py"  # with no `if __name__ == "__main__"`
    script.write_text(
        "import pathlib, time\n"
        "from ecs_core.workflows.analyze import analyze\n"
        "def stall(share, doing):\n"
        "    if share > 0.1:\n"
        "        print('part done', flush=True)\n"
        "        time.sleep(600)\n"
        "analyze('a.mp4', 'killed', progress=stall)\n"
    )
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "1"}
    command = [sys.executable, script]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"part done"
        workers = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert workers
    while any(map(is_alive, workers)):
        time.sleep(0.05)

    killed, shares = Workspace(tmp_path / "killed"), []
    assert videos.every(killed)[0].analysis is None
    analyze(clip, killed, progress=lambda share, doing: shares.append((doing, share)))
    assert next(share for doing, share in shares if doing.startswith("Analysing")) > 0.1
    analyze(clip, tmp_path / "unbroken")
    unbroken = Workspace(tmp_path / "unbroken")
    resumed, expected = (derived.load_track(w, main_person(w)) for w in (killed, unbroken))
    np.testing.assert_equal(vars(resumed), vars(expected))
    assert len(files(killed)) == len(files(unbroken))


def test_a_full_disk_gives_one_line_and_a_later_analysis_succeeds(tmp_path, workspace):
    resource = pytest.importorskip("resource")
    clip, most_bytes = sitter(tmp_path / "a.mp4", count=150), 200_000
    done = subprocess.run(
        [sys.executable, "-m", "ecs_core.cli", "analyze", clip, "-w", workspace.root],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        env=os.environ | {"ECS_INSIGHTFACE": "off"},
        capture_output=True,
        text=True,
    )
    (line,) = done.stderr.splitlines()
    assert "face-0.mp4" in line
    assert "Free some disk space" in line
    assert not analyze(clip, workspace).failures


def test_a_real_clip_whose_face_comes_late_is_tracked_from_then(test_data, workspace):
    (video,) = analyze(test_data / "clips" / "noface_then_face_vfr.mov", workspace).videos
    (tracklet,) = persons.tracklets(workspace, main_person(workspace).id)
    assert tracklet.start_frame == pytest.approx(96, abs=3)
    proxy = probe(derived.proxy(workspace, video))
    assert np.array_equal(proxy.frames.edges_us, videos.frame_table(workspace, video.id).edges_us)


def test_a_video_that_goes_to_the_bin_meanwhile_is_no_failure(tmp_path, workspace):
    def discard(share, doing):
        if doing.startswith("Analysing"):
            bin.discard(workspace, "video", 1)

    done = analyze(sitter(tmp_path / "a.mp4"), workspace, progress=discard)
    assert (done.videos, done.failures) == ([], [])
