"""The import panel's questions: what tiers mean, whose they are, and what files leave open."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.formats import Document, ReadOptions, Tier, TierMap, own
from ecs_core.formats.meaning.patterns import IGNORE, Reviewed
from ecs_core.formats.meaning.senses import senses, values_of
from ecs_core.formats.tables.predictions import AWAY
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN
from ecs_core.web.text import plain
from ecs_core.workflows.imports.memory import kept_mapping
from ecs_core.workflows.imports.plan import Choices
from ecs_core.workspace import Workspace, persons, videos

REVIEWED: dict[Reviewed, str] = {
    "auto": "The whole video, unless labels span under half",
    "all": "The whole video",
    "span": "From the first label to the last",
}
_MEANINGS = {CONTACT: "Eye contact", UNCERTAIN: "Uncertain", NOT_VISIBLE: "Eyes not visible"}
_CONFIRM = "Nothing else here is eye contact"
_LABELS = {
    "--times": "The two times",
    "--unit": "Unit of times",
    "--timecode-rate": "Time-code rate",
    "--offset-added": "Offset was added",
    "--sliced": "Rows are slices",
    "--first-frame": "First frame number",
    "--column": "Label column",
    "--recording": "Only this recording",
    "--video": "Video",
    "--offset-ms": "Offset in ms",
    "--fps": "Frames a second",
    "--without-videos": "Import without videos",
    "--crop": "Crop to the video",
    "--replace": "Replace earlier labels",
}
_ELSEWHERE = {
    "--reviewed all": "What was reviewed",
    "--not-sliced": "Rows are slices: no",
    "--contact": _MEANINGS[CONTACT],
    "--uncertain": _MEANINGS[UNCERTAIN],
    "--person": "Whose gaze",
    "--coder": "Coder",
    "--run": "Run",
    "--ignore": "leave out",
}
_MOST_VALUES = 30
_MOST_PERSONS = 12


def in_app_words(message: str) -> str:
    """A message with the names of the panel's fields in place of the command's options."""
    choose = f"Choose above what is eye contact, or tick “{_CONFIRM}”."
    message = re.sub(r"Map (them|this file's values) with --contact.*", choose, message)
    message = re.sub(r'(--person) "[^"]*"', r"\1", message).replace("pass --", "use --")
    labels = _LABELS | _ELSEWHERE
    return re.sub(r"--[a-z-]+( all)?", lambda flag: f"“{labels.get(flag[0], flag[0])}”", message)


def read_options() -> ReadOptions:
    cells = [*st.columns(4), *st.columns(4)]

    def choose(place: int, flag: str, options: Sequence[Any]) -> Any:
        words = {None: "As the file shows", True: "yes", False: "no"}
        return cells[place].selectbox(
            _LABELS[flag], [None, *options], format_func=lambda value: words.get(value, value)
        )

    return ReadOptions(
        times=choose(0, "--times", ["begin,end", "begin,duration", "end,duration"]),
        unit=choose(1, "--unit", ["s", "ms"]),
        timecode_rate=choose(2, "--timecode-rate", ["25", "29.97", "50"]),
        offset_added=choose(3, "--offset-added", [True, False]),
        sliced=choose(4, "--sliced", [True, False]),
        first_frame=cells[5].number_input(_LABELS["--first-frame"], 0, value=None),
        column=cells[6].text_input(_LABELS["--column"]) or None,
        recording=cells[7].text_input(_LABELS["--recording"]) or None,
    )


def match_choices(workspace: Workspace) -> Choices:
    video, offset, fps, ticks = st.columns(4)
    names = list(videos.display_names(workspace).values())
    return Choices(
        video=video.selectbox(
            _LABELS["--video"], names, None, placeholder="By link or name", accept_new_options=True
        ),
        offset_ms=offset.number_input(_LABELS["--offset-ms"], value=None, step=1),
        fps=fps.number_input(_LABELS["--fps"], 1.0, 240.0, value=None),
        without_videos=ticks.checkbox(_LABELS["--without-videos"]),
        crop=ticks.checkbox(_LABELS["--crop"]),
        replace=ticks.checkbox(_LABELS["--replace"], help="One edit, which can be undone."),
    )


def tier_map(workspace: Workspace, documents: Sequence[Document]) -> tuple[TierMap, list[Tier]]:
    """The mapping, with no rules while the proposal stands, and the tiers that give labels."""
    tiers = [tier for document in documents for tier in document.tiers if values_of(tier)]
    foreign = [tier for tier in tiers if not own.source_of(tier.name)]
    patterns, mapping = _patterns(foreign), TierMap()
    chosen: dict[str, str] = {}
    if patterns:
        proposed = _proposed(workspace, documents)
        for column, (meaning, label) in zip(st.columns(3), _MEANINGS.items(), strict=True):
            picked = column.multiselect(
                label,
                patterns,
                [pattern for pattern in patterns if proposed.get(pattern) == meaning],
                format_func=lambda pattern: patterns[pattern][1],
                placeholder="Choose tiers or values",
                wrap=True,
            )
            chosen |= dict.fromkeys(picked, meaning)
        used = {patterns[pattern][0] for pattern in chosen}
        unchanged = chosen == {p: m for p, m in proposed.items() if p in patterns}
        explained = (
            "Other values of these tiers are looking away; other tiers are kept as they are."
        )
        if not unchanged or (len(chosen) < len(patterns) and st.checkbox(_CONFIRM, help=explained)):
            rest = {p: AWAY if tier in used else IGNORE for p, (tier, _) in patterns.items()}
            mapping = TierMap.of(rest | chosen)
        tiers = [tier for tier in tiers if tier.name in used or own.source_of(tier.name)]
    return mapping, tiers


def _patterns(tiers: Sequence[Tier]) -> dict[str, tuple[str, str]]:
    """What the user may choose, each with its tier and how it is shown."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tier in tiers:
        counts[tier.name].update(row.value for row in tier.annotations if row[0] < row[1])
    patterns = {}
    for name, values in counts.items():
        if len(values) == 1 and _is_name(next(iter(values)), name):
            patterns[name] = name, f"{name} ({values.total()})"
        elif len(values) > _MOST_VALUES:
            patterns[f"{name}=*"] = name, f"{name}: any of its {len(values)} values"
        else:
            for value, count in values.most_common():
                patterns[f"{name}={value}"] = name, f"{name}: {value[:40] or 'empty'} ({count})"
    return patterns


