"""The dialogs that start a job: linking a video's file, and the gaze network."""

from pathlib import Path

import streamlit as st

from ecs_core.errors import EcsError
from ecs_core.web.videos import dialogs
from ecs_core.web.videos.adding import choose_path
from ecs_core.workflows import jobs
from ecs_core.workflows.library import background
from ecs_core.workflows.library.linking import relink
from ecs_core.workspace import Workspace
from ecs_core.workspace.videos import Video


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
        dialogs.finish()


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
        dialogs.finish()
