"""Report: the tables, the written report, a labelled video and the annotation files."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.exchange.export_panel import export_panel
from ecs_core.web.label_picker import has_labels
from ecs_core.web.report.tables_panel import tables_panel
from ecs_core.web.report.video_panel import video_panel

workspace = context.workspace()

if not has_labels(workspace):
    st.info(
        "There are no labels to report yet. Add a video, or load ELAN files on Compare.",
        icon=":material/description:",
    )
    st.page_link("pages/videos.py", label="Go to Videos", icon=":material/video_library:")
    st.stop()

panels = {
    "Tables and report": tables_panel,
    "Export to ELAN, CSV or Praat": export_panel,
    "Video with labels": video_panel,
}
tabs = st.tabs(list(panels), key="report_tab", on_change="rerun")
for tab, panel in zip(tabs, panels.values(), strict=True):
    if tab.open:
        with tab:
            panel(workspace)
