"""How well coders agree, and which videos to code twice."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ecs_core.errors import EcsError
from ecs_core.metrics import Counts
from ecs_core.metrics import agreement as measures
from ecs_core.metrics.resampling import estimates
from ecs_core.metrics.scores import defined, figures
from ecs_core.progress import Progress, silent
from ecs_core.workflows.comparison.overlaps import Overlap, overlaps
from ecs_core.workflows.wording import counted, number
from ecs_core.workspace import Workspace, codings, persons, settings, team, videos
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video

DRAWS = "double_coding"
"""The setting that lists each draw of videos, for the methods paragraph."""


@dataclass(frozen=True)
class CoderPair:
    """Two coders on contact against no contact, where both reviewed. `None` is undefined."""

    first: str
    second: str
    videos: int
    compared_s: float
    unclear_pct: float | None
    """Of what both reviewed, the share left out as either found it uncertain or not visible."""
    agreement_pct: float | None
    kappa: float | None
    """Cohen's, per frame, with its 95% bootstrap interval over videos."""
    kappa_low: float | None
    kappa_high: float | None
    event_kappa: float | None
    """Per event; two are linked when they share `EVENT_OVERLAP` of the longer."""
    persons: int
    blind_persons: int
    """For how many of the persons at least one of the two coded blind."""
    anchored_persons: int
    """For how many both corrected machine labels, which inflates agreement."""
    revised_persons: int
    """For how many one of the two edited after the settling of disagreements began."""

    def caveats(self) -> Iterator[str]:
        """Why their codings may not be independent."""
        for n, what in (
            (self.anchored_persons, "both corrected automatic labels"),
            (self.revised_persons, "a coder edited after the settling of disagreements began"),
        ):
            if n:
                yield f"For {counted(n, 'person')} {what}, so their codings are not independent."


class OnVideo(NamedTuple):
    """Two coders on one video."""

    first: str
    second: str
    video_id: int
    agreement_pct: float | None
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """Every pair of coders who reviewed the same frames."""

    pairs: list[CoderPair]
    alpha: float | None
    """Krippendorff's, per frame, over all coders at once."""
    by_video: list[OnVideo]
    """The least agreement first."""

    @property
    def coders(self) -> list[str]:
        return list(dict.fromkeys(name for p in self.pairs for name in (p.first, p.second)))

    def sentences(self) -> list[str]:
        """The figures as a paper would give them."""
        alpha = f"Krippendorff's alpha over {len(self.coders)} coders was {number(self.alpha, 2)}."
        return [*map(_sentence, self.pairs), *([alpha] if len(self.coders) > 2 else [])]

    def to_json(self) -> dict[str, Any]:
        return {
            "coders": self.coders,
            "alpha": self.alpha,
            "event_overlap": measures.EVENT_OVERLAP,
            "pairs": [vars(pair) for pair in self.pairs],
        }


def independent(candidates: Iterable[Coding]) -> list[Coding]:
    """The codings that hold a coder's own reviewed work."""
    return [c for c in candidates if c.reviewed_ms and c.coder != codings.CONSENSUS]


def double_coded(workspace: Workspace) -> dict[Person, list[Coding]]:
    """The persons whom several coders have reviewed, with those codings, oldest first."""
    found = defaultdict(list)
    for coding in independent(codings.every(workspace)):
        found[coding.person_id].append(coding)
    twice = {person_id for person_id, theirs in found.items() if len(theirs) > 1}
    return {p: found[p.id] for p in persons.every(workspace) if p.id in twice} if twice else {}


def agreement(workspace: WorkspaceLike, *, progress: Progress = silent) -> Agreement:
    """Measure agreement on the frames that coders have both reviewed; the consensus is left out."""
    workspace = Workspace.of(workspace)
    shared = double_coded(workspace)
    of_pairs: defaultdict[tuple[str, str], list[Overlap]] = defaultdict(list)
    votes: measures.Votes = Counter()
    for done, (person, theirs) in enumerate(shared.items()):
        progress(done / len(shared), "Comparing coders")
        found, own_votes = overlaps(workspace, person, theirs)
        votes += own_votes
        for overlap in found:
            of_pairs[overlap.codings[0].coder, overlap.codings[1].coder].append(overlap)
    measured = [_pair(*names, of_pairs[names]) for names in sorted(of_pairs)]
    by_video = (one for _, of_videos in measured for one in of_videos)
    return Agreement(
        [pair for pair, _ in measured],
        measures.alpha(votes),
        sorted(by_video, key=lambda one: one.agreement_pct or 0),
    )