def _is_name(value: str, tier: str) -> bool:
    return value.casefold() in tier.casefold()


def _proposed(workspace: Workspace, documents: Sequence[Document]) -> dict[str, str]:
    """The meanings that the kept mapping, or the files themselves, give."""
    kept, proposed = replace(kept_mapping(workspace), strict=False), {}
    for document in (one for one in documents if not own.is_export(one)):
        with suppress(EcsError):
            for tier, known in senses(document, kept, ask=False):
                for value, sense in known.items():
                    if sense.meaning in _MEANINGS:
                        proposed[tier.name] = proposed[f"{tier.name}={value}"] = sense.meaning
    return proposed


def whose(workspace: Workspace, tiers: Sequence[Tier]) -> list[str]:
    """One choice for each participant; for each tier too, where the files name none."""
    keys = list(dict.fromkeys(tier.participant for tier in tiers))
    nameless = [t.name for t in tiers if not t.participant and not own.source_of(t.name)]
    keys += list(dict.fromkeys(nameless)) if len(set(nameless)) > 1 else []
    if not keys:
        return []
    known = sorted({"person1", "person2", *(person.name for person in persons.every(workspace))})
    entries = []
    with st.expander("Whose gaze"):
        columns = st.columns(4)
        for place, key in enumerate(keys[:_MOST_PERSONS]):
            person = columns[place % 4].selectbox(
                plain(key) or "Tiers that name nobody",
                known,
                None,
                placeholder="Automatic",
                accept_new_options=True,
            )
            entries += [f"{key}={person}" if key else person] if person else []
    return entries
