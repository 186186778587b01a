"""The Models page: train on the workspace's labels, see how a model did, and label with it."""

import streamlit as st

from ecs_core.web import context
from ecs_core.web.models.model_panel import import_panel, model_panel
from ecs_core.web.models.training_panel import training_form, trainings
from ecs_core.web.text import plain
from ecs_core.workflows.models import list_models
from ecs_core.workspace import videos

st.header("Models")
if not context.viewer().owner:
    st.info("Only the workspace's owner trains and runs models.")
    st.stop()

workspace = context.workspace()
cards, failures = list_models(workspace)
if not videos.analysed_ids(workspace):
    st.info("A model learns from analysed videos. Add some on the Videos page first.")
    st.page_link("pages/videos.py", label="Go to Videos", icon=":material/video_library:")

training_form(workspace, {card.name for card in cards})
trainings(workspace)
for failure in failures:
    st.error(plain(failure))
if cards:
    st.subheader("Your models")
    model_panel(workspace, cards)
with st.expander("Import a model"):
    import_panel(workspace)