def double_code(
    workspace: WorkspaceLike, coder: str, *, share: float = 0.2, seed: int = 1
) -> list[Video]:
    """Assign a random share of the videos, rounded up, to a second coder.

    The same videos and seed give the same draw, and a larger share adds to a smaller one.
    """
    workspace, coder = Workspace.of(workspace), coder.strip()
    if not 0 < share <= 1:
        raise EcsError(f"share {share}", "it is not between 0 and 1", "Give 0.2 for a fifth.")
    if coder in ("", codings.CONSENSUS):
        raise EcsError(f"coder {coder!r}", "that is no coder's name", "Name the second coder.")
    pool = videos.every(workspace)
    if not pool:
        raise EcsError(workspace.root, "it has no videos to draw from", "Add some first.")
    random.Random(seed).shuffle(pool)
    drawn = pool[: max(math.ceil(round(share * len(pool), 6)), 1)]
    with workspace.write():
        team.assign(workspace, coder, [video.id for video in drawn])
        draw = {"coder": coder, "seed": seed, "drawn": len(drawn), "of": len(pool)}
        earlier = [other for other in settings.get(workspace, DRAWS, []) if other != draw]
        settings.put(workspace, DRAWS, [*earlier, draw])
    return sorted(drawn, key=lambda video: video.id)


def _pair(first: str, second: str, found: list[Overlap]) -> tuple[CoderPair, list[OnVideo]]:
    video_ids, groups = np.unique([o.video_id for o in found], return_inverse=True)
    counts = Counts(np.concatenate([o.counts.table for o in found])).grouped(groups, len(video_ids))
    scores, kappa = counts.scores(), estimates(counts)["kappa"]
    pair = CoderPair(
        first,
        second,
        videos=len(video_ids),
        compared_s=sum(o.compared_ms for o in found) / 1000,
        unclear_pct=scores.reference_unclear,
        agreement_pct=scores.accuracy,
        kappa=kappa.value,
        kappa_low=kappa.low,
        kappa_high=kappa.high,
        event_kappa=measures.event_kappa(np.sum([o.events for o in found], axis=0)),
        persons=len(found),
        blind_persons=sum(any(c.blind for c in o.codings) for o in found),
        anchored_persons=sum(all(c.run_id for c in o.codings) for o in found),
        revised_persons=sum(o.revised for o in found),
    )
    each = figures(counts.table)
    rows = zip(video_ids.tolist(), each["accuracy"], each["kappa"], strict=True)
    return pair, [OnVideo(first, second, id_, defined(a), defined(k)) for id_, a, k in rows]


def _sentence(pair: CoderPair) -> str:
    interval = (
        f" (95% bootstrap interval over videos {pair.kappa_low:.2f} to {pair.kappa_high:.2f})"
        if pair.kappa_low is not None and pair.kappa_high is not None
        else ""
    )
    blind = (
        f" One of them coded {pair.blind_persons} of the {counted(pair.persons, 'person')} from"
        " nothing, blind to the automatic labels and to the other coder."
        if pair.blind_persons
        else ""
    )
    return (
        f"On the {pair.compared_s / 60:.1f} person-minutes of {counted(pair.videos, 'video')} that"
        f" both {pair.first} and {pair.second} reviewed, agreement on contact was"
        f" {number(pair.agreement_pct, 1, '%')}, Cohen's kappa per frame"
        f" {number(pair.kappa, 2)}{interval} and kappa per event at"
        f" {measures.EVENT_OVERLAP:.0%} overlap {number(pair.event_kappa, 2)}.{blind}"
    ) + "".join(f" {caveat}" for caveat in pair.caveats())
