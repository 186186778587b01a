"""Choosing the video and person that a page is about."""

from contextlib import suppress

import streamlit as st

from ecs_core.errors import StorageError
from ecs_core.web import context
from ecs_core.workspace import Workspace, persons, settings, videos
from ecs_core.workspace.persons import Person
from ecs_core.workspace.videos import Video


def pick_person(workspace: Workspace) -> tuple[Video, Person] | None:
    """Draw the selectors. The address chooses first, then the viewer's last choice.

    `None`, with a note on what to do, where no video has a person yet.
    """
    everyone = {person.id: person for person in persons.every(workspace)}
    if not everyone:
        st.info("No video is ready yet. Add one on the Videos page, or try the sample there.")
        st.page_link("pages/videos.py", label="Go to Videos", icon=":material/video_library:")
        return None
    main = {person.video_id: person for person in reversed(everyone.values())}
    last = everyone.get(settings.get(workspace, _last_key()))
    video_id = _number("video")
    person = (
        everyone.get(_number("person"))
        or (last if last and last.video_id == video_id else main.get(video_id))
        or last
        or next(iter(everyone.values()))
    )
    if person != last:
        with suppress(StorageError):  # a read-only workspace can still be looked at
            settings.put(workspace, _last_key(), person.id)
    st.query_params.update(video=str(person.video_id), person=str(person.id))

    ready = {i: name for i, name in videos.display_names(workspace).items() if i in main}
    here = {p.id: p.name for p in everyone.values() if p.video_id == person.video_id}
    with st.container(horizontal=True):
        _selector("video", ready, person.video_id, 320)
        _selector("person", here, person.id, 180)
    return videos.get(workspace, person.video_id), person


def usual_person(workspace: Workspace) -> Person | None:
    """Whom a page opens on when its address names nobody."""
    everyone, last = persons.every(workspace), settings.get(workspace, _last_key())
    return min(everyone, key=lambda person: person.id != last, default=None)


def next_person_button(workspace: Workspace, person: Person) -> None:
    """After the last person comes the first."""

    def go() -> None:
        ids = [other.id for other in persons.every(workspace)]
        following = ids[ids.index(person.id) + 1 :] if person.id in ids else []
        st.query_params.from_dict({"person": str([*following, *ids, 0][0])})

    st.button("Next person", on_click=go, shortcut="Alt+Down", type="tertiary")


def _selector(what: str, names: dict[int, str], chosen: int, width: int) -> None:
    key = f"pick_{what}"

    def go() -> None:
        st.query_params.from_dict({what: st.session_state[key]})

    st.session_state[key] = chosen
    st.selectbox(
        what.title(),
        names,
        format_func=names.__getitem__,
        key=key,
        on_change=go,
        label_visibility="collapsed",
        width=width,
    )


def _last_key() -> str:
    return f"last_person/{context.viewer().name}"


def _number(name: str) -> int:
    text = st.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else 0
