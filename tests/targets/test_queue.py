from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scripted_coder import Session
from ecs_core.labels import CONTACT, FrameTable, Interval, Labels, Span, spans
from ecs_core.targets.aids import beliefs, queue
from ecs_core.targets.discovery import Discovery
from tests.support.simulated import corrected, two_partners, without

FRAMES = FrameTable.regular(29.97, 70_000)
BOUT = Labels((Interval(10_010, 20_020, CONTACT),))


@pytest.fixture(scope="module")
def talk():
    return two_partners()


def rank(frames, labels, track=None, run=None, runs=None):
    looks = beliefs.study(track, frames) if track else None
    believed = beliefs.believe(looks, frames, labels, run)
    return queue.rank(frames, labels, track, believed, runs or {})


@given(st.lists(st.tuples(st.integers(0, 71_000), st.integers(0, 71_000)), max_size=6))
def test_the_stretches_cover_the_unreviewed_time_once(reviewed):
    labels = replace(BOUT, reviewed=spans.union(reviewed))
    confidence = np.random.default_rng(0).random(len(FRAMES)) ** 0.01
    found = rank(FRAMES, labels, run=Discovery(BOUT, confidence))
    stretches = [doubt[:2] for doubt in found]
    unreviewed = spans.subtract([Span(0, FRAMES.duration_ms)], labels.reviewed)
    assert spans.union(stretches) == unreviewed
    assert spans.total_ms(stretches) == spans.total_ms(unreviewed)
    assert [doubt.score for doubt in found] == sorted((d.score for d in found), reverse=True)


def test_with_no_doubt_the_queue_is_in_time_order_and_in_portions():
    found = rank(FRAMES, Labels())
    assert found == sorted(found)
    assert max(doubt.end_ms - doubt.start_ms for doubt in found) <= queue.LONGEST_MS
    assert {doubt.reason for doubt in found} == {"Not reviewed yet"}


def test_low_confidence_comes_before_a_run_that_disagrees():
    confidence = np.where(FRAMES.mask([Span(30_030, 31_031)]), 0.6, 1)
    first, second, *_ = rank(FRAMES, BOUT, run=Discovery(BOUT, confidence), runs={"svm": Labels()})
    assert first == (30_030, 31_031, 0.4, "Low confidence in this label")
    assert (*second[:2], second.reason) == (10_010, 20_020, "The run “svm” disagrees")


def test_poor_tracking_is_a_reason(talk):
    quality = np.where(talk.frames.mask([Span(40_000, 42_000)]), 0.52, 1)
    found = rank(talk.frames, talk.truth, replace(talk.track, quality=quality))
    hard = [doubt[:2] for doubt in found if doubt.reason == "The eyes are hard to make out"]
    assert spans.total_ms(spans.intersect(hard, [Span(40_000, 42_000)])) > 1000
    assert spans.total_ms(hard) < 2500


def test_a_look_at_a_missed_target_is_shown_early_and_then_its_like(talk):
    missed = without(talk.truth, "t2")
    run = Discovery(missed, np.full(len(talk.frames), 0.99))
    true = talk.frames.values(talk.truth)

    def seen(doubts):
        return [true[talk.frames.frame_at((d.start_ms + d.end_ms) // 2)] for d in doubts]

    typical = [d for d in rank(talk.frames, missed, talk.track, run)[:6] if "typical" in d.reason]
    assert {"t1", "t2"} <= set(seen(typical))
    later = rank(talk.frames, corrected(missed, talk.truth, 30_000), talk.track, run)
    alike = [doubt for doubt in later[:10] if doubt.reason == "Your reviews suggest another label"]
    assert len(alike) >= 5
    assert set(seen(alike)) == {"t2"}


def test_the_first_fifth_holds_far_more_than_a_fifth_of_the_errors():
    assert Session(two_partners(noise_deg=3)).caught(0.2, learning=True) > 0.4
