import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ecs_core.labels import FrameTable, Span
from ecs_core.metrics import score
from ecs_core.metrics.bouts import Stretches, bouts
from ecs_core.metrics.mistakes import mistakes
from tests.support.timelines import states


def seconds(drawing):
    return FrameTable.regular(1, 1000 * len(drawing))


def measured(drawing, *windows):
    own, frames = states(drawing), seconds(drawing)
    where = [Span(1000 * start, 1000 * end) for start, end in windows or [(0, len(drawing))]]
    visible_ms = Stretches.of(own <= 1, frames).total_ms(where)
    return bouts(Stretches.of(own == 1, frames), visible_ms, where)


def test_a_case_worked_out_on_paper():
    assert measured("x.####..#x#.") == approx((10, 6, 60, 3, 18, 2, 1, 2))


def test_no_face_is_not_looking_away():
    assert measured("##xxxxxx").share_pct == 100
    assert measured("xx??") == (0, 0, None, 0, None, None, None, None)


def test_no_bout_has_a_share_of_zero_and_no_length():
    assert measured("....") == (4, 0, 0, 0, 0, None, None, None)


def test_windows_cut_bouts_and_latency_is_their_mean():
    found = measured("...#####....", (0, 5), (5, 5), (5, 9), (9, 12))
    assert (found.bouts, found.mean_s, found.latency_s) == (2, 2.5, 1.5)


def test_frames_count_for_as_long_as_they_last():
    frames = FrameTable(np.array([0, 100_000, 400_000]))
    looking = Stretches.of(np.array([True, False]), frames)
    assert bouts(looking, frames.duration_ms, [Span(0, 400)]).share_pct == 25


def test_each_kind_of_mistake_is_named():
    reference = ".##.....#####..##.##..###."
    predicted = ".....#..##.##..#####...###"
    found = mistakes(states(reference), states(predicted), seconds(reference))
    assert [(m.start_ms // 1000, m.kind) for m in found] == [
        (1, "missed"),
        (5, "extra"),
        (10, "split"),
        (17, "merged"),
        (22, "shifted"),
        (25, "shifted"),
    ]


@given(st.lists(st.tuples(st.sampled_from("#.? "), st.sampled_from("#.x")), max_size=40))
def test_the_mistakes_hold_exactly_the_wrong_frames(frames):
    reference, predicted = (states([frame[side] for frame in frames]) for side in (0, 1))
    found = score(reference, predicted)
    wrong = round(found.frames * (1 - (found.accuracy or 0) / 100))
    assert sum(m.length_ms for m in mistakes(reference, predicted, seconds(frames))) == wrong * 1000
