"""How a model does while it trains, always with what it had seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ecs_core import metrics
from ecs_core.labels import State
from ecs_core.models.learning.examples import NO_LOSS, Example
from ecs_core.tracks import Ints

Seen = Literal["no", "video", "labels"]
"""What training had of a video: nothing, its frames with machine labels, or a coder's labels."""
FIGURES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced",
    "kappa": "Kappa",
    "edit": "Edit",
    "f1@10": "F1@10",
    "f1@25": "F1@25",
    "f1@50": "F1@50",
}
_MOST_NAMES = 20
_SEEN = {
    "no": "that training did not see",
    "video": "that training saw with these very labels, so expect less on new ones",
    "labels": "whose reviewed labels training saw, so expect less on new ones",
}


@dataclass(frozen=True)
class Score:
    """Contact against looking away, in percent."""

    who: str
    """`round 2`, `model`, `teacher` or `always contact`."""
    against: Literal["reviewed labels", "teacher"]
    seen: Seen
    videos: int
    values: dict[str, float | None]


def judged(examples: Sequence[Example]) -> list[Example]:
    """The held-out examples; where there are none, the ones trained on."""
    return [example for example in examples if example.held_out] or list(examples)


def counted(examples: Sequence[Example]) -> list[Example]:
    """With a class only on the frames that a score counts: the reviewed ones, if there are any."""
    if not any(example.coded for example in examples):
        return list(examples)
    return [replace(e, classes=np.where(e.reviewed, e.classes, NO_LOSS)) for e in examples]


def score(who: str, examples: Sequence[Example], classes: Sequence[Ints]) -> Score:
    """Score predicted classes against the reviewed frames, or failing those the teacher's."""
    human = any(example.coded for example in examples)
    pairs, videos = [], set()
    for example, predicted in zip(counted(examples), classes, strict=True):
        if (known := example.classes >= 0).any():
            states = np.where(known, example.classes > 0, State.UNCERTAIN).astype(np.int8)
            pairs.append((states, predicted > 0))
            videos.add(example.video)
    values = metrics.count(pairs).scores().to_json()
    seen: Seen = "no" if examples[0].held_out else "labels" if human else "video"
    against: Literal["reviewed labels", "teacher"] = "reviewed labels" if human else "teacher"
    return Score(who, against, seen, len(videos), {name: values[name] for name in FIGURES})


def baselines(examples: Sequence[Example]) -> list[Score]:
    """What a model has to beat. The teacher is left out where it is the reference."""
    always = score("always contact", examples, [np.ones_like(e.classes) for e in examples])
    if always.against == "teacher":
        return [always]
    return [always, score("teacher", examples, [example.teacher for example in examples])]


def table(scores: Sequence[Score]) -> tuple[list[str], list[list[str | float | None]]]:
    """A header and a row for each score. The last is the model's."""
    names = [score.who for score in scores]
    if names[-1] != "model":
        names[-1] += " (the model)"
    rows = [[name, *map(s.values.get, FIGURES)] for name, s in zip(names, scores, strict=True)]
    return ["", *FIGURES.values()], rows


def caveat(scores: Sequence[Score], held_out: Sequence[str] = ()) -> str:
    """What the scores were measured on, and whether the model beats what it should."""
    *others, last = scores
    reference = "reviewed labels" if last.against != "teacher" else "the teacher's machine labels"
    videos = "1 video" if last.videos == 1 else f"{last.videos} videos"
    text = f"Against {reference}, on {videos} {_SEEN[last.seen]}."
    if held_out:
        more = ", ..." if held_out[_MOST_NAMES:] else "."
        text += f" Held out: {', '.join(held_out[:_MOST_NAMES])}{more}"
    if last.seen != "no":
        text += " With five videos or more, a fifth is held out."
    if (own := last.values.get("balanced_accuracy")) is None:
        return f"{text} The labels there never change, so these scores say little: test on others."
    for other in others:
        theirs = other.values.get("balanced_accuracy") or 0
        if not other.who.startswith("round") and own <= theirs:
            text += f" It does not beat {'its ' * (other.who == 'teacher')}{other.who}."
    return text
