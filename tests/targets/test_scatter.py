from dataclasses import replace

import pytest

from benchmarks.reviewing import scatter_checks
from benchmarks.simulator import simulate
from ecs_core.labels import CONTACT, Interval, Labels, Span, State, paint, spans
from ecs_core.targets.aids import scatter
from tests.support.looks import Look, perform
from tests.support.simulated import SEQUENCES, two_partners


@pytest.mark.parametrize(("seed", "noise_deg"), [(0, 1), (1, 3), (2, 5)])
def test_labels_shifted_by_a_second_are_too_scattered(seed, noise_deg):
    talk = simulate(seed, noise_deg=noise_deg, pans=True, sequences=SEQUENCES)
    right, late, early = scatter_checks(talk.track, talk.frames, talk.truth)
    assert min(late.score, early.score) > max(right.score, scatter.LIMIT)
    assert right.late_ms == 0
    assert (late.late_ms, early.late_ms) == pytest.approx((1000, -1000), abs=120)


def test_two_partners_under_one_imported_value_are_not_scatter():
    talk = two_partners()
    plain = Labels(tuple(row._replace(value=CONTACT) for row in talk.truth.intervals))
    found = scatter.check(talk.track, talk.frames, plain)
    assert found.score < 0.02
    assert found.spread_deg < 5
    assert not found.too_scattered


def test_a_look_away_labelled_contact_is_the_worst_stretch():
    talk = two_partners()
    away = talk.frames.spans(talk.frames.states(talk.truth) == State.AWAY)
    longest = max(away, key=lambda span: span.end_ms - span.start_ms)
    worst, *_ = scatter.check(talk.track, talk.frames, paint(talk.truth, [longest], "t1")).stretches
    assert spans.total_ms(spans.subtract([worst], [longest])) <= 200
    assert worst.end_ms - worst.start_ms > 500


def test_contact_that_was_left_out_is_listed_once_it_is_reviewed():
    talk = two_partners()
    longest = max(talk.truth.intervals, key=lambda row: row.end_ms - row.start_ms).span
    unreviewed = paint(talk.truth, [longest], None)
    reviewed = replace(unreviewed, reviewed=(Span(0, talk.frames.duration_ms),))
    before, after = (
        spans.total_ms(spans.subtract([longest], spans.union(found.stretches)))
        for found in (scatter.check(talk.track, talk.frames, it) for it in (unreviewed, reviewed))
    )
    assert before == spans.total_ms([longest]) > 5 * after


def test_a_wrong_start_alone_is_no_shift_in_time():
    track, frames = perform([Look(20)])
    labels = Labels((Interval(2000, 20_000, CONTACT),), reviewed=(Span(0, 20_000),))
    found = scatter.check(track, frames, labels)
    assert (found.stretches, found.late_ms) == ((Span(0, 2000),), 0)


def test_too_little_contact_or_no_eyes_give_no_score():
    talk = two_partners()
    assert scatter.check(talk.track, talk.frames, Labels((Interval(0, 900, CONTACT),))) is None
    unseen = replace(talk.track, quality=0 * talk.track.quality)
    assert scatter.check(unseen, talk.frames, talk.truth) is None
