import os
import shutil
import sys

import numpy as np
import pytest

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels
from ecs_core.video.encode import write_video
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.library.linking import locate, relink
from ecs_core.workflows.library.recognition import content
from ecs_core.workflows.playback import playback
from ecs_core.workspace import Workspace, bin, codings, derived, persons, runs, videos
from tests.support.casts import clip


def add_one(path, workspace):
    added = add_videos(path, workspace)
    assert not added.failures
    (video,) = added.videos
    return video


def code(workspace, video):
    person = persons.add(workspace, video.id, "person1")
    return codings.start(workspace, person.id, "ann", Labels(), origin="nothing")


def test_a_folder_is_searched_in_depth_and_bad_files_do_not_stop_it(tmp_path, workspace):
    folder = tmp_path / "study"
    clip(folder / "P01" / "cam1.mp4", 1)
    clip(folder / "P02" / "cam1.mp4", 2)
    clip(folder / "P02" / "deep" / "other.mp4", 3).rename(folder / "P02" / "deep" / "other.MOV")
    for name in ("broken.avi", "notes.txt", "._cam1.mp4"):
        (folder / name).write_text("not a video")

    added = add_videos([folder, tmp_path / "gone.mp4"], workspace)

    assert list(videos.display_names(workspace).values()) == [
        "P01/cam1.mp4",
        "P02/cam1.mp4",
        "other.MOV",
    ]
    assert [failure.subject.rsplit(os.sep)[-1] for failure in added.failures] == [
        "gone.mp4",
        "broken.avi",
    ]
    assert all(video.path.is_relative_to(folder) for video in added.videos)
    assert (added.videos[0].width, added.videos[0].duration_ms) == (48, 400)


def test_a_folder_without_videos_is_named(tmp_path, workspace):
    (tmp_path / "empty").mkdir()
    (failure,) = add_videos(tmp_path / "empty", workspace).failures
    assert "no video in this folder" in str(failure)


def test_a_workspace_inside_the_folder_adds_none_of_its_derived_videos(tmp_path, workspace):
    clip(tmp_path / "talk.mp4")
    clip(workspace.root / "derived" / "1" / "proxy.mp4", 1)
    assert add_one(tmp_path, workspace).name == "talk.mp4"


def test_adding_twice_or_from_a_copied_folder_makes_no_duplicate(tmp_path, workspace):
    path = clip(tmp_path / "disk" / "P01" / "cam1.mp4")
    first = add_one(path, workspace)
    os.utime(path, (1, 1))
    backup = shutil.copytree(tmp_path / "disk", tmp_path / "backup")
    assert [add_one(again, workspace) for again in (path, path.parent, backup)] == [first] * 3


def test_a_copy_filed_under_another_name_is_a_video_of_its_own(tmp_path, workspace):
    shutil.copy(clip(tmp_path / "in" / "a.mp4"), tmp_path / "in" / "b.mp4")
    assert len(add_videos(tmp_path / "in", workspace).videos) == 2


def test_a_moved_video_is_missed_then_found_by_its_content(tmp_path, workspace):
    video = add_one(clip(tmp_path / "old" / "talk.mp4"), workspace)
    coding = code(workspace, video)
    (tmp_path / "new").mkdir()
    moved = video.path.rename(tmp_path / "new" / "renamed.mp4")
    with pytest.raises(EcsError, match="no longer there"):
        locate(workspace, video)

    found = add_one(tmp_path / "new", workspace)

    assert (found.id, found.name, locate(workspace, found)) == (video.id, "renamed.mp4", moved)
    assert codings.every(workspace) == [coding]


def test_a_video_renamed_in_its_folder_is_found_unasked(tmp_path, workspace):
    video = add_one(clip(tmp_path / "talk.mp4"), workspace)
    assert locate(workspace, video).exists()
    renamed = video.path.rename(tmp_path / "session 1.mp4")
    assert locate(workspace, video) == renamed == videos.get(workspace, video.id).path


@pytest.mark.parametrize("place", ["ws/videos/talk.mp4", "recordings/talk.mp4"])
def test_a_workspace_moves_with_its_videos(tmp_path, place):
    add_one(clip(tmp_path / "project" / place), tmp_path / "project" / "ws")
    moved = Workspace((tmp_path / "project").rename(tmp_path / "elsewhere") / "ws")
    assert locate(moved, videos.get(moved, 1)) == tmp_path / "elsewhere" / place


