"""Writing a document in the format that its file's extension names."""

from pathlib import Path

from ecs_core.errors import EcsError, refuse_existing
from ecs_core.files import PathLike, atomic
from ecs_core.formats import textgrid
from ecs_core.formats.document import Document, check
from ecs_core.formats.tables import by_row, elan_text

EXTENSIONS = {"csv": ".csv", "eaf": ".eaf", "txt": ".txt", "textgrid": ".TextGrid"}


def write(document: Document, path: PathLike, *, overwrite: bool = False) -> None:
    path = Path(path)
    save(path, render(document, path), overwrite=overwrite)


def render(document: Document, path: Path) -> str:
    """What `write` would put in that file."""
    check(document)
    suffix = path.suffix.lower()
    if suffix == ".csv":
        return by_row.render(document)
    if suffix in (".txt", ".tsv"):
        return elan_text.render(document)
    if suffix not in (".eaf", ".textgrid"):
        known = ", ".join(EXTENSIONS.values())
        raise EcsError(path, "its extension names no format", f"End the name with one of {known}.")
    if len(names := list(document.recordings())) > 1:
        raise EcsError(
            document.path,
            f"it covers {len(names)} recordings, and a {path.suffix} file holds one",
            f"Choose one with --recording ({', '.join(names[:5])}), or write .csv or .txt.",
        )
    if suffix == ".textgrid":
        return textgrid.render(document)
    from ecs_core.formats.eaf import writer as eaf

    return eaf.render(document)


def save(path: Path, text: str, *, overwrite: bool) -> None:
    if not overwrite:
        refuse_existing(path)
    with atomic(path) as partial:
        partial.write_text(text, "utf-8", "replace", newline="")
