"""Dialogs that stay open while jobs rerun the page, and the small ones of the Videos page."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import streamlit as st

from ecs_core.errors import EcsError, explain
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import plain
from ecs_core.web.videos.adding import choose_path
from ecs_core.workflows import jobs
from ecs_core.workflows.library import background
from ecs_core.workflows.library.linking import relink
from ecs_core.workspace import Workspace, videos
from ecs_core.workspace.videos import Video

_KEY = "videos_dialog"


def open_dialog(
    title: str, draw: Callable[[], None], width: Literal["medium", "large"] = "medium"
) -> None:
    st.session_state[_KEY] = title, draw, width


def close_dialog() -> None:
    st.session_state.pop(_KEY, None)


def show_dialog() -> None:
    """Draw the open one, if any. Call it last on the page."""
    if _KEY in st.session_state:
        title, draw, width = st.session_state[_KEY]

        @st.dialog(plain(title), width=width, on_dismiss=close_dialog)
        def dialog() -> None:
            with errors_shown():
                draw()

        dialog()


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show bad input above the block, and go on drawing what follows it."""
    place = st.empty()
    try:
        yield
    except (EcsError, OSError) as error:
        place.error(plain(explain(error)))


def find_file(workspace: Workspace, video: Video) -> None:
    """Link a video to its file."""
    st.markdown(
        "Give the file, or a folder in which to find all moved videos by their content."
        if video.path
        else "Give the recording that these annotations were made on."
    )
    path = choose_path("File or folder", f"relink_{video.id}")
    if st.button("Link", type="primary") and path:
        with st.spinner("Looking"):
            linked = relink(workspace, video.id, path)
        if not linked.analysis or linked.digest != video.digest:
            background.start_analysis(workspace, [video.id])
        _done()


def gaze_network(workspace: Workspace, video: Video | None = None) -> None:
    """Run the ETH-XGaze network on one video, or on all."""
    from ecs_core.workflows.gaze_network import HUB_MODEL, run_gaze_network

    st.markdown(
        "The papers estimate gaze with a network trained on ETH-XGaze. It gives a second run,"
        " named **xgaze**, and features to train on. Without a GPU it takes about as long as the"
        " video, or longer. Its weights are not included, and are for non-commercial use."
    )
    hub = "ResNet-18, downloaded once"
    choice = st.radio(
        "Weights",
        [hub, "The paper’s ResNet-50, from a file"],
        captions=[
            f"45 MB from Hugging Face: {HUB_MODEL}",
            "Get `epoch_24_ckpt.pth.tar` by the link in github.com/xucong-zhang/ETH-XGaze",
        ],
    )
    file = None if choice == hub else st.text_input("Path of the file").strip().strip("\"'")
    if st.button("Run on this video" if video else "Run on all analysed videos", type="primary"):
        if file is not None and not Path(file).expanduser().is_file():
            raise EcsError(file or "Weights", "there is no such file", "Give the file's path.")
        ids = [video.id] if video else None
        jobs.submit(workspace, run_gaze_network, "Gaze network", video_ids=ids, checkpoint=file)
        _done()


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
    from ecs_core.workflows.library.upload import file_name
    from ecs_core.workflows.persons.photos import pick_by_photos

    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        files = {Path(folder, file_name(sent)): data for sent, data in photos}
        for path, data in files.items():
            path.write_bytes(data)
        picked = pick_by_photos(workspace, name, list(files), progress=progress)
    total = len(videos.display_names(workspace))
    st.success(plain(f"Found {name} in {len(picked.persons)} of {total} videos."))
    for failure in picked.failures:
        st.error(plain(failure))


def _done() -> None:
    close_dialog()
    st.rerun()
