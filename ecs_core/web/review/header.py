"""The row above the editor: whom to code, in whose coding, and under which name."""

import streamlit as st

from ecs_core.web.pickers import pick_person
from ecs_core.web.review import questions
from ecs_core.web.text import plain
from ecs_core.workflows import review
from ecs_core.workspace import Workspace, codings, team
from ecs_core.workspace.persons import Person
from ecs_core.workspace.team import Viewer


def pick_own_person(workspace: Workspace, viewer: Viewer) -> Person | None:
    """Unless the address names a video, a coder who was assigned some opens on one of those."""
    named = "video" in st.query_params or "person" in st.query_params
    if not (picked := pick_person(workspace)):
        return None
    person, assigned = picked[1], team.assigned(workspace, viewer.name)
    if assigned and person.video_id not in assigned:
        if not named and (own := review.next_unfinished(workspace, person.id, viewer)):
            st.query_params.from_dict({"person": str(own.id)})
            st.rerun()
        st.badge("Not assigned to you", color="orange")
    return person


def pick_coding(workspace: Workspace, person: Person, viewer: Viewer) -> str:
    """Whose coding to open. A choice holds for this tab and this person only."""
    if review.is_blind(workspace, person.id, viewer):
        st.query_params.pop("check", None)
        return viewer.name
    coders = [viewer.name, *review.others_to_edit(workspace, person.id, viewer)]
    coder = st.query_params.get("coder", "")
    if coder not in coders:
        if coder and st.query_params.pop("check", ""):
            st.toast(f"The scattered coding is {plain(coder)}'s. Ask them to check it.")
        coding = review.coding_to_open(workspace, person, viewer)
        coder = coding.coder if coding else viewer.name
    if len(coders) > 1:
        names = {viewer.name: "My coding", codings.CONSENSUS: "The consensus"}
        st.session_state.whose_coding = coder
        st.selectbox(
            "Whose coding",
            coders,
            format_func=lambda name: names.get(name, f"{name}'s coding"),
            key="whose_coding",
            on_change=lambda: questions.change_coding(
                workspace, viewer, st.session_state.whose_coding
            ),
            label_visibility="collapsed",
            width=170,
        )
    return coder


def next_button(workspace: Workspace, person: Person, viewer: Viewer) -> None:
    def go() -> None:
        if found := review.next_unfinished(workspace, person.id, viewer):
            st.query_params.from_dict({"person": str(found.id)})
        else:
            then = " Report has the tables, and Compare the agreement." if viewer.owner else ""
            st.toast(f"You have no other person left to review.{then}")

    st.button("Next unfinished", on_click=go, shortcut="Alt+Down", type="tertiary")


def name_box(workspace: Workspace, viewer: Viewer) -> None:
    """The name that the viewer codes under. Only the owner may change it."""

    def typed() -> None:
        name = st.session_state.coder_name.strip()
        if viewer.owner and name not in ("", viewer.name):
            questions.change_name(workspace, viewer, name)

    st.session_state.coder_name = viewer.name
    st.caption("You:", width="content")
    st.text_input(
        "Your name",
        key="coder_name",
        on_change=typed,
        placeholder="Your name",
        max_chars=100,
        disabled=not viewer.owner,
        label_visibility="collapsed",
        width=130,
    )


def blind_switch(workspace: Workspace, viewer: Viewer) -> None:
    st.session_state.code_blind = viewer.blind or review.prefers_blind(workspace, viewer)
    st.toggle(
        "Code blind",
        key="code_blind",
        on_change=lambda: review.prefer_blind(workspace, viewer, st.session_state.code_blind),
        disabled=viewer.blind,
        help="Hides runs, gaze estimates and other coders. A coding begun this way starts from "
        "nothing and is recorded as blind.",
    )
