"""A scripted coder who sees the truth of whatever they watch, and whose edits are counted.

An edit is one gesture that changes labels: labelling one bout or one look-away, one lasso, or
applying one refit. Accepting a stretch changes no label, and is counted apart.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.simulator import Conversation
from ecs_core.labels import CONTACT, Labels, Span, State, paint, spans
from ecs_core.labels.frames import segments
from ecs_core.targets import default
from ecs_core.targets.aids import beliefs, queue, refit
from ecs_core.targets.geometry import cylinder
from ecs_core.tracks import Bools

GOAL = 0.98
STRETCHES_A_RANKING = 3
"""As in the editor, which asks for the queue again after this many."""
_EDITS_BEFORE_HELP = 3
_OVERLOOKED_FRAMES = 2
_LASSO_DEG = np.array([6.0, 9.0])
_LASSO_EVIDENCE = 4


@dataclass(frozen=True)
class Effort:
    """What it took to reach the goal."""

    edits: int
    accepts: int
    watched: float
    """The share of the video, without lead-ins."""


def from_nothing(talk: Conversation) -> Effort:
    """Watch everything and mark each bout in one edit, leaving out as many of the shortest as the
    goal allows."""
    contact = talk.frames.states(talk.truth) == State.CONTACT
    starts, ends = segments(contact)
    missed = np.sort((ends - starts)[contact[starts]]).cumsum()
    return Effort(int((missed > (1 - GOAL) * len(contact)).sum()), 0, 1.0)


class Session:
    """One coding that starts from the default method's run."""

    def __init__(self, talk: Conversation) -> None:
        self.talk, self.frames = talk, talk.frames
        self.run = default.discover(talk.track, talk.frames)
        self.looks = beliefs.study(talk.track, talk.frames)
        self.truth = self._contact(talk.truth)
        self.gaze_deg = cylinder.to_degrees(cylinder.gaze_points(talk.track))
        self.restart()

    def restart(self) -> None:
        self.labels, self.edits, self.accepts = self.run.labels, 0, 0
        self.watched = np.zeros(len(self.frames), bool)

    @property
    def wrong(self) -> Bools:
        return self._contact(self.labels) != self.truth

    def queue(self) -> list[queue.Doubt]:
        runs = {"default": self.run.labels}
        return queue.rank(self.frames, self.labels, self.talk.track, self._believe(), runs)

    def caught(self, share: float, *, learning: bool) -> float:
        """The share of the run's wrong frames in the first `share` of the queue by duration.

        With `learning`, the coder corrects what they are shown and the queue is ranked anew.
        """
        self.restart()
        wrong, budget, shown = self.wrong, round(share * len(self.frames)), list[int]()
        while len(shown) < budget:
            for start_ms, end_ms, *_ in self.queue()[: STRETCHES_A_RANKING if learning else None]:
                rows = self.frames.frames_in(start_ms, end_ms)
                shown += range(rows.start, rows.stop)
                if learning:
                    inside = self.frames.mask([Span(start_ms, end_ms)])
                    self._set(inside & self.truth, contact=True)
                    self._set(inside & ~self.truth, contact=False)
        return float(wrong[shown[:budget]].sum() / max(wrong.sum(), 1))

    def correct(self, *, with_refit: bool, with_lasso: bool) -> Effort:
        """Follow the queue until the goal is reached. The lasso is for what a refit leaves."""
        self.restart()
        helped_at = 0
        while not self._done() and (upcoming := self.queue()[:STRETCHES_A_RANKING]):
            for start_ms, end_ms, *_ in upcoming:
                self._review(Span(start_ms, end_ms))
            due = self.edits - helped_at >= _EDITS_BEFORE_HELP and not self._done()
            if due and ((with_refit and self._refit()) or (with_lasso and self._lasso())):
                helped_at = self.edits = self.edits + 1
        while not self._done():
            starts, ends = segments(self.wrong)
            self._mend(starts[np.argmax((ends - starts) * self.wrong[starts])])
        return Effort(self.edits, self.accepts, float(self.watched.mean()))

    def _review(self, stretch: Span) -> None:
        """Watch a stretch, mend each bout or look-away that is wrong in it, and accept the rest."""
        inside = self.frames.mask(spans.subtract([stretch], self.labels.reviewed))
        if self._done() or not inside.any():
            return
        self.watched |= inside
        for start, end in zip(*segments(self.truth), strict=True):
            wrong = self.wrong[start:end] if inside[start:end].any() else np.zeros(0, bool)
            if wrong.sum() > _OVERLOOKED_FRAMES and (wrong & inside[start:end]).any():
                self._mend(start)
        self.accepts += 1
        self._accept([stretch])

    def _mend(self, frame: int) -> None:
        """Watch and label the whole true bout or look-away around a frame."""
        run = np.cumsum(np.diff(self.truth, prepend=self.truth[0]))
        self.watched |= run == run[frame]
        self._set(run == run[frame], contact=self.truth[frame])
        self.edits += 1

    def _refit(self) -> bool:
        """Apply the proposal, unseen, if it changes at least two stretches and 4% of the video."""
        if self.looks is None:
            return False
        proposal = refit.propose(self.looks, self.frames, self.labels, self._believe())
        turned = self._contact(proposal.labels) != self._contact(self.labels)
        if len(self.frames.spans(turned)) < 2 or turned.mean() < 0.04:
            return False
        self.labels = proposal.labels
        return True

    def _lasso(self) -> bool:
        """Lasso a region where several looks that the coder watched all belie the other labels."""
        contact, open_ = self._contact(self.labels), ~self.frames.mask(self.labels.reviewed)
        corrected = self.watched & (contact != self._contact(self.run.labels))
        for start_ms, end_ms in self.frames.spans(corrected):
            rows = self.frames.frames_in(start_ms, end_ms)
            value, centre = contact[rows.start], self.gaze_deg[rows].mean(axis=0)
            region = np.linalg.norm((self.gaze_deg - centre) / _LASSO_DEG, axis=1) < 1
            seen, turned = region & self.watched, region & open_ & (contact != value)
            bouts = np.cumsum(np.diff(self.truth, prepend=self.truth[0]))[seen]
            if (
                len(np.unique(bouts)) >= _LASSO_EVIDENCE
                and (contact[seen] == value).mean() >= 0.9
                and turned.mean() >= 0.02
            ):
                self._set(turned, contact=value)
                return True
        return False

    def _set(self, where: Bools, *, contact: bool) -> None:
        stretches = self.frames.spans(where)
        self.labels = paint(self.labels, stretches, CONTACT if contact else None)
        self._accept(stretches)

    def _accept(self, stretches: Iterable[Span]) -> None:
        self.labels = replace(
            self.labels, reviewed=spans.union([*self.labels.reviewed, *stretches])
        )

    def _believe(self) -> beliefs.Beliefs:
        return beliefs.believe(self.looks, self.frames, self.labels, self.run)

    def _contact(self, labels: Labels) -> Bools:
        return self.frames.states(labels) == State.CONTACT

    def _done(self) -> bool:
        return bool(1 - self.wrong.mean() >= GOAL)
