from dataclasses import replace

import pytest

from ecs_core.errors import EcsError
from ecs_core.formats import TierMap
from ecs_core.labels import Interval, Labels, Target, paint
from ecs_core.workflows.export import export
from ecs_core.workflows.importing import import_annotations
from ecs_core.workspace import codings, imports, persons, runs, videos
from tests.support.elan import add_video, eaf_text

PAPER = "host\t\t1.0\t9.0\t\n"
LOOKS = "look\t\t1.0\t5.0\tg\nlook\t\t5.0\t9.0\tx\nspeech\t\t0.5\t2.0\thello\n"


@pytest.fixture
def file(tmp_path):
    def file(name, text=PAPER):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return file


def stored(workspace):
    return {
        (videos.display_names(workspace)[persons.get(workspace, c.person_id).video_id], c.coder): [
            row[:2] for row in codings.labels(workspace, c.id).intervals
        ]
        for c in codings.every(workspace)
    }


def refusal(result):
    assert not result.entries
    (failure,) = result.failures
    return str(failure)


def test_the_authors_folder_imports_with_no_questions_and_only_once(workspace, test_data):
    for outcomes in ({"new", "unchanged"}, {"unchanged"}):
        result = import_annotations(test_data / "voxceleb_ecs", workspace)
        assert not result.failures
        assert {entry.outcome for entry in result.entries} == outcomes
        assert len(videos.every(workspace)) == len(codings.every(workspace)) == 52


def test_files_match_by_link_name_and_folder(workspace, file):
    for name in ("P01/cam1.mp4", "P02/cam1.mp4", "P03/cam1.mp4", "my talk.v2.mov"):
        add_video(workspace, name)
    link = [("file://SERVER/share/P02/cam1.mp4", 0)]
    file("anything.eaf", eaf_text({"host": [(2000, 9000, "")]}, link))
    file("P01/cam1.txt"), file("P03_cam1.txt"), file("MY TALK.v2.csv"), file("readme.txt", "Hello")
    result = import_annotations(file("P01/cam1.txt").parents[1], workspace, coder="a")
    assert not result.failures
    assert "Skipped" in result.notes[0]
    assert stored(workspace) == {
        ("P01/cam1.mp4", "a"): [(1000, 9000)],
        ("P02/cam1.mp4", "a"): [(2000, 9000)],
        ("P03/cam1.mp4", "a"): [(1000, 9000)],
        ("my talk.v2.mov", "a"): [(1000, 9000)],
    }


def test_a_relative_link_decides_where_the_study_folder_was_moved(workspace, file):
    add_video(workspace, "a/cam.mp4"), add_video(workspace, "b/cam.mp4")
    text = eaf_text({"host": [(0, 9000, "")]}, [("file:///D:/old/cam.mp4", 0)])
    text = text.replace("MIME", 'RELATIVE_MEDIA_URL="file:/../videos/b/cam.mp4" MIME')
    import_annotations(file("x.eaf", text), workspace)
    assert list(stored(workspace)) == [("b/cam.mp4", "imported")]


def test_an_ambiguous_match_is_refused_until_the_video_is_named(workspace, file):
    add_video(workspace, "P01/cam1.mp4"), add_video(workspace, "P02/cam1.mp4")
    assert "ambiguous" in refusal(import_annotations(file("cam1.txt"), workspace))
    import_annotations(file("cam1.txt"), workspace, video="P02/cam1.mp4")
    assert list(stored(workspace)) == [("P02/cam1.mp4", "imported")]


def test_a_file_for_another_video_is_refused_unless_videos_are_waived(workspace, file):
    add_video(workspace, "P01/cam1.mp4")
    linked = file("cam1.eaf", eaf_text({"host": [(0, 9000, "")]}, [("file:///P02/cam1.mp4", 0)]))
    linked.write_text(linked.read_text().replace("MIME", 'RELATIVE_MEDIA_URL="./cam1.mp4" MIME'))
    ours = file("ours.txt", "person1 video [run a]\t\t0.0\t4.5\tcam1.mp4")
    assert "a video of 4.5 s" in refusal(import_annotations(ours, workspace))
    for path in (file("other.txt"), file("P02/cam1.txt"), linked):
        assert "--without-videos" in refusal(import_annotations(path, workspace))
    import_annotations(file("other.txt"), workspace, without_videos=True)
    assert [video.name for video in videos.without_file(workspace)] == ["other"]


def test_a_bad_file_named_after_a_video_fails_and_the_rest_goes_on(workspace, file):
    add_video(workspace, "a.mp4"), add_video(workspace, "b.mp4")
    file("a.txt", "to do")
    result = import_annotations(file("b.txt").parent, workspace)
    assert "a.txt" in str(*result.failures)
    assert list(stored(workspace)) == [("b.mp4", "imported")]


