from dataclasses import replace

import pytest

from ecs_core.labels import NOT_VISIBLE, UNCERTAIN, Interval, Labels, Span, paint, spans, splice
from ecs_core.labels.edits import crop
from ecs_core.targets.aids import beliefs, refit
from tests.support.simulated import corrected, two_partners, without


@pytest.fixture(scope="module")
def talk():
    return two_partners()


def propose(talk, labels):
    looks = beliefs.study(talk.track, talk.frames)
    return refit.propose(looks, talk.frames, labels, beliefs.believe(looks, talk.frames, labels))


def accuracy(talk, labels):
    return (talk.frames.values(labels) == talk.frames.values(talk.truth)).mean()


def test_a_missed_target_is_learnt_from_the_reviewed_start(talk):
    labels = corrected(without(talk.truth, "t2"), talk.truth, 30_000)
    assert accuracy(talk, labels) < 0.88
    assert accuracy(talk, propose(talk, labels).labels.check()) > 0.95


def test_a_spot_that_is_no_contact_is_unlearnt(talk):
    truth = without(talk.truth, "t2")
    proposed = propose(talk, corrected(talk.truth, truth, 30_000)).labels
    assert accuracy(replace(talk, truth=truth), proposed) > 0.95


def test_a_coding_begun_from_nothing_is_continued(talk):
    labels = corrected(Labels(targets=talk.truth.targets), talk.truth, 30_000)
    assert accuracy(talk, propose(talk, labels).labels) > 0.9


def test_the_coders_word_for_a_target_spreads(talk):
    one_value = tuple(row._replace(value="t1") for row in talk.truth.intervals)
    labels = corrected(replace(talk.truth, intervals=one_value), talk.truth, 30_000)
    assert accuracy(talk, propose(talk, labels).labels) > 0.95


def test_with_nothing_reviewed_even_wrong_labels_stand(talk):
    labels = without(talk.truth, "t2")
    assert propose(talk, labels) == refit.Proposal(labels, ())


def test_what_a_human_decided_stays_to_the_millisecond(talk):
    labels = corrected(without(talk.truth, "t2"), talk.truth, 30_000)
    long = [row for row in talk.truth.intervals if row.value == "t2" and row.start_ms > 30_000]
    a, b, c, d = sorted(long, key=lambda row: row.start_ms - row.end_ms)[:4]
    labels = paint(paint(labels, [a.span], UNCERTAIN), [b.span], NOT_VISIBLE)
    labels = splice(labels, [c.span], [Interval(*c.span, "t1", "ask about this")])
    odd = Span(d.start_ms + 203, d.start_ms + 217)
    labels = replace(labels, reviewed=spans.union([*labels.reviewed, odd]))

    proposal = propose(talk, labels)
    kept = [*labels.reviewed, a.span, b.span, c.span]
    assert spans.intersect(proposal.changed, [d.span])
    assert not spans.intersect(proposal.changed, kept)
    assert list(crop(proposal.labels.intervals, kept)) == list(crop(labels.intervals, kept))
    assert (proposal.labels.reviewed, proposal.labels.targets) == (labels.reviewed, labels.targets)
