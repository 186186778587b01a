"""The import panel's questions: what tiers mean, who made the labels, and whose gaze they are."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.formats import Document
from ecs_core.formats.meaning.patterns import Reviewed
from ecs_core.labels import CONTACT, NOT_VISIBLE, UNCERTAIN
from ecs_core.web.text import plain
from ecs_core.workflows.imports.changes import DEFAULT_NAME
from ecs_core.workflows.imports.choices import Choices
from ecs_core.workflows.imports.offers import Offer
from ecs_core.workspace import Workspace, persons

_MEANINGS = {CONTACT: "Eye contact", UNCERTAIN: "Uncertain", NOT_VISIBLE: "Eyes not visible"}
_REVIEWED: dict[Reviewed, str] = {
    "auto": "The whole video, unless labels span under half",
    "all": "The whole video",
    "span": "From the first label to the last",
}
_USUAL_PERSONS = 12


def meanings(offered: Sequence[Offer]) -> dict[str, str]:
    """A meaning for each pattern that the user has picked."""
    if not offered:
        return {}
    st.markdown(
        "**Which of your tiers or values mean eye contact?**"
        " Their other values count as looking away, and other tiers are kept as they are."
    )
    shown = {one.pattern: one.shown for one in offered}
    chosen: dict[str, str] = {}
    for column, (meaning, label) in zip(st.columns(3), _MEANINGS.items(), strict=True):
        picked = column.multiselect(
            label,
            shown,
            [one.pattern for one in offered if one.meaning == meaning],
            format_func=shown.__getitem__,
            placeholder="Choose tiers or values",
            wrap=True,
        )
        chosen |= dict.fromkeys(picked, meaning)
    return chosen


def made_by(documents: Sequence[Document], choices: Choices) -> Choices:
    left, middle, right = st.columns(3)
    machine = all(document.predicted for document in documents)
    kind = left.selectbox(
        "Made by", ["a coder", "a model or method"], int(machine), disabled=machine
    )
    # One table for many videos is named after its model.
    several = machine and not documents[1:] and len(documents[0].recordings()) > 1
    usual = documents[0].path.stem if several else None
    hint = usual or f"As the file says, or '{DEFAULT_NAME}'"
    name = middle.text_input("Name", placeholder=hint).strip() or usual
    if kind != "a coder":
        return replace(choices, run=name or (None if machine else DEFAULT_NAME))
    reviewed = right.selectbox(
        "What was reviewed",
        list(_REVIEWED),
        format_func=_REVIEWED.__getitem__,
        help="For files that do not say. Only reviewed stretches count as a reference.",
    )
    return replace(choices, coder=name, mapping=replace(choices.mapping, reviewed=reviewed))


def persons_given(owners: Sequence[str]) -> list[str]:
    """As `TierMap.persons`, from the fields of `whose` before they are drawn."""
    given = {owner: st.session_state.get(f"import_whose_{owner}") for owner in owners}
    return [f"{owner}={person}" if owner else person for owner, person in given.items() if person]


def whose(workspace: Workspace, owners: Sequence[str], failures: Sequence[EcsError]) -> None:
    """A field for the first few, and for any other that is asked about or answered."""
    causes = " ".join(failure.cause for failure in failures)
    shown = [
        owner
        for place, owner in enumerate(owners)
        if place < _USUAL_PERSONS or repr(owner) in causes or persons_given([owner])
    ]
    known = sorted({"person1", "person2", *(person.name for person in persons.every(workspace))})
    columns = st.columns(4)
    for place, owner in enumerate(shown):
        columns[place % 4].selectbox(
            f"Whose gaze: {plain(owner)}" if owner else "Whose gaze",
            known,
            None,
            key=f"import_whose_{owner}",
            placeholder="Automatic",
            accept_new_options=True,
        )