def test_a_changed_file_is_noticed_and_never_takes_over_a_coding(tmp_path, workspace):
    video = add_one(clip(tmp_path / "talk.mp4"), workspace)
    coding = code(workspace, video)
    clip(video.path, seed=1, frames=12)
    with pytest.raises(EcsError, match="has changed"):
        locate(workspace, video)
    with pytest.raises(EcsError, match=r"it has 12 frames.*had 10 frames"):
        relink(workspace, video.id, video.path)

    assert add_one(video.path, workspace).id != video.id
    assert codings.every(workspace) == [coding]
    assert list(videos.display_names(workspace).values()) == ["talk.mp4", "talk.mp4 (2)"]


def test_a_changed_file_replaces_a_video_that_nobody_coded(tmp_path, workspace):
    old = add_one(clip(tmp_path / "talk.mp4"), workspace)
    new = add_one(clip(old.path, seed=1), workspace)
    assert videos.every(workspace) == [new]
    assert [item.id for item in bin.contents(workspace)] == [old.id]


def test_swapped_files_keep_their_own_videos(tmp_path, workspace):
    a, b = (add_one(clip(tmp_path / "in" / f"{n}.mp4", n), workspace) for n in (1, 2))
    a.path.rename(tmp_path / "spare")
    b.path.rename(a.path)
    (tmp_path / "spare").rename(b.path)
    add_videos(tmp_path / "in", workspace)
    assert [video.path for video in videos.every(workspace)] == [b.path, a.path]


def test_the_user_may_link_a_converted_copy(tmp_path, workspace):
    video = add_one(clip(tmp_path / "talk.mp4"), workspace)
    copy = clip(tmp_path / "converted" / "talk.mp4", seed=1)
    with pytest.raises(EcsError, match="not in this folder"):
        relink(workspace, video.id, copy.parent)
    assert locate(workspace, relink(workspace, video.id, copy)) == copy


def test_adding_a_binned_video_brings_it_back(tmp_path, workspace):
    video = add_one(clip(tmp_path / "talk.mp4"), workspace)
    bin.discard(workspace, "video", video.id)
    assert add_one(video.path, workspace) == video


@pytest.mark.parametrize("name", ["Talk.v2", "talk.v2.avi", "P01/talk.v2.mp4"])
def test_annotations_get_the_file_of_their_name(tmp_path, workspace, name):
    waiting = videos.add_without_file(workspace, name, FrameTable.regular(50, 200))
    person = persons.add(workspace, waiting.id, "person1")
    run = runs.add(workspace, person.id, "theirs", Labels(), np.repeat([0.2, 1], [4, 6]), {})

    video = add_one(clip(tmp_path / "P01" / "talk.v2.mp4"), workspace)

    assert (video.id, video.duration_ms) == (waiting.id, 400)
    assert runs.confidence(workspace, run.id) == pytest.approx([0.2] * 2 + [1] * 3 + [0] * 5)


def test_annotations_that_fit_two_files_get_neither(tmp_path, workspace):
    waiting = videos.add_without_file(workspace, "cam1", FrameTable.regular(25, 200))
    add_videos([clip(tmp_path / f"P{n}" / "cam1.mp4", n) for n in (1, 2)], workspace)
    assert videos.without_file(workspace) == [waiting]


def test_the_digest_of_a_huge_file_reads_little_of_it_but_both_ends(tmp_path):
    path = tmp_path / "sparse"
    with path.open("wb") as file:
        file.truncate(2**36)
    digests = {content(path).digest}
    for offset in (0, 2**36 - 1):
        with path.open("rb+") as file:
            file.seek(offset)
            file.write(b"x")
        digests.add(content(path).digest)
    path.unlink()
    assert len(digests) == 3


def test_annotations_longer_than_the_file_are_not_its(tmp_path, workspace):
    waiting = videos.add_without_file(workspace, "talk", FrameTable.regular(25, 60_000))
    with pytest.raises(EcsError, match="ends before the annotations"):
        relink(workspace, waiting.id, clip(tmp_path / "talk.mp4"))
    assert add_one(tmp_path / "talk.mp4", workspace).id != waiting.id


