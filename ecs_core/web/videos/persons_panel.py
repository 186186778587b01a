"""Who is in a video: rename, merge, split, ignore and bring back, by their faces."""

from functools import partial

import streamlit as st

from ecs_core.labels import FrameTable
from ecs_core.perception import insight
from ecs_core.video.picture import Pixels
from ecs_core.web.paging import paged
from ecs_core.web.text import clock, plain
from ecs_core.web.videos.dialogs import errors_shown, open_dialog
from ecs_core.workflows.persons import editing, seats
from ecs_core.workflows.persons.portraits import portrait
from ecs_core.workspace import Workspace, codings, persons, videos
from ecs_core.workspace.persons import Person, Tracklet
from ecs_core.workspace.videos import Video


def open_persons(workspace: Workspace, video_id: int) -> None:
    title = f"Persons in {videos.display_names(workspace)[video_id]}"
    open_dialog(title, partial(_panel, workspace, video_id), "large")


def _panel(workspace: Workspace, video_id: int) -> None:
    video, frames = videos.get(workspace, video_id), videos.frame_table(workspace, video_id)
    everyone = persons.of_video(workspace, video_id, with_ignored=True)
    if not everyone:
        st.info("Nobody has been found in this video yet. Analyse it first.")
    for first, second in persons.questions(workspace, video_id)[:3]:
        with errors_shown():
            _question(workspace, video, first, second)
    present = [person for person in everyone if not person.ignored]
    seated = (len(present) > 1 and seats.seated(workspace, present)) or []
    places = dict(zip(seated, seats.titles(len(seated)), strict=True))
    for person in paged(list(dict.fromkeys(seated + everyone)), 8, f"persons_{video_id}"):
        with st.container(border=True), errors_shown():
            _person(workspace, video, frames, person, places.get(person))
    if line := insight.notice():
        st.caption(line)
    with st.container(horizontal=True, horizontal_alignment="right"):
        if len(present) == 2 and st.button("Swap their names", icon=":material/swap_horiz:"):
            editing.swap_names(workspace, present[0].id, present[1].id)
            st.rerun()
        following = next((id_ for id_ in persons.with_faces(workspace) if id_ > video_id), None)
        if following and st.button("Next video", icon=":material/arrow_forward:"):
            open_persons(workspace, following)
            st.rerun()


def _question(workspace: Workspace, video: Video, first: Person, second: Person) -> None:
    key = f"{first.id}_{second.id}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        for person in (first, second):
            _face(workspace, video, _longest(persons.tracklets(workspace, person.id)), person.name)
        st.markdown(
            f"Is **{plain(second.name)}** the same person as **{plain(first.name)}**?"
            f"  \nIf so, {plain(first.name)}’s labels will go with this face.",
            width="stretch",
        )
        if st.button("Yes", key=f"yes_{key}", type="primary"):
            editing.merge_persons(workspace, first.id, second.id)
            st.rerun()
        if st.button("No", key=f"no_{key}"):
            persons.dismiss(workspace, first.id, second.id)
            st.rerun()


def _person(
    workspace: Workspace, video: Video, frames: FrameTable, person: Person, seat: str | None
) -> None:
    tracklets = persons.tracklets(workspace, person.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        _face(workspace, video, _longest(tracklets), person.name)
        with st.container(gap="xxsmall"):
            name = st.text_input(
                f"Name of {plain(person.name)}",
                person.name,
                key=f"name_{person.id}_{person.name}",
                label_visibility="collapsed",
                icon=":material/edit:",
                width=260,
            )
            facts = _facts(workspace, frames, person, tracklets)
            st.caption(plain(" · ".join([seat, *facts] if seat else facts)))
        everyone = persons.of_video(workspace, video.id, with_ignored=True)
        others = {other.id: other.name for other in everyone if other != person}
        same_id = None
        if others:
            same_id = st.menu_button(
                "Same person as",
                list(others),
                format_func=lambda id_: plain(others[id_]),
                key=f"same_{person.id}",
            )
        splitting = len(tracklets) > 1 and st.toggle("Split", key=f"split_{person.id}")
        flip = st.button("Bring back" if person.ignored else "Ignore", key=f"flip_{person.id}")
    if splitting:
        _split(workspace, video, frames, person, tracklets)
    if name != person.name or same_id or flip:
        with st.spinner("Updating the labels"):
            if same_id:
                editing.merge_persons(workspace, same_id, person.id)
            elif flip:
                editing.ignore_person(workspace, person.id, not person.ignored)
            else:
                st.session_state.pop(f"name_{person.id}_{person.name}")
                editing.rename_person(workspace, person.id, name)
        st.rerun()


def _split(
    workspace: Workspace, video: Video, frames: FrameTable, person: Person, theirs: list[Tracklet]
) -> None:
    st.caption("Tick the faces that are someone else’s. Their labels go with them.")
    shown, chosen = paged(theirs, 27, f"faces_{person.id}"), []
    with st.container(horizontal=True):
        for tracklet in shown:
            with st.container(width=96, gap="xxsmall"):
                start = clock(frames.edges_ms[tracklet.start_frame])
                _face(workspace, video, tracklet, f"the face from {start}")
                if st.checkbox(start, key=f"tick_{person.id}_{tracklet.number}"):
                    chosen.append(tracklet.number)
    if st.button("Make them a new person", key=f"new_{person.id}", disabled=not chosen):
        with st.spinner("Updating the labels"):
            editing.split_person(workspace, person.id, chosen)
        st.rerun()


def _facts(
    workspace: Workspace, frames: FrameTable, person: Person, theirs: list[Tracklet]
) -> list[str]:
    edges = frames.edges_ms
    seen_ms = sum(edges[t.end_frame] - edges[t.start_frame] for t in theirs)
    facts = ["Ignored"] * person.ignored
    facts.append(f"{clock(seen_ms)} on screen" if theirs else "No face yet")
    if len(theirs) > 1:
        facts.append(f"{len(theirs)} stretches")
    if coders := [coding.coder for coding in codings.of_person(workspace, person.id)]:
        facts.append(f"coded by {', '.join(coders)}")
    return facts


def _longest(tracklets: list[Tracklet]) -> Tracklet | None:
    return max(tracklets, key=lambda t: t.end_frame - t.start_frame, default=None)


def _face(workspace: Workspace, video: Video, tracklet: Tracklet | None, whose: str) -> None:
    face = tracklet and _portrait(workspace, video, tracklet)
    if face is not None:
        st.image(face, width=88, output_format="JPEG", alt=whose)


@st.cache_data(max_entries=200, show_spinner=False, hash_funcs={Workspace: lambda w: str(w.root)})
def _portrait(workspace: Workspace, video: Video, tracklet: Tracklet) -> Pixels | None:
    return portrait(workspace, video, tracklet)
