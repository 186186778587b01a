"""The gaze points as OPTICS clusters them, and its reachability plot."""

import numpy as np
import streamlit as st

from ecs_core.web.gaze import figures
from ecs_core.web.gaze.scatter import CONFIG
from ecs_core.workflows.gaze.view import View, thin
from ecs_core.workspace import Workspace


def clusters_tab(workspace: Workspace, view: View) -> None:
    plots = st.container()
    with st.container(horizontal=True, gap="medium"):
        settings = (
            st.slider("First max_eps (mm)", 1, 250, 8),
            st.slider("min_samples", 2, 50, 5),
            st.slider("xi", 0.01, 0.5, 0.05),
            st.slider("Smallest cluster (share)", 0.02, 0.9, 0.2),
        )
    with plots:
        with st.spinner("Clustering. The very first time takes a few seconds."):
            from ecs_core.workflows.gaze.clusters import cluster  # Loads scikit-learn and numba.

            chosen, found = cluster(view, *settings)
        st.caption(
            f"Clusters: {found.labels.max() + 1}, at max_eps {found.max_eps:g} mm, among"
            f" {len(chosen):,} points. Valleys on the right are dense places."
            " This view changes no labels."
        )
        kept = thin(np.arange(len(chosen)), figures.MOST_POINTS)
        groups = figures.by_cluster(chosen[kept], found.labels[kept])
        reach_mm = np.minimum(found.reachability, found.max_eps)[found.ordering]
        left, right = st.columns(2)
        left.plotly_chart(figures.around_body(view, groups, "mm"), config=CONFIG)
        right.plotly_chart(
            figures.reachability(reach_mm, found.labels[found.ordering]), config=CONFIG
        )
