"""Which of a video's persons a file's tiers are about."""

import re
from collections.abc import Sequence

from ecs_core.formats import Document, MappingError
from ecs_core.workspace import Workspace, persons
from ecs_core.workspace.videos import Video

_DEFAULT_PERSON = re.compile(r"person\d+")
_RIVAL_SHARE = 0.5


def match_persons(
    workspace: Workspace, document: Document, video: Video, named: Sequence[str], *, chosen: bool
) -> dict[str, str]:
    """The video's person for each that the file names; they may be new while no face is known.

    With `chosen`, the user has assigned tiers, and those left over are left out.
    """
    everyone = persons.of_video(workspace, video.id, with_ignored=True)
    present = [person for person in everyone if not person.ignored]
    known = {person.name.casefold(): person.name for person in everyone}
    matched = {name: known[name.casefold()] for name in named if name.casefold() in known}
    others = [name for name in named if name not in matched]
    if len(named) == 1 and others and present and not chosen:
        main, name = present[0], others[0]
        anonymous = _DEFAULT_PERSON.fullmatch(main.name) and not _DEFAULT_PERSON.fullmatch(name)
        renamed = name == "person1" and len(present) == 1 and video.analysis
        if (not name or anonymous or renamed) and not _has_rival(workspace, present):
            return {name: main.name}
    if not (video.analysis and present) and not ("" in others and (present or named[1:])):
        return matched | {name: name or "person1" for name in others}
    if others and not (chosen and matched):
        example = f"{others[0]}=" if others[0] and named[1:] else ""
        choices = [person.name for person in present] or ["person1"]
        raise MappingError(
            document.path,
            f"it is not clear which person in {video.name} ({', '.join(choices)})"
            + (f" is {others[0]!r}" if others[0] else " its tiers are about"),
            f'Say so with --person "{example}{choices[0]}".',
        )
    return matched


def _has_rival(workspace: Workspace, present: Sequence[persons.Person]) -> bool:
    """Whether someone else is on screen so long that a file could as well be about them."""
    frames = [
        sum(end - start for _, start, end in persons.tracklets(workspace, person.id))
        for person in present[:2]
    ]
    return len(frames) > 1 and frames[1] >= _RIVAL_SHARE * frames[0]
