from collections import Counter

import krippendorff
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ecs_core.metrics import score
from ecs_core.metrics.agreement import alpha, event_kappa, event_table, votes
from tests.support.timelines import states


def coders(n):
    frame = st.lists(st.sampled_from("##..? "), min_size=n, max_size=n)
    return st.lists(frame, min_size=1, max_size=40).map(
        lambda frames: [states(marks) for marks in zip(*frames, strict=True)]
    )


def from_table(both, first_only, second_only, neither):
    counts = [both, first_only, second_only, neither]
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


def test_kappa_worked_out_on_paper():
    # 35 of 50 frames agree; 25 and 30 are called contact, so half would agree by chance.
    first, second = from_table(20, 5, 10, 15)
    assert score(first, second).kappa == approx((0.7 - 0.5) / (1 - 0.5))


def test_alpha_worked_out_on_paper():
    # 4 of 10 frames differ, which makes 8 unlike pairs. Of the 20 votes 6 are for contact.
    found = alpha(votes([states(".#......#."), states("###..#....")]))
    assert found == approx(1 - 8 / (2 * 6 * 14 / 19))


def test_alpha_matches_the_example_in_the_krippendorff_packages_docstring():
    # Four coders with missing values, numbered from "very low". The twelfth unit has one vote.
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"]
    splits = Counter(tuple(unit.count(value) for value in "12345") for unit in units)
    assert alpha(splits) == approx(0.743, abs=5e-4)


@given(coders(3))
def test_alpha_from_splits_matches_the_krippendorff_package(three):
    three = [np.append(own, [0, 1]) for own in three]
    data = np.where(np.stack(three) > 1, np.nan, three)
    assert alpha(votes(three)) == approx(krippendorff.alpha(data, level_of_measurement="nominal"))


def test_alpha_of_very_many_frames_needs_no_row_for_each():
    few = Counter({(3, 0): 400_000, (2, 1): 70_000, (0, 3): 300_000})
    many = Counter({split: n * 100_000 for split, n in few.items()})
    assert alpha(many) == approx(alpha(few), abs=1e-5)


def test_agreement_on_one_class_or_on_nothing_is_undefined():
    assert alpha(votes([states("###")] * 3)) is None
    assert alpha(votes([states("## "), states("  .")])) is None
    assert event_kappa(event_table(states("###"), states("###"))) is None
    assert event_kappa(event_table(states("## "), states("  ."))) is None


def test_events_are_linked_when_they_share_enough_of_the_longer():
    table = event_table(
        states("#####.....#####....."),
        states("###.......#........."),
    )
    # Contact: 3 of 5 is linked and 1 of 5 is not. Away: 5 of 7 is linked and 5 of 9 is not.
    assert table.tolist() == [[1, 0, 1], [0, 1, 1], [1, 1, 0]]
    # With margins of 2, the fit puts 1 in each unlinked cell and 1/2 in each other one.
    assert event_kappa(table) == approx((2 - 1) / (6 - 1))


def test_without_unlinked_events_it_is_cohens_kappa():
    assert event_kappa(np.array([[20.0, 5, 0], [10, 15, 0], [0, 0, 0]])) == approx(0.4)


@given(coders(2))
def test_the_order_of_two_coders_does_not_matter(two):
    assert (event_table(*two) == event_table(*two[::-1]).T).all()
    assert event_table(*two).min() >= 0