def test_recordings_without_a_file_stay_apart_and_grow(workspace, file):
    import_annotations([file("P01/cam.txt"), file("P02/cam.txt")], workspace, coder="a")
    import_annotations(file("b/P01/cam.txt", "host\t\t1.0\t12.345\t"), workspace, coder="b")
    assert [(video.name, video.duration_ms) for video in videos.every(workspace)] == [
        ("P01/cam", 12_345),
        ("P02/cam", 9000),
    ]


def test_the_linked_videos_time_origin_is_added(workspace, file):
    video = add_video(workspace, "B/2.avi")
    media = [("file:///x/A/2.avi", 500), ("file:///x/B/2.avi", 1500)]
    tiers = {"host": [(0, 8000, "")], "speech": [(0, 100, "hi")]}
    import_annotations(file("pair.eaf", eaf_text(tiers, media)), workspace)
    assert list(stored(workspace).values()) == [[(1500, 9500)]]
    assert codings.labels(workspace, codings.every(workspace)[0].id).reviewed == ((1500, 10_000),)
    assert imports.tier_names(workspace) == ["host", "speech"]
    assert imports.tiers_named(workspace, "speech")[video.id][0].annotations[0][:2] == (1500, 1600)


def test_times_beyond_the_video_are_named_with_their_line(workspace, file):
    add_video(workspace, "a.mp4")
    path = file("a.txt", PAPER + "host\t\t9.5\t14.0\t\n")
    assert "line 2" in refusal(import_annotations(path, workspace))
    import_annotations(path, workspace, crop=True)
    assert list(stored(workspace).values()) == [[(1000, 9000), (9500, 10_000)]]


def test_a_changed_file_is_one_edit_but_never_undoes_corrections(workspace, file):
    add_video(workspace, "a.mp4")
    import_annotations(file("a.txt"), workspace)
    (entry,) = import_annotations(file("a.txt", "host\t\t2.0\t9.0\t"), workspace).entries
    (coding,) = codings.every(workspace)
    assert (entry.outcome, coding.revision) == ("updated", 1)

    codings.change(
        workspace, coding.id, lambda x: paint(x, [(0, 500)], "t1"), author="x", action=""
    )
    corrected = stored(workspace)
    assert (
        import_annotations(file("a.txt", "host\t\t2.0\t9.0\t"), workspace).entries[0].outcome
        == "unchanged"
    )
    assert "corrected here" in refusal(import_annotations(file("a.txt"), workspace))
    assert stored(workspace) == corrected

    import_annotations(file("a.txt"), workspace, replace=True)
    assert list(stored(workspace).values()) == [[(1000, 9000)]]
    assert codings.history(workspace, coding.id)[-1].patch.removed.intervals[0][:2] == (0, 500)


def test_a_second_coders_file_does_not_take_the_firsts_place(workspace, file):
    add_video(workspace, "a.mp4")
    first, second = file("one/a.txt"), file("two/a.txt", "host\t\t2.0\t9.0\t")
    assert len(import_annotations([first, second], workspace).failures) == 1
    assert "--coder" in refusal(import_annotations(second, workspace))
    assert list(stored(workspace).values()) == [[(1000, 9000)]]


def test_the_mapping_is_kept_but_does_not_guess_at_new_values(workspace, file):
    assert "--contact" in refusal(import_annotations(file("a.txt", LOOKS), workspace))
    assert not videos.every(workspace)
    import_annotations(file("a.txt", LOOKS), workspace, mapping=TierMap(contact="look=g"))
    import_annotations(file("b.txt", LOOKS), workspace)
    assert stored(workspace)["b", "imported"] == [(1000, 5000)]
    assert "'gg'" in refusal(import_annotations(file("c.txt", LOOKS.replace("x", "gg")), workspace))
    assert not import_annotations(file("paper.txt"), workspace).failures


def test_tiers_go_to_the_right_person_or_the_user_is_asked(workspace, file):
    video = add_video(workspace, "a.mp4", people=2)
    assert "--person" in refusal(import_annotations(file("a.txt"), workspace))
    pair = file("a.csv", "host,A,1.0,9.0,\nhost,B,2.0,9.0,\n")
    assert "'A'" in refusal(import_annotations(pair, workspace))
    import_annotations(pair, workspace, mapping=TierMap(persons=["A=person2", "B=person1"]))
    starts = [
        codings.labels(workspace, codings.of_person(workspace, person.id)[0].id).intervals[0][0]
        for person in persons.of_video(workspace, video.id)
    ]
    assert starts == [2000, 1000]


