"""Downloading labels as annotation files."""

import os
import shutil
import tempfile
from pathlib import Path

import streamlit as st

from ecs_core.formats import ReadOptions
from ecs_core.web.exchange import messages
from ecs_core.web.label_picker import pick_labels
from ecs_core.web.progress_bar import progress_bar
from ecs_core.web.text import plain
from ecs_core.workflows.export import Exported, export
from ecs_core.workflows.imports.files import read_uploads
from ecs_core.workspace import Workspace, imports

_FORMATS = {"eaf": "ELAN (.eaf)", "csv": "CSV", "txt": "ELAN text", "textgrid": "Praat TextGrid"}
_CORRECTED, _IMPORTED = "My ELAN files, with my tiers corrected", "My ELAN files, with tiers added"
_NEW, _UPLOADED = "New files", "ELAN files that I upload, with tiers added"
_OURS = "Contact, other labels and reviewed stretches are separate tiers that name their source."
_EXPLAINED = {
    _CORRECTED: "Copies of the files that you imported, under their own names. Reviewed"
    " corrections go into your own gaze tiers, in your own words. Other tiers stay as they are.",
    _IMPORTED: f"A copy for each video, in which none of your own tiers changes. {_OURS}",
    _UPLOADED: f"A copy for each video, in which none of your own tiers changes. {_OURS}",
    _NEW: f"One file for each video. {_OURS}",
}


def export_panel(workspace: Workspace) -> None:
    left, middle, right = st.columns([4, 3, 6])
    with left:
        source = pick_labels(workspace, "export_labels")
    format = middle.selectbox("Format", list(_FORMATS), format_func=_FORMATS.__getitem__)
    where = _NEW
    if format == "eaf":
        correctable = not source.run and bool(imports.homes(workspace))
        mine = [_CORRECTED] * correctable + [_IMPORTED] * imports.has_originals(workspace)
        where = right.selectbox("Write into", [*mine, _NEW, _UPLOADED])
    uploads = []
    if where == _UPLOADED:
        uploads = st.file_uploader("Your ELAN files", "eaf", accept_multiple_files=True)
    st.caption(_EXPLAINED[where])
    if not st.button("Export", disabled=where == _UPLOADED and not uploads):
        return
    own_files = [(upload.name, upload.getvalue()) for upload in uploads]
    with tempfile.TemporaryDirectory() as scratch, progress_bar() as progress:
        folder = Path(scratch, f"labels-{format}")
        result = export(
            workspace,
            folder,
            format,
            into=read_uploads(own_files, ReadOptions()) if own_files else (),
            into_imported=where == _IMPORTED,
            write_back=where == _CORRECTED,
            progress=progress,
            **source._asdict(),
        )
        _offer(result, folder)


def _offer(result: Exported, folder: Path) -> None:
    """One file as it is, several as a zip."""
    if result.files:
        path = result.files[0].path
        if result.files[1:]:
            path = Path(shutil.make_archive(str(folder), "zip", folder))
        st.download_button(
            f"Download {plain(path.name)}",
            path.read_bytes(),
            path.name,
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
        rows = [{"File": file.path.name, "Holds": file.holds} for file in result.files]
        st.dataframe(rows, hide_index=True, height="content" if len(rows) < 8 else 280)
    messages.show(result.failures, st.error)
    messages.show([note.removeprefix(f"{folder}{os.sep}") for note in result.notes], st.info)
