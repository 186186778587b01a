"""Backups of the database, and the check of the whole workspace."""

import streamlit as st

from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import plain_lines
from ecs_core.workflows.upkeep import check
from ecs_core.workspace import Workspace, backups


def backup_panel(workspace: Workspace) -> None:
    st.markdown(
        f"Labels and models are copied every {backups.INTERVAL_S // 60} minutes while you work."
        " To go back to a copy, close the app and run `ecs restore [FILE] -w FOLDER`."
    )
    with st.container(horizontal=True):
        if st.button("Back up now"):
            backups.make(workspace.database, "asked")
        checking = st.button("Check the workspace")
    if checking:
        with progress_bar() as progress:
            problems = check(workspace, progress=progress)
        if problems:
            st.error(plain_lines(problems, 100))
        else:
            st.success("Nothing is wrong.")
    if found := backups.every(workspace.database):
        st.dataframe(
            {
                "Made (UTC)": [f"{backup.made_at:%Y-%m-%d %H:%M}" for backup in found],
                "File": [backup.path.name for backup in found],
            },
            hide_index=True,
        )