def test_finding_one_moved_video_finds_the_others(tmp_path, workspace):
    clips = [clip(tmp_path / "old" / f"P{n}" / "cam1.mp4", n) for n in (1, 2)]
    first, _ = add_videos(clips, workspace).videos
    relink(workspace, first.id, (tmp_path / "old").rename(tmp_path / "new"))
    assert [video.path.parts[-3:-1] for video in videos.every(workspace)] == [
        ("new", "P1"),
        ("new", "P2"),
    ]


def test_linked_folders_are_followed_once(tmp_path, workspace):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "linked").symlink_to(clip(tmp_path / "disk" / "talk.mp4").parent)
    (tmp_path / "study" / "loop").symlink_to(tmp_path / "study")
    assert add_one(tmp_path / "study", workspace).name == "talk.mp4"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode_and_a_dead_link_each_get_a_line(tmp_path, workspace):
    good = clip(tmp_path / "in" / "-a b's [é].mp4")
    shutil.copy(good, good.with_name(os.fsdecode(b"caf\xe9.mp4")))
    good.with_name("link.mp4").symlink_to(tmp_path / "unplugged" / "talk.mp4")

    added = add_videos(tmp_path / "in", workspace)

    assert [video.path for video in added.videos] == [good]
    undecodable, link = map(str, added.failures)
    assert "caf?.mp4: its path is not valid Unicode" in undecodable
    assert "link.mp4: there is no file to read" in link


def test_a_name_may_begin_with_a_tilde(tmp_path, workspace, monkeypatch):
    monkeypatch.chdir(clip(tmp_path / "~draft.mp4").parent)
    assert add_one("~draft.mp4", workspace).name == "~draft.mp4"


def test_annotations_get_their_file_however_its_accents_are_spelled(tmp_path, workspace):
    waiting = videos.add_without_file(workspace, "Zo\u00eb", FrameTable.regular(25, 200))
    assert add_one(clip(tmp_path / "Zoe\u0308.mp4"), workspace).id == waiting.id


def test_a_video_is_not_linked_to_another_ones_recording(tmp_path, workspace):
    first, second = (add_one(clip(tmp_path / f"cam{n}.mp4", n), workspace) for n in (1, 2))
    with pytest.raises(EcsError, match="the file of another video"):
        relink(workspace, first.id, second.path)


def test_a_copy_whose_frames_come_at_other_times_is_not_linked(tmp_path, workspace):
    video = add_one(clip(tmp_path / "talk.mp4"), workspace)
    edges_us = np.array([0, *range(130_000, 400_001, 30_000)])
    write_video(tmp_path / "uneven.mp4", np.zeros((10, 32, 48, 3), np.uint8), edges_us)
    with pytest.raises(EcsError, match="timed differently"):
        relink(workspace, video.id, tmp_path / "uneven.mp4")


def test_the_proxy_outlasts_a_move_but_not_another_file(tmp_path, workspace):
    video = add_one(clip(tmp_path / "talk.mp4"), workspace)
    proxy = clip(derived.proxy(workspace, video))
    relink(workspace, video.id, video.path.rename(tmp_path / "moved.mp4"))
    assert playback(workspace, video) == (proxy, 0)
    blurred = clip(tmp_path / "blurred.mp4", seed=1)
    assert playback(workspace, relink(workspace, video.id, blurred)) == (blurred, 0)


def test_many_copies_are_each_looked_at_a_few_times_also_after_a_move(tmp_path, workspace):
    original, statements = clip(tmp_path / "talk.mp4"), []
    for number in range(40):
        (tmp_path / "old" / f"P{number}").mkdir(parents=True)
        shutil.copy(original, tmp_path / "old" / f"P{number}")
    with workspace.write() as db:
        db.set_trace_callback(statements.append)

    before = add_videos(tmp_path / "old", workspace).videos
    after = add_videos((tmp_path / "old").rename(tmp_path / "new"), workspace).videos

    assert [(v.id, v.path.parent.name) for v in after] == [
        (v.id, v.path.parent.name) for v in before
    ]
    assert len(after) == 40
    assert sum("size, mtime_ns, digest" in statement for statement in statements) <= 2 * 40
