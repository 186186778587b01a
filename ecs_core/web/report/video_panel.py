"""Drawing the labels on a copy of a video."""

from urllib.parse import urlencode

import streamlit as st

from ecs_core.web import context
from ecs_core.web.job_panel import job_panel
from ecs_core.web.label_picker import pick_labels
from ecs_core.workflows import jobs
from ecs_core.workspace import Workspace, videos


def video_panel(workspace: Workspace) -> None:
    from ecs_core.workflows.reports.video import drawable, kept_copy, labelled_video

    names = videos.display_names(workspace)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = pick_labels(workspace, "report_labels")
        ready = drawable(workspace, *choice)
        video_id = st.selectbox("Video", ready, format_func=names.__getitem__, width=340)
    if video_id is None:
        st.info("These labels have no video file. Add the recordings on the Videos page.")
        return
    if kept_copy(workspace, video_id, *choice).exists():
        query = urlencode({key: name for key, name in choice._asdict().items() if name})
        address = f"/ecs/videos/{video_id}/labelled?{query}"
        st.link_button("Download the video", address, type="primary", icon=":material/download:")
        st.html(f'<video src="{address}" controls style="max-width: 100%; height: 420px"></video>')
    elif not context.viewer().owner:
        st.info("The owner has not drawn these labels on this video yet.")
    else:
        st.caption("A copy with each person's label at their face and their timeline underneath.")
        if st.button("Draw the labels on it", type="primary", icon=":material/movie:"):
            title = f"Labels on {names[video_id]}"
            jobs.submit(workspace, labelled_video, title, **choice._asdict(), video=video_id)
    job_panel(workspace, labelled_video.__name__)
