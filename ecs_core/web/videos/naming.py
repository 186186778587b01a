"""Naming persons in all videos at once: by their seats, or by photos."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mode

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import plain, plain_lines
from ecs_core.web.videos import dialogs
from ecs_core.workflows.library.upload import file_name
from ecs_core.workflows.persons import seats
from ecs_core.workflows.persons.regrouping import UNNAMED
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, persons, videos

_MOST_NAMES = 8


def by_seat(workspace: Workspace) -> None:
    casts = list(persons.with_faces(workspace).values())
    if not casts:
        st.info("Nobody has been found yet. Analyse the videos first.")
        return
    count = mode(map(len, casts))
    st.markdown(
        f"Most videos show {counted(count, 'person')}. Give each seat’s role as you see it in the"
        " picture, such as *participant* or *mother*. Labels, exports and tables take these names."
    )
    faceless = set(persons.every(workspace)).difference(*casts)
    if waiting := sorted({person.name for person in faceless} - {UNNAMED})[:_MOST_NAMES]:
        st.caption(f"Imported labels wait for a face under the names {plain(', '.join(waiting))}.")
    with st.form("seats", border=False):
        with st.container(horizontal=True):
            names = [st.text_input(title) for title in seats.titles(count)]
        named = sum(not seats.is_numbered(cast) for cast in casts)
        again = named and st.checkbox(f"Also in the {counted(named, 'video')} with names already")
        if not st.form_submit_button("Name them in all videos", type="primary"):
            return
    with progress_bar() as progress:
        done = seats.name_by_seat(workspace, names, again=bool(again), progress=progress)
    outcome = f"Named the persons of {counted(len(done.persons) // count, 'video')}."
    if done.failures:
        _outcome(outcome, done.failures)
    else:
        st.toast(outcome)
        dialogs.finish()


def by_photos(workspace: Workspace) -> None:
    """Name a person in all videos."""
    from ecs_core.perception import insight

    st.markdown(
        "With InsightFace, small and profile faces are found, people are recognised across cuts"
        " more surely, and photos pick out a person in every video."
    )
    if insight.notice():
        st.info("Its weights are not here yet. They are for non-commercial research only.")
        if st.button("Download them (16 MB)", type="primary"):
            with st.spinner("Downloading"):
                insight.fetch()
            st.rerun()
        return
    insight.required_pack()
    name = st.text_input("Name of the person")
    photos = st.file_uploader("Photos of them", ["jpg", "png", "webp"], accept_multiple_files=True)
    if st.button("Find and name", type="primary", disabled=not photos):
        _pick(workspace, name, [(photo.name, photo.getvalue()) for photo in photos])


def _pick(workspace: Workspace, name: str, photos: list[tuple[str, bytes]]) -> None:
    from ecs_core.workflows.persons.photos import pick_by_photos

    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        files = {Path(folder, file_name(sent)): data for sent, data in photos}
        for path, data in files.items():
            path.write_bytes(data)
        picked = pick_by_photos(workspace, name, list(files), progress=progress)
    total = len(videos.display_names(workspace))
    _outcome(f"Found {name} in {len(picked.persons)} of {total} videos.", picked.failures)


def _outcome(text: str, failures: Sequence[EcsError]) -> None:
    st.success(plain(text))
    if failures:
        st.warning(plain_lines(failures))
