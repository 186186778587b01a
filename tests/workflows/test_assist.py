from dataclasses import replace

import numpy as np
import pytest

from benchmarks.reviewing import shifted
from ecs_core.errors import EcsError
from ecs_core.labels import Labels, Span, Target, apply, paint, spans
from ecs_core.targets.aids import beliefs
from ecs_core.workflows import assist
from ecs_core.workspace import bin, codings, derived, persons, runs, videos
from ecs_core.workspace.persons import Tracklet
from tests.support.simulated import add_simulated, corrected, two_partners, without
from tests.support.workspaces import add_person


@pytest.fixture(scope="module")
def talk():
    return two_partners()


@pytest.fixture
def person(workspace, talk):
    return add_simulated(workspace, talk)


@pytest.fixture
def late(workspace, person, talk):
    """A wholly reviewed coding that is a second late."""
    labels = replace(shifted(talk.truth, talk.frames, 1000), reviewed=(Span(0, 90_000),))
    return codings.start(workspace, person.id, "late", labels, origin="file")


def test_the_queue_names_a_run_that_disagrees_but_ignores_other_coders(workspace, person, talk):
    alone = assist.review_queue(workspace.root, person.id, talk.truth)
    codings.start(workspace, person.id, "other", Labels(reviewed=(Span(0, 90_000),)), origin="")
    assert assist.review_queue(workspace, person.id, talk.truth) == alone
    runs.add(workspace, person.id, "mine", paint(talk.truth, [(0, 5000)], None), None, {})
    reasons = {doubt.reason for doubt in assist.review_queue(workspace, person.id, talk.truth)}
    assert "The run “mine” disagrees" in reasons


def test_a_refit_stores_nothing_and_needs_something_reviewed(workspace, person, talk):
    missed = without(talk.truth, "t2")
    with pytest.raises(EcsError, match="nothing to learn from"):
        assist.refit(workspace, person.id, missed)
    proposal = assist.refit(workspace, person.id, corrected(missed, talk.truth, 30_000))
    assert spans.total_ms(proposal.changed) > 8000
    assert codings.every(workspace) == runs.of_person(workspace, person.id) == []


def test_without_an_analysis_there_is_a_queue_but_no_refit_or_score(workspace):
    person, labels = add_person(workspace), Labels(reviewed=(Span(0, 50_000),))
    codings.start(workspace, person.id, "coder", labels, origin="file")
    assert [d[:2] for d in assist.review_queue(workspace, person.id, labels)] == [(50_000, 60_000)]
    assert assist.scatter_check(workspace, person.id, labels) is None
    assert assist.scatter_ranking(workspace) == assist.Ranking([], 0)
    with pytest.raises(EcsError, match="Analyse the video"):
        assist.refit(workspace, person.id, labels)


def test_the_ranking_is_kept_until_the_labels_or_the_analysis_change(workspace, person, talk, late):
    right = codings.start(workspace, person.id, "right", talk.truth, origin="file")
    assert assist.scatter_ranking(workspace, budget_s=0) == assist.Ranking([], 2)
    ranking = assist.scatter_ranking(workspace)
    assert [(r.coder, r.too_scattered) for r in ranking.rows] == [("late", True), ("right", False)]
    assert assist.scatter_ranking(workspace, budget_s=0) == ranking

    codings.change(workspace, right.id, lambda was: without(was, "t2"), author="", action="delete")
    assert assist.scatter_ranking(workspace, budget_s=0) == assist.Ranking(ranking.rows[:1], 1)
    videos.set_analysis(workspace, person.video_id, "another")
    assert assist.scatter_ranking(workspace, budget_s=0).pending == 2
    bin.discard(workspace, "coding", late.id)
    assert assist.scatter_ranking(workspace, budget_s=0).pending == 1


def test_a_damaged_analysis_does_not_stop_the_ranking(workspace, talk, late):
    other = add_simulated(workspace, talk, "other.mp4")
    codings.start(workspace, other.id, "right", talk.truth, origin="file")
    video = videos.get(workspace, other.video_id)
    derived.tracklet_numbers(workspace, video, 0).write_bytes(b"PK\x03\x04 cut short")
    assert [row.coder for row in assist.scatter_ranking(workspace).rows] == ["late"]


def test_reannotating_stretches_is_one_edit_that_unreviews_them(workspace, person, talk, late):
    runs.add(workspace, person.id, "default", talk.truth, None, {})
    before = codings.labels(workspace, late.id)
    found = assist.scatter_check(workspace, person.id, before)
    assert assist.reannotate(workspace, late.id, found.stretches, author="owner") == 1

    after = codings.labels(workspace, late.id)
    assert after.reviewed == spans.subtract(before.reviewed, found.stretches)
    assert assist.scatter_check(workspace, person.id, after).score < found.score / 3
    outside = talk.frames.mask(after.reviewed)
    assert (talk.frames.values(after) == talk.frames.values(before))[outside].all()
    assert apply(after, codings.history(workspace, late.id)[-1].patch.inverse()) == before


def test_reannotating_the_video_keeps_the_coders_targets(workspace, person, talk, late):
    swap = {"t1": "t2", "t2": "t1"}
    machine = Labels(
        tuple(row._replace(value=swap[row.value]) for row in talk.truth.intervals),
        (Target("t1", "target 1"), Target("t2", "target 2")),
    )
    gap = spans.subtract([(0, 90_000)], [row.span for row in machine.intervals])[0]
    machine = replace(machine, targets=(*machine.targets, Target("t3", "spot", contact=False)))
    runs.add(workspace, person.id, "default", paint(machine, [gap], "t3"), None, {})
    assist.reannotate(workspace, late.id, author="owner")
    assert codings.labels(workspace, late.id) == talk.truth


def test_reannotating_needs_a_run_and_leaves_blind_codings(workspace, person, talk, late):
    with pytest.raises(EcsError, match="no machine labels"):
        assist.reannotate(workspace, late.id, author="owner")
    runs.add(workspace, person.id, "default", talk.truth, None, {})
    blind = codings.start(workspace, person.id, "blind", Labels(), origin="nothing", blind=True)
    with pytest.raises(EcsError, match="blind"):
        assist.reannotate(workspace, blind.id, author="owner")
    assert codings.labels(workspace, blind.id) == Labels()


def test_files_that_come_back_are_not_remembered_as_gone(workspace, person, talk):
    labels = corrected(talk.truth, talk.truth, 30_000)
    path = derived.tracklet_numbers(workspace, videos.get(workspace, person.video_id), 0)
    moved = path.rename(path.with_suffix(".moved"))
    with pytest.raises(EcsError, match="not been measured"):
        assist.refit(workspace, person.id, labels)
    moved.rename(path)
    assert assist.refit(workspace, person.id, labels).labels.reviewed == labels.reviewed


def test_the_gaze_is_studied_anew_when_another_persons_faces_change(
    workspace, person, talk, monkeypatch
):
    company, study = [], beliefs.study
    monkeypatch.setattr(beliefs, "study", lambda *given: company.append(given[2]) or study(*given))
    other, video = persons.add(workspace, person.video_id, "other"), videos.get(workspace, 1)
    for _ in range(2):
        assist.review_queue(workspace, person.id, talk.truth)
    talk.track.save(derived.tracklet_numbers(workspace, video, 1))
    whole, boxes = len(talk.frames), np.zeros((0, 5))
    both = [(Tracklet(n, 0, whole), who.id, boxes) for n, who in enumerate([person, other])]
    persons.replace_tracklets(workspace, video.id, both)
    assist.review_queue(workspace, person.id, talk.truth)
    assert [[one.name for one in others] for others in company] == [[], ["other"]]
