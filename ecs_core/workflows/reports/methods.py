"""A methods paragraph that says where a report's labels came from."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from ecs_core.workflows.agreement import DRAWS, Agreement
from ecs_core.workflows.reports.tables import Table
from ecs_core.workflows.sources import Source
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, runs, settings, videos
from ecs_core.workspace.codings import CONSENSUS
from ecs_core.workspace.runs import Run

_MOST_VALUES = 3


def reviewed_pct(persons: Table) -> float:
    """Of all persons' time."""
    total_s = sum(row["duration_s"] for row in persons.rows)
    return sum(row["reviewed_pct"] * row["duration_s"] for row in persons.rows) / (total_s or 1)


def provenance(chosen: Iterable[Source], total_ms: float) -> str:
    """In one line, whose labels these are and how much of them a human has checked."""
    listed = list(chosen)
    share = min(100 * sum(source.reviewed_ms for source in listed) / max(total_ms, 1), 100)
    origins = Counter(f"{source.kind} {source.name}" for source in listed)
    parts = ", ".join(f"{name} for {counted(n, 'person')}" for name, n in origins.most_common())
    return f"Labels from {parts}. {share:.1f}% of the time is reviewed."


def _run_sentences(workspace: Workspace, chosen: Iterable[Source]) -> Iterator[str]:
    """For each run that the labels are or began as, the versions and settings that made it."""
    found: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for source in chosen:
        if run := _machine_part(workspace, source):
            for key, value in run.settings.items():
                found[run.name][key].add(_text(value))
    for name, own in found.items():
        versions = " and ".join(sorted(own.pop("ecs_studio")))
        listed = "; ".join(
            f"{key.replace('_', ' ')}: "
            + (" or ".join(sorted(values)) if len(values) <= _MOST_VALUES else "varies by video")
            for key, values in own.items()
            if key != "analysis"
        )
        yield f"The run “{name}” was stored by version {versions}{f' ({listed})' * bool(listed)}."


def methods(
    workspace: Workspace, chosen: Sequence[Source], persons: Table, agreement: Agreement
) -> str:
    """Plain text, to be pasted into a paper. `persons` has a row for each of `chosen`."""
    minutes = {row["video"]: row["duration_s"] / 60 for row in persons.rows}
    names = videos.display_names(workspace)
    synthetic = sum(v.synthetic and names[v.id] in minutes for v in videos.every(workspace))
    used = [
        replace(source, run=None) if row["reviewed_pct"] == 100 else source
        for source, row in zip(chosen, persons.rows, strict=True)
    ]
    origins = Counter(_origin(workspace, source) for source in used)
    share = reviewed_pct(persons)
    sentences = [
        f"Eye contact was measured frame by frame for {counted(len(persons.rows), 'person')} in"
        f" {counted(len(minutes), 'video')} ({sum(minutes.values()):.1f} min"
        f"{f'; {synthetic} synthetic' if synthetic else ''})"
        f" with ECS Studio {version('ecs-studio')}.",
        *(f"For {counted(n, 'person')}, the labels {how}." for how, n in origins.most_common()),
        f"Coders reviewed {share:.1f}% of the time."
        if share
        else "No human coder reviewed the labels.",
        *_run_sentences(workspace, used),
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
    return " ".join(sentences)


def _machine_part(workspace: Workspace, source: Source) -> Run | None:
    if source.coding and source.coding.run_id:
        return runs.get(workspace, source.coding.run_id)
    return source.run


def _origin(workspace: Workspace, source: Source) -> str:
    run, coding = _machine_part(workspace, source), source.coding
    if not coding:
        return f"are those of the automatic run “{source.name}”, not reviewed"
    who = (
        "are the coders' consensus"
        if coding.coder == CONSENSUS
        else f"were coded by {coding.coder}"
    )
    if coding.blind:
        who += " blind to other labels"
    if run and coding.run_id:
        return f"{who}, starting from the automatic run “{run.name}”"
    return f"{who}, with the automatic run “{run.name}” for anything left blank" if run else who


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
