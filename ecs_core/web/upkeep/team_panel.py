"""Coders, their links, their videos and their progress."""

from functools import partial
from statistics import fmean

import streamlit as st

from ecs_core.web.text import plain
from ecs_core.web.upkeep import links
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, team, videos
from ecs_core.workspace.team import Member


def team_panel(workspace: Workspace) -> None:
    _new_coder(workspace)
    owner, assignments = team.owner(workspace).name, team.assignments(workspace)
    members = {member.name: member for member in team.members(workspace)}
    for coder in dict.fromkeys([*members, *(one.coder for one in assignments), owner]):
        shares = {one.video_id: one.share_reviewed for one in assignments if one.coder == coder}
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                notes = ["you"] if coder == owner else _access(members.get(coder))
                if shares:
                    notes.append(counted(len(shares), "video"))
                    notes.append(f"{fmean(shares.values()):.0%} reviewed")
                st.markdown(" · ".join([f"**{plain(coder)}**", *notes]), width="stretch")
                if coder != owner:
                    _link_buttons(workspace, coder, members.get(coder))
                chooser = st.popover("Their videos", key=f"videos_of_{coder}", on_change="rerun")
                if chooser.open:
                    with chooser:
                        _assign(workspace, coder, shares)
            links.show_link(coder)


def _new_coder(workspace: Workspace) -> None:
    with st.form("invite", clear_on_submit=True, border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Name of a new coder", max_chars=80, width=320).strip()
            asked = st.form_submit_button("Make their link")
        blind = st.checkbox("Blind: sees no automatic labels and no other coder’s", True)
    if asked and any(m.has_link and m.name == name for m in team.members(workspace)):
        st.error(f"{plain(name)} has a link. Press New link below, or withdraw it first.")
    elif asked:
        links.make_link(workspace, name, blind)


def _access(member: Member | None) -> list[str]:
    if member is None:
        return ["no link yet"]
    return ["blind" if member.blind else "not blind"] + ["link withdrawn"] * (not member.has_link)


def _link_buttons(workspace: Workspace, coder: str, member: Member | None) -> None:
    if member and member.has_link:
        withdraw = partial(team.withdraw, workspace, coder)
        st.button("Withdraw", key=f"withdraw_{coder}", on_click=withdraw)
    st.button(
        "New link" if member else "Make a blind link",
        key=f"relink_{coder}",
        type="secondary" if member else "primary",
        help="Their earlier link stops working." if member else None,
        on_click=links.make_link,
        args=(workspace, coder, member.blind if member else True),
    )


def _assign(workspace: Workspace, coder: str, shares: dict[int, float]) -> None:
    names = videos.display_names(workspace)
    chosen = st.multiselect(
        "Assigned videos", names, list(shares), names.__getitem__, key=f"of_{coder}", width=560
    )
    if st.button("Save", key=f"assign_{coder}", disabled=set(chosen) == shares.keys()):
        with workspace.write():
            team.unassign(workspace, coder, shares)
            team.assign(workspace, coder, chosen)
        st.rerun()
    if shares:
        bar = st.column_config.ProgressColumn(format="percent", max_value=1)
        table = {"Video": [names[id_] for id_ in shares], "Reviewed": list(shares.values())}
        st.dataframe(table, hide_index=True, column_config={"Reviewed": bar})
