"""What is asked in place of the editor, so that no edit goes under the wrong name."""

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.web.text import plain
from ecs_core.workflows import review
from ecs_core.workspace import Workspace, codings
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer


def ask(workspace: Workspace, person: Person, viewer: Viewer, coder: str) -> bool:
    """Draw the question that has to come before the editor. Return whether there is one."""
    if name := st.session_state.pop("new_name", None):
        _ask_who(workspace, viewer.name, name)
        return True
    # The list or another tab may have changed what opens since this tab answered.
    answered = st.session_state.get("answered") == (viewer.name, coder == viewer.name)
    if answered or coder == st.query_params.get("coder"):
        return False
    if offered := review.on_offer(workspace, person, viewer):
        _ask_whose(workspace, viewer, offered.coder)
    return bool(offered)


def change_name(workspace: Workspace, viewer: Viewer, name: str) -> None:
    """Ask first, if the owner's codings could go along to the new name."""
    coders = codings.coders(workspace)
    if viewer.name in coders and name not in coders:
        st.session_state.new_name = name
    else:
        _rename(workspace, name, with_codings=False)


def change_coding(workspace: Workspace, viewer: Viewer, coder: str) -> None:
    """It holds for this person, and tells which of the others are still unfinished."""
    st.query_params["coder"] = coder
    review.prefer_own(workspace, viewer, coder == viewer.name)


def _ask_whose(workspace: Workspace, viewer: Viewer, coder: str) -> None:
    def answer(own: bool) -> None:
        review.prefer_own(workspace, viewer, own)
        st.session_state.answered = viewer.name, own

    whose = "the consensus" if coder == codings.CONSENSUS else f"{plain(coder)}'s coding"
    st.space()
    with st.container(border=True, width=560):
        st.subheader("This person is coded already", anchor=False)
        st.markdown(
            f"Correct {whose}, or make your own beside it? "
            "To measure agreement, switch on **Code blind** instead."
        )
        with st.container(horizontal=True):
            st.button(f"Correct {whose}", on_click=answer, args=[False])
            st.button("Make my own", on_click=answer, args=[True])
        st.caption("Your answer also holds for the next persons in this tab.")


@st.dialog("A new name, or another coder?", on_dismiss="rerun")
def _ask_who(workspace: Workspace, old: str, new: str) -> None:
    st.markdown(
        f"Renaming puts all that {plain(old)} has coded under the name {plain(new)}. "
        "Another coder starts afresh, and can be compared with them."
    )
    with st.container(horizontal=True):
        renames, starts = st.button("Rename", type="primary"), st.button("Start as another coder")
    if renames or starts:
        _rename(workspace, new, with_codings=renames)
        st.rerun()


def _rename(workspace: Workspace, name: str, *, with_codings: bool) -> None:
    try:
        review.rename_owner(workspace, name, with_codings=with_codings)
        st.query_params.pop("coder", None)
    except EcsError as error:
        st.toast(plain(str(error)))
