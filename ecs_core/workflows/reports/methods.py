"""A methods paragraph that says where a report's labels came from."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from typing import Any

from ecs_core.workflows.agreement import DRAWS, Agreement
from ecs_core.workflows.reports.meaning import Meaning
from ecs_core.workflows.reports.subjects import Subject, reviewed_pct
from ecs_core.workflows.sources import Source
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, runs, settings
from ecs_core.workspace.codings import CONSENSUS
from ecs_core.workspace.runs import Run

_MOST_VALUES = 3
_BOOKKEEPING = ("analysis", "adjusted", "adjusted_by", "adjusted_from", "camera_is_contact")


def methods(
    workspace: Workspace, everyone: Sequence[Subject], meaning: Meaning, agreement: Agreement
) -> str:
    """Plain text, to be pasted into a paper."""
    recordings = {subject.video.id: subject.video for subject in everyone}.values()
    minutes = sum(video.duration_ms for video in recordings) / 60_000
    synthetic = sum(video.synthetic for video in recordings)
    made = [_machine_part(workspace, subject.source) for subject in everyone]
    origins = Counter(map(_origin, (subject.source for subject in everyone), made))
    share = reviewed_pct(everyone)
    sentences = [
        f"Eye contact was measured frame by frame for {counted(len(everyone), 'person')} in"
        f" {counted(len(recordings), 'video')} ({minutes:.1f} min"
        f"{f'; {synthetic} synthetic' if synthetic else ''})"
        f" with ECS Studio {version('ecs-studio')}.",
        meaning.definition,
        *meaning.warnings,
        "Mutual gaze is each of two persons looking at the other, while both are visible."
        if len(everyone) > len(recordings)
        else "",
        *(f"For {counted(n, 'person')}, the labels {how}." for how, n in origins.most_common()),
        f"Coders reviewed {share:.1f}% of the time."
        if share
        else "No human coder reviewed the labels.",
        *_run_sentences(filter(None, made)),
        "Frames in which the eyes were not visible, the label was uncertain or nothing had been"
        " coded were left out of shares and rates. A bout is an unbroken run of frames with one"
        " label; no minimum length or gap filling was applied to the labels afterwards.",
        *(
            f"{draw['drawn']} of {counted(draw['of'], 'video')} were drawn at random"
            f" (seed {draw['seed']}) for double coding by {draw['coder']}."
            for draw in settings.get(workspace, DRAWS, [])
        ),
        *(agreement.sentences() or ["Agreement between coders was not measured."]),
    ]
    return " ".join(filter(None, sentences))


def _machine_part(workspace: Workspace, source: Source) -> Run | None:
    """The run that the labels are, began as, or are filled up with."""
    coding = source.coding
    return runs.get(workspace, coding.run_id) if coding and coding.run_id else source.run


def _origin(source: Source, run: Run | None) -> str:
    coding = source.coding
    named = f"the automatic run “{run.name}”" if run else ""
    if run and run.settings.get("adjusted"):
        named += " with targets adjusted by hand"
    if not coding:
        return f"are those of {named}, not reviewed"
    consensus = coding.coder == CONSENSUS
    who = "are the coders' consensus" if consensus else f"were coded by {coding.coder}"
    if coding.blind:
        who += " blind to other labels"
    if coding.run_id:
        return f"{who}, starting from {named}"
    return f"{who}, and anything left blank is from {named}" if run else who


def _run_sentences(made: Iterable[Run]) -> Iterator[str]:
    """The versions and settings that made the runs. Runs that were made alike share a sentence."""
    found: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for run in made:
        for key, value in run.settings.items():
            if key not in _BOOKKEEPING:
                found[run.name][key].add(_text(value))
    alike = defaultdict(list)
    for name, own in found.items():
        versions = " and ".join(sorted(own.pop("ecs_studio")))
        listed = "; ".join(_setting(key, values) for key, values in own.items())
        alike[f"version {versions} ({listed})" if listed else f"version {versions}"].append(name)
    for how, names in alike.items():
        quoted = " and ".join(f"“{name}”" for name in names)
        yield f"{quoted} {'were' if names[1:] else 'was'} stored by {how}."


def _setting(key: str, values: set[str]) -> str:
    """`shortest contact: 100 ms`"""
    name = key.removesuffix("_ms")
    given = " or ".join(sorted(values)) + (" ms" if name != key else "")
    return (
        f"{name.replace('_', ' ')}: {given if len(values) <= _MOST_VALUES else 'varies by video'}"
    )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