def test_predictions_become_a_run_on_the_videos_own_frames(workspace, file):
    add_video(workspace, "a.mp4", fps=10)
    path = file("a.csv", "frame,probability\n0,0.2\n1,1.0\n2,0.6\n")
    for _ in range(2):
        import_annotations(path, workspace, coder="a person")
    (run,) = runs.named(workspace, "imported")
    assert not codings.every(workspace)
    assert run.id == 1
    assert runs.labels(workspace, run.id).intervals == (
        Interval(100, 300, "contact"),
        Interval(300, 10_000, "not_visible"),
    )
    assert runs.confidence(workspace, run.id)[:3] == pytest.approx([0.8, 1, 0.6], abs=0.01)


def test_an_exported_run_comes_back_as_a_run_beside_one_made_here(workspace, tmp_path):
    video = add_video(workspace, "a.mp4", people=1)
    (person,) = persons.of_video(workspace, video.id)
    labels = Labels((Interval(0, 500, "t1"),), (Target("t1", "host"),))
    runs.add(workspace, person.id, "default", labels, None, {})
    export(workspace, tmp_path / "out", "txt")
    assert import_annotations(tmp_path / "out", workspace).entries[0].outcome == "unchanged"
    runs.add(workspace, person.id, "default", replace(labels, intervals=()), None, {})
    import_annotations(tmp_path / "out", workspace, coder="a", mapping=TierMap(reviewed="all"))
    assert runs.names(workspace) == ["default", "default (imported)"]
    assert not codings.every(workspace)


def test_a_coder_and_a_run_cannot_both_be_named(workspace, file):
    with pytest.raises(EcsError, match="--coder or --run"):
        import_annotations(file("a.txt"), workspace, coder="a", run="b")


def test_who_is_who_is_kept_for_the_file_and_its_video_only(workspace, file):
    video = add_video(workspace, "a.mp4", people=2)
    add_video(workspace, "b.mp4", people=2)
    pair = "host,A,1.0,9.0,\nhost,B,2.0,9.0,\n"
    told = TierMap(persons=["A=person2", "B=person1"])
    import_annotations(file("a.csv", pair), workspace, mapping=told)
    import_annotations(file("a.txt"), workspace, coder="x", mapping=TierMap(persons="person2"))
    persons.update(workspace, replace(persons.of_video(workspace, video.id)[1], name="child"))

    def whose(path, coder):
        entries = import_annotations(path, workspace, coder=coder).entries
        return [(entry.person, entry.outcome) for entry in entries]

    assert whose(file("a.txt"), "x") == [("child", "unchanged")]
    assert whose(file("two/a.csv", pair), "y") == [("child", "new"), ("person1", "new")]
    assert not whose(file("two/a.txt"), "z")
    assert not whose(file("b.csv", pair), "y")


def test_a_numbered_folder_counts_one_level_up_too(workspace, file):
    add_video(workspace, "P01/video/cam.mp4")
    assert "no video" in refusal(import_annotations(file("P02/video/cam.txt"), workspace))
    add_video(workspace, "P02/video/cam.mp4")
    import_annotations(file("P02/elan/cam.txt"), workspace)
    assert list(stored(workspace)) == [("P02/video/cam.mp4", "imported")]


def test_a_namesakes_file_does_not_get_the_video_whose_own_is_there(workspace, file):
    add_video(workspace, "right/cam.mp4")
    paths = [file("left/cam.txt", "host\t\t2.0\t9.0\t"), file("right/cam.txt")]
    assert "left" in import_annotations(paths, workspace).failures[0].subject
    assert list(stored(workspace).values()) == [[(1000, 9000)]]
    ours = file("left_cam.txt", "person1 video [run a]\t\t0.0\t10.0\tleft/cam.mp4")
    assert "no video" in refusal(import_annotations(ours, workspace))


def test_ignoring_all_of_one_file_does_not_drop_the_next_ones_tiers(workspace, file):
    import_annotations(file("a.txt"), workspace, mapping=TierMap(ignore="*"))
    import_annotations(file("b.txt", PAPER + "camera\t\t9.0\t9.5\t\n"), workspace)
    assert stored(workspace) == {("b", "imported"): [(1000, 9000), (9000, 9500)]}


def test_the_users_gaze_tiers_beside_exported_ones_are_named(workspace, file):
    add_video(workspace, "a.mp4")
    mixed = file("a.txt", PAPER + "person1 contact [run a]\t\t0.0\t4.5\tcontact\n")
    assert "'host' were not read" in import_annotations(mixed, workspace).notes[0]


def test_an_offset_moves_a_predictions_confidence_and_leaves_the_start_unseen(workspace, file):
    add_video(workspace, "a.mp4", fps=10)
    import_annotations(file("a.csv", "frame,score\n0,0.6\n1,0.9\n"), workspace, offset_ms=500)
    (run,) = runs.named(workspace, "imported")
    assert runs.labels(workspace, run.id).intervals[0] == Interval(0, 500, "not_visible")
    assert runs.confidence(workspace, run.id)[5:7] == pytest.approx([0.6, 0.9], abs=0.01)


