import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics as sklearn

from benchmarks import plain_evaluator
from ecs_core.metrics import Counts, count, score
from ecs_core.metrics.paper import paper_contact
from ecs_core.metrics.resampling import estimates
from tests.support.timelines import states


def scored(reference, prediction, **how):
    return score(states(reference), states(prediction), np.arange(len(reference) + 1) * 40, **how)


def drawings(marks):
    piece = st.tuples(st.sampled_from(marks), st.sampled_from("#.?"), st.integers(1, 6))
    return st.lists(piece, min_size=1, max_size=12).map(
        lambda pieces: tuple(states("".join(p[side] * p[2] for p in pieces)) for side in (0, 1))
    )


def test_a_case_worked_out_on_paper():
    found = scored(
        "..######....####....",
        "...#####..#.#.......",
    )
    assert found.accuracy == approx(75)
    assert found.balanced_accuracy == approx((60 + 90) / 2)
    assert found.kappa == approx((0.75 - 0.5) / 0.5)
    assert (found.precision, found.recall) == approx((600 / 7, 60))
    assert found.edit == approx(100 * (1 - 2 / 7))
    # The seven predicted segments overlap their best match by 2/3, 5/6, 1/2, 0, 1/4, 1/4, 4/7;
    # the fifth's match is taken by the third.
    assert (found.f1_25, found.f1_50) == approx((200 * 5 / 12, 200 * 4 / 12))
    assert found.boundary_ms == approx((40 + 0) / 2)


def test_unclear_reference_frames_are_removed_and_their_neighbours_join():
    found = scored("###??##x..", "###..##...")
    assert (found.accuracy, found.edit, found.f1_50) == (100, 100, 100)
    assert (found.frames, found.reference_unclear) == (7, approx(30))


def test_unreviewed_frames_are_neither_scored_nor_called_unclear():
    found = scored("##..    ", "##..####")
    assert (found.accuracy, found.frames, found.reference_unclear) == (100, 4, 0)


def test_unclear_predictions_are_no_contact():
    found = scored("####..", "##?x.x")
    assert (found.accuracy, found.prediction_unclear) == approx((400 / 6, 50))


def test_the_papers_convention_keeps_unclear_frames_and_cuts_the_last_segment_short():
    assert scored("##??", "####", convention="paper").accuracy == 50
    assert scored("###.", "###.").f1_50 == 100
    assert scored("###.", "###.", convention="paper").f1_50 == 50


def test_the_papers_frames_include_the_end_and_use_floating_point():
    assert np.flatnonzero(paper_contact([(40, 120)], 10)).tolist() == [1, 2, 3]
    assert np.flatnonzero(paper_contact([(280, 400)], 20)).tolist() == [8, 9, 10]  # 0.28 * 25 > 7


def test_counts_are_pooled_but_the_edit_score_is_averaged():
    pairs = [("#.", "#."), ("####....", "########")]
    found = count([(states(a), states(b)) for a, b in pairs]).scores()
    assert (found.accuracy, found.edit, found.f1_50) == approx((60, 75, 200 * 3 / 7))


@pytest.mark.parametrize("reference", ["", "??", "  "])
def test_with_nothing_to_score_every_figure_is_undefined(reference):
    found = scored(reference, "#" * len(reference)).to_json()
    assert found["frames"] == 0
    assert {found[name] for name in ("accuracy", "kappa", "edit", "f1@10")} == {None}
    json.dumps(found, allow_nan=False)


def test_one_class_leaves_kappa_and_balanced_accuracy_undefined():
    found = scored("####", "####")
    assert (found.accuracy, found.kappa, found.balanced_accuracy) == (100, None, None)
    assert found.boundary_ms is None


def test_sequences_of_unequal_length_are_refused():
    with pytest.raises(ValueError, match="differ in length"):
        score(states("##"), states("#"))


@given(st.lists(drawings("#."), min_size=1, max_size=4), st.sampled_from(["default", "paper"]))
def test_it_matches_the_plain_evaluator(pairs, convention):
    plain = [((a == 1).tolist(), (b == 1).tolist()) for a, b in pairs]
    expected = plain_evaluator.evaluate(plain, short_end=convention == "paper")
    found = count(pairs, convention).scores().to_json()
    assert {name: found[name] for name in expected} == approx(expected)


@given(drawings("#.?x "))
def test_removing_frames_is_the_same_as_never_having_had_them(pair):
    kept = pair[0] <= 1
    whole, cut = score(*pair), score(pair[0][kept], pair[1][kept])
    assert vars(whole) | {"reference_unclear": 0} == vars(cut) | {"reference_unclear": 0}


@given(st.lists(drawings("#.?x "), min_size=1, max_size=4))
def test_one_pass_gives_the_rows_of_separate_ones(pairs):
    separate = sum((count([pair]) for pair in pairs), Counts.empty())
    assert count(pairs).table == approx(separate.table)


@given(drawings("#."))
def test_the_scores_per_frame_match_scikit_learn(pair):
    truth, guess = (np.append(side == 1, [True, False]) for side in pair)
    found = score(truth, guess)
    assert found.kappa == approx(sklearn.cohen_kappa_score(truth, guess))
    assert found.balanced_accuracy == approx(100 * sklearn.balanced_accuracy_score(truth, guess))
    assert found.precision == approx(100 * sklearn.precision_score(truth, guess))


def videos_with(wrong_of_100):
    reference = states("#." * 50)
    return count([(reference, reference ^ (np.arange(100) < n)) for n in wrong_of_100])


def test_the_interval_is_close_to_the_normal_one_and_repeatable():
    wrong = np.random.default_rng(1).integers(0, 40, 200)
    value, low, high = estimates(videos_with(wrong))["accuracy"]
    margin = 1.96 * wrong.std() / np.sqrt(200)
    assert (value - low, high - value) == approx((margin, margin), rel=0.1)
    assert estimates(videos_with(wrong))["accuracy"] == (value, low, high)


def test_a_paired_difference_cancels_what_the_videos_share():
    wrong = np.array([0, 10, 20, 40, 60])
    assert estimates(videos_with(wrong), videos_with(wrong + 2))["accuracy"] == approx((2, 2, 2))


def test_two_videos_give_no_interval():
    assert estimates(videos_with([0, 10]))["accuracy"] == (95, None, None)


def test_a_sequence_past_the_last_frame_counts_for_nothing():
    whole, edges_ms = states("##.."), np.arange(5) * 40
    past = (whole[9:12], whole[9:12], edges_ms[9:13])
    assert count([(whole, whole, edges_ms), past]).scores() == score(whole, whole, edges_ms)


def test_a_split_or_a_merge_is_no_boundary_error():
    whole, split = "..##########....", "..##.########..."
    assert scored(whole, split).boundary_ms == 40
    assert scored(split, whole).boundary_ms == 40
    assert scored(whole, ".....########...").boundary_ms == (120 + 40) / 2
