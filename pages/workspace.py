"""The Workspace page: the team, the codings' histories, the bin and the backups."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.text import plain
from ecs_core.web.upkeep.backup_panel import backup_panel
from ecs_core.web.upkeep.bin_panel import bin_panel
from ecs_core.web.upkeep.history_panel import history_panel
from ecs_core.web.upkeep.team_panel import team_panel

workspace, viewer = context.workspace(), context.viewer()
if not viewer.owner:
    st.subheader("Your history", anchor=False)
    history_panel(workspace, viewer)
    st.stop()

st.subheader("Workspace", anchor=False)
st.caption(plain(workspace.root))
panels = {
    "Team": team_panel,
    "History": lambda workspace: history_panel(workspace, viewer),
    "Bin": bin_panel,
    "Backups": backup_panel,
}
for tab, panel in zip(st.tabs(list(panels), on_change="rerun"), panels.values(), strict=True):
    if tab.open:
        with tab:
            panel(workspace)
