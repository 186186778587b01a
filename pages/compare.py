"""Compare: runs against a coder, and coders against each other."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.compare.agreement_panel import agreement_panel
from ecs_core.web.compare.consensus_panel import consensus_panel
from ecs_core.web.compare.runs_panel import runs_panel
from ecs_core.web.exchange.import_panel import import_panel
from ecs_core.workflows.comparison.contest import references

workspace = context.workspace()
coders = references(workspace)

if context.viewer().owner:
    loader = st.expander(
        "Load an ELAN file, other annotations or a model's predictions",
        expanded=st.session_state.setdefault("nothing_to_compare", not coders),
        icon=":material/upload_file:",
        key="compare_loader",
        on_change="rerun",
    )
    if loader.open:
        with loader:
            import_panel(workspace)

scores, agreement, consensus = st.tabs(
    ["Runs against a coder", "Agreement between coders", "Settle disagreements"],
    key="compare_tab",
    on_change="rerun",
)
if scores.open:
    with scores:
        runs_panel(workspace, coders)
if agreement.open:
    with agreement:
        agreement_panel(workspace)
if consensus.open:
    with consensus:
        consensus_panel(workspace)