def test_a_huge_offset_is_refused(workspace, file):
    path = file("a.eaf", eaf_text({"host": [(0, 9000, "")]}, [("file:///a.mp4", 10**14)]))
    assert "48 hours" in refusal(import_annotations(path, workspace))


def test_a_mistyped_workspace_is_pointed_out_or_not_made(tmp_path, file):
    assert import_annotations(tmp_path / "missing.txt", tmp_path / "typo").failures
    assert not (tmp_path / "typo").exists()
    assert "has no videos" in import_annotations(file("a.txt"), tmp_path / "typo").notes[0]


def test_a_contact_pattern_must_fit_something_in_one_of_the_files(workspace, file):
    files = [file("a.txt", LOOKS), file("b.txt", LOOKS.replace("\tg", "\tx"))]
    for patterns in ("look=gg", ["look=g", "look=xx"], ["look=g", "speach"]):
        result = import_annotations(files, workspace, mapping=TierMap(contact=patterns))
        assert "fits no tier or value" in refusal(result)
    result = import_annotations(
        files, workspace, mapping=TierMap("look=g", "look=x", uncertain="look=?")
    )
    assert stored(workspace) == {("a", "imported"): [(1000, 5000)], ("b", "imported"): []}
    assert '--uncertain "look=?" fits no tier or value.' in result.notes


def test_a_file_without_contact_imports_once_its_values_are_named(workspace, file):
    path = file("a.txt", LOOKS.replace("\tg", "\tx"))
    for away in ((), "look", "look=*"):
        assert "'look=x'" in refusal(
            import_annotations(path, workspace, mapping=TierMap("look=g", away))
        )
    import_annotations(path, workspace, mapping=TierMap("look=g", away="look=x"))
    assert stored(workspace) == {("a", "imported"): []}


def test_a_kept_mapping_does_not_overrule_a_contact_column(workspace, file):
    import_annotations(file("a.txt", LOOKS), workspace, mapping=TierMap(contact="look=g"))
    text = "tier,value,start_ms,end_ms,contact\nlook,g,0,500,0\nlook,x,500,900,1\n"
    import_annotations(file("b.csv", text), workspace)
    assert stored(workspace)["b", "imported"] == [(500, 900)]


def test_a_person_made_for_a_file_that_names_nobody_is_marked(workspace, file):
    add_video(workspace, "a.mp4"), add_video(workspace, "b.mp4")
    import_annotations(file("a.txt"), workspace)
    import_annotations(file("b.txt"), workspace, mapping=TierMap(persons="person1"))
    assert [imports.is_unnamed(workspace, p.id) for p in persons.every(workspace)] == [True, False]


def test_a_files_name_may_add_its_model_or_coder_but_not_a_number(workspace, file):
    add_video(workspace, "talk.mp4"), add_video(workspace, "talk_b.mp4")
    table = "frame,label\n0,1\n1,0\n"
    paths = [file("talk_mynet.csv", table), file("mynet-talk_b.csv", table)]
    entries = import_annotations(paths, workspace).entries
    assert [(e.video, e.name) for e in entries] == [("talk.mp4", "mynet"), ("talk_b.mp4", "mynet")]
    assert "--run 2" in refusal(import_annotations(file("talk_2.csv", table), workspace))
    assert "--coder km" in refusal(import_annotations(file("talk_KM.txt"), workspace))
    import_annotations(file("talk_KM.txt"), workspace, coder="KM")
    assert list(stored(workspace)) == [("talk.mp4", "KM")]


def test_what_may_be_another_recording_is_not_taken_for_a_model(workspace, file):
    for name in ("anna.mp4", "ben.mp4", "ben_post.mp4"):
        add_video(workspace, name)
    table = "frame,label\n0,1\n1,0\n"
    for name in ("anna_post.csv", "anna_b.csv", "anna_ben.csv"):
        assert "no video" in refusal(import_annotations(file(name, table), workspace))
    retake = file("anna_retake.csv", table)
    assert "no video" in refusal(import_annotations(retake, workspace, run="mynet"))
    alike = [file("anna_pred.csv", table), file("ben_pred.csv", table)]
    entries = import_annotations(alike, workspace, run="mynet").entries
    assert [(e.video, e.name) for e in entries] == [("anna.mp4", "mynet"), ("ben.mp4", "mynet")]


def test_a_tier_that_was_mapped_before_is_named_beside_exported_ones(workspace, file):
    add_video(workspace, "a.mp4")
    theirs = LOOKS.replace("look", "Blick")
    import_annotations(file("a.txt", theirs), workspace, mapping=TierMap(contact="Blick=g"))
    mixed = file("a.txt", theirs + "person1 contact [run a]\t\t0.0\t4.5\tcontact\n")
    assert "tiers, 'Blick' were not read" in import_annotations(mixed, workspace).notes[0]
