"""Links from annotation files to videos."""

import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ecs_core.errors import EcsError
from ecs_core.formats import own
from ecs_core.formats.document import Document, Medium

_SOUND = (".wav", ".mp3", ".m4a", ".flac", ".ogg", ".aif", ".aiff")


def link(video: Path, folder: Path) -> Medium:
    """The link for a file that will be in `folder`. ELAN leaves spaces in URLs as they are."""
    url = "file:///" + video.as_posix().lstrip("/")
    folder = folder.resolve()
    if video.anchor != folder.anchor:
        return Medium(url)
    relative = Path(os.path.relpath(video, folder)).as_posix()
    return Medium(url, 0, relative if relative.startswith("../") else f"./{relative}")


def linked_path(url: str) -> PurePosixPath:
    """The folders and name in a link, whichever system wrote it."""
    return PurePosixPath(re.sub(r"(?i)^file:/*", "", unquote(url).replace("\\", "/")))


def pictures(document: Document) -> list[Medium]:
    """The linked media that are not sound alone."""
    return [medium for medium in document.media if not _is_sound(medium)]


def on_one_clock(first: Document, second: Document) -> tuple[Document, Document]:
    """Two files about one video, in its time if their own times may count from different points.

    Our exports and predictions count from the first frame. A file that links no medium is taken
    to count as the other does, since it may be that file's text export.
    """
    pair = (first, second)
    exported = own.video_of([*first.tiers, *second.tiers])
    if not all(one.media or one.predicted or own.is_export(one) for one in pair):
        return pair
    name = linked_path(exported.value).name if exported else None
    origins = []
    for document in pair:
        same = [medium for medium in pictures(document) if linked_path(medium.url).name == name]
        origins.append({medium.origin_ms for medium in same or pictures(document)} or {0})
    if origins[0] == origins[1]:
        return pair
    for document, found in zip(pair, origins, strict=True):
        if len(found) > 1:
            raise EcsError(
                document.path,
                f"its media have offsets of {sorted(found)} ms, and it is unclear which applies",
                "Import both files with --video, and evaluate them in the workspace.",
            )
    return first.shifted(min(origins[0])), second.shifted(min(origins[1]))


def mime_type(medium: Medium) -> str:
    """One of the types that ELAN itself writes."""
    known = {".mp4": "video/mp4", ".mpg": "video/mpeg", ".mov": "video/quicktime"}
    known[".wav"] = "audio/x-wav"
    suffix = linked_path(medium.url).suffix.lower()
    return known.get(suffix, "audio/*" if _is_sound(medium) else "video/*")


def _is_sound(medium: Medium) -> bool:
    return linked_path(medium.url).suffix.lower() in _SOUND
