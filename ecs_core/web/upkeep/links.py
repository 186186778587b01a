"""Making a coder's link, and showing it once."""

import streamlit as st

from ecs_core.web.serving import access
from ecs_core.web.text import plain
from ecs_core.workspace import Workspace, team

_KEY = "new_link"


def link_offer(workspace: Workspace, coder: str) -> None:
    """For a second coder who has no link yet: one press makes it, and it is blind."""
    if coder not in {member.name for member in team.members(workspace) if member.has_link}:
        label = f"Make a blind link for {plain(coder)}"
        st.button(label, type="primary", on_click=make_link, args=(workspace, coder, True))
    elif _KEY not in st.session_state:
        st.caption(f"{plain(coder)} has a link. If it is lost, make a new one on Workspace.")
    show_link(coder)


def make_link(workspace: Workspace, coder: str, blind: bool) -> None:
    token = team.invite(workspace, coder, blind=blind)
    st.session_state[_KEY] = coder, access.link(st.get_option("server.port"), token)


def show_link(coder: str) -> None:
    """Show this coder's link if it has just been made."""
    if st.session_state.get(_KEY, [None])[0] != coder:
        return
    st.success(f"Give this link to {plain(coder)}. Copy it now: it is shown only once.")
    st.code(st.session_state.pop(_KEY)[1], language=None, wrap_lines=True)
    if not access.public_url():
        st.caption(
            f"{plain(coder)} opens it in a private window on this computer, while the app runs."
            " To let them work from another computer, show `docs/teams.md` to your IT staff."
        )
