"""Downloading labels as annotation files."""

import io
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import streamlit as st

from ecs_core.formats import ReadOptions
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import plain
from ecs_core.workflows.export import Exported, export
from ecs_core.workflows.imports.files import read_uploads
from ecs_core.workspace import Workspace, codings, imports, runs

_FORMATS = {"eaf": "ELAN (.eaf)", "csv": "CSV", "txt": "ELAN text", "textgrid": "Praat TextGrid"}
_NEW, _IMPORTED, _UPLOADED = "New files", "Copies of the imported files", "Copies of files I upload"


def export_panel(workspace: Workspace) -> None:
    labels: dict[str, dict[str, Any]] = {
        "The best there are": {},
        **{f"Coder {name}": {"coder": name} for name in codings.coders(workspace)},
        **{f"Run {name}": {"run": name} for name in runs.names(workspace)},
    }
    left, middle, right = st.columns(3)
    source = left.selectbox("Labels", list(labels), key="export_source")
    format = middle.selectbox("Format", list(_FORMATS), format_func=_FORMATS.__getitem__)
    where = _NEW
    if format == "eaf":
        where = right.selectbox(
            "Write into",
            [_NEW, *[_IMPORTED] * imports.has_originals(workspace), _UPLOADED],
            help="A copy of your own ELAN file keeps all of its tiers and gains ours.",
        )
    uploads = []
    if where == _UPLOADED:
        uploads = st.file_uploader("Your ELAN files", "eaf", accept_multiple_files=True)
    st.caption(
        "One file for each video. Contact, other labels and reviewed stretches are separate tiers"
        " that name their run or coder."
    )
    if not st.button("Export", disabled=where == _UPLOADED and not uploads):
        return
    own_files = [(upload.name, upload.getvalue()) for upload in uploads]
    with tempfile.TemporaryDirectory() as folder, progress_bar() as progress:
        result = export(
            workspace,
            folder,
            format,
            into=read_uploads(own_files, ReadOptions()) if own_files else (),
            into_imported=where == _IMPORTED,
            progress=progress,
            **labels[source],
        )
        _offer(result, format, folder)


def _offer(result: Exported, format: str, folder: str) -> None:
    if result.files:
        name, data = _packed([file.path for file in result.files], f"labels-{format}.zip")
        label = f"Download {plain(name)}"
        st.download_button(
            label, data, name, on_click="ignore", type="primary", icon=":material/download:"
        )
        rows = [{"File": file.path.name, "Holds": file.holds} for file in result.files]
        st.dataframe(rows, hide_index=True, height="content" if len(rows) < 8 else 280)
    for failure in result.failures[:5]:
        st.error(plain(failure))
    for note in result.notes[:5]:
        st.info(plain(note.removeprefix(folder)[1:]))


def _packed(paths: list[Path], zip_name: str) -> tuple[str, bytes]:
    """One file as it is, several as a zip."""
    if len(paths) == 1:
        return paths[0].name, paths[0].read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.write(path, path.name)
    return zip_name, packed.getvalue()
