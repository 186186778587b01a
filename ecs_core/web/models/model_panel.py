"""One trained model: how it did, and what to do with it."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from ecs_core.errors import EcsError, explain
from ecs_core.models.card import Card, Point
from ecs_core.models.fsfnet.insight import Insight
from ecs_core.models.learning import scoring
from ecs_core.models.settings import FsfnetSettings
from ecs_core.web.job_panel import job_panel
from ecs_core.web.models import figures
from ecs_core.web.text import plain
from ecs_core.workflows import models, predict
from ecs_core.workflows.jobs import submit
from ecs_core.workspace import Workspace, runs

_NO_TOOLS = {"displayModeBar": False}


def model_panel(workspace: Workspace, cards: Sequence[Card]) -> None:
    by_name = {card.name: card for card in cards}
    with st.container(horizontal=True, vertical_alignment="center"):
        card = by_name[
            st.selectbox("Trained model", by_name, label_visibility="collapsed", width=260)
        ]
        made = runs.named(workspace, card.name)
        current = [run for run in made if run.settings.get("checksum") == card.checksum]
        smooth = card.kind != "fsfnet" or st.toggle("Smooth in time", value=True)
        if st.button("Label all videos", type="secondary" if current else "primary"):
            title = f"Labelling with {card.name}"
            submit(workspace, predict.predict, title, name=card.name, smooth=smooth)
        file = models.model_file(workspace, card.name)
        st.download_button("Download", file.read_bytes, file.name, on_click="ignore")
        if st.button("Delete", help="Moves it to the folder models/bin. Its run stays."):
            models.delete_model(workspace, card.name)
            st.rerun()
    job_panel(workspace, "predict")
    if current:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(predict.summary(current) + ".")
            st.page_link(
                "pages/compare.py", label="See it in Compare", icon=":material/leaderboard:"
            )
    st.caption(plain(f"{card.description}."))
    _scores(workspace, card)
    show_curves(card.curve, "model")
    settings, path = card.resolved(), models.insight_file(workspace, card.name)
    if isinstance(settings, FsfnetSettings) and path.exists():
        _inside(Insight.load(path), settings)
    with st.expander("Settings"):
        st.json(card.settings | card.versions)


def import_panel(workspace: Workspace) -> None:
    with st.form("import_model", border=False, clear_on_submit=True):
        upload = st.file_uploader("A model from another workspace, or an MS-TCN++ checkpoint")
        path = st.text_input("Or its path, for a large one").strip()
        name = st.text_input("A new name (optional)", max_chars=80).strip() or None
        if not (st.form_submit_button("Import") and (upload or path)):
            return
    with TemporaryDirectory() as folder:
        if upload:
            path = str(Path(folder) / Path(upload.name).name)
            Path(path).write_bytes(upload.getbuffer())
        try:
            with st.spinner("Checking the model"):
                models.import_apart(workspace, path, name)
        except (EcsError, OSError) as error:
            st.error(plain(str(explain(error)).replace(f"{folder}{os.sep}", "")))
            return
    st.rerun()


def show_curves(points: Sequence[Point], key: str) -> None:
    if not points:
        return
    titles = {"loss": "Training loss"}
    if any(point.accuracy is not None for point in points):
        titles["accuracy"] = "Accuracy on held-out videos (%)"
    for column, (figure, title) in zip(st.columns(len(titles)), titles.items(), strict=True):
        column.plotly_chart(
            figures.curve(points, figure, title), key=f"{key}_{figure}", config=_NO_TOOLS
        )


def _scores(workspace: Workspace, card: Card) -> None:
    if not card.scores:
        return
    header, rows = scoring.table(card.scores)
    columns = dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
    formats = {name: st.column_config.NumberColumn(format="%.1f") for name in header[1:]}
    formats["Kappa"] = st.column_config.NumberColumn(format="%.2f")
    st.dataframe(columns, hide_index=True, column_config=formats, placeholder="undefined")
    st.caption(plain(models.score_notes(workspace, card)))


def _inside(insight: Insight, settings: FsfnetSettings) -> None:
    names = ("looking away", *settings.class_names[1:])
    left, right = st.columns(2)
    left.plotly_chart(figures.confusion(insight, names), config=_NO_TOOLS)
    right.plotly_chart(figures.embedding(insight, names), config=_NO_TOOLS)
    if settings.blocks:
        face = st.segmented_control(
            "The parts of a face (tokens) that each block keeps",
            range(len(insight.faces)),
            default=0,
            format_func=lambda face: f"Face {face + 1}: {names[insight.face_classes[face]]}",
            required=True,
        )
        captions = ["Input", *(f"After block {n + 1}" for n in range(settings.blocks))]
        images = figures.kept_tokens(insight, face, settings.blocks)
        with st.container(horizontal=True):
            for image, caption in zip(images, captions, strict=True):
                st.image(image, caption, output_format="PNG")
