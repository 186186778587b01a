"""Choosing whose labels to report or export."""

from typing import NamedTuple

import streamlit as st

from ecs_core.workspace import Workspace, codings, runs


class Choice(NamedTuple):
    """Whose labels; the best there are where both are `None`."""

    run: str | None = None
    coder: str | None = None

    def __str__(self) -> str:
        if self.run:
            return f"Run: {self.run}"
        return f"Coder: {self.coder}" if self.coder else "The best for each person"


def has_labels(workspace: Workspace) -> bool:
    return bool(runs.names(workspace) or codings.coders(workspace))


def pick_labels(workspace: Workspace, key: str) -> Choice:
    choices = [
        Choice(),
        *(Choice(coder=coder) for coder in codings.coders(workspace)),
        *(Choice(run=run) for run in runs.names(workspace)),
    ]
    return st.selectbox(
        "Labels",
        choices,
        key=key,
        persist_state="session",
        help="The best are the consensus, else the most reviewed coding, else the automatic run.",
        width=260,
    )
