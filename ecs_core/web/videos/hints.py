"""Lines above the list: who is looking, what to do next, and what a badge means."""

from collections.abc import Sequence

import streamlit as st

from ecs_core.web.text import plain
from ecs_core.web.videos import toolbar
from ecs_core.workflows.library import background
from ecs_core.workflows.library.entries import Entry, Stage
from ecs_core.workflows.persons.seats import is_numbered
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, team
from ecs_core.workspace.team import Viewer


def coder_heading(workspace: Workspace, viewer: Viewer) -> bool:
    """Tell a team's coder who they are. Return whether to list only their assigned videos."""
    count = sum(one.coder == viewer.name for one in team.assignments(workspace))
    task = f"{counted(count, 'video') if count else 'videos'} to code"
    st.subheader(f"{plain(viewer.name)}: {task}{' blind' * viewer.blind}", anchor=False)
    everything = not count or st.toggle("Show the other videos too")
    st.markdown(
        f":gray[:small[Not {plain(viewer.name)}?]]",
        help="Open your own link. The owner’s is the one that the app printed when it started.",
        width="content",
    )
    return not everything


def next_steps(workspace: Workspace, entries: Sequence[Entry]) -> None:
    """What the owner can do for all videos at once, while it is still undone."""
    if folder := background.elan_folder(workspace):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"There are ELAN files in {plain(folder)}.", width="content")
            if st.button("Import them", type="primary"):
                toolbar.open_import(workspace, folder)
            st.button("No", on_click=background.forget_elan_folder, args=[workspace])
    if sum(map(_awaits_names, entries)) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Same seating in every video? Name everyone at once.", width="content")
            if st.button(toolbar.BY_SEAT):
                toolbar.open_tool(workspace, toolbar.BY_SEAT)


def stray_gaze(*, any_checked: bool, unchecked: int) -> None:
    note = (
        "**Stray gaze** is the scatter check: the share of a coding’s contact in which the measured"
        " gaze is off the target. Where it is marked, the labels may be wrong or out of step."
    )
    if unchecked:
        note += f" Still to be checked: {counted(unchecked, 'coding')}."
    elif not any_checked:
        note += " There is no coding of an analysed video yet."
    st.caption(note)


def _awaits_names(entry: Entry) -> bool:
    numbered = is_numbered(part.person for part in entry.parts)
    return entry.stage == Stage.ASKING or (entry.seated and numbered)
