"""Storing what a coder changes."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ecs_core.errors import ConflictError, EcsError, ForbiddenError
from ecs_core.labels import Labels, Patch
from ecs_core.workflows.review.blindness import is_blind
from ecs_core.workspace import Workspace, codings, persons, runs, settings, videos
from ecs_core.workspace.codings import Coding
from ecs_core.workspace.team import Viewer


@dataclass(frozen=True)
class Step:
    """An edit as the editor sends it. `key` makes a retry harmless."""

    key: str
    action: str
    patch: Patch


def workspace_key(workspace: Workspace) -> str:
    """Tells a workspace from any other that the same address may serve, a copy of it too."""
    if not settings.get(workspace, "review.salt"):
        with workspace.write():
            salt = settings.get(workspace, "review.salt", secrets.token_hex())
            settings.put(workspace, "review.salt", salt)
    salted = settings.get(workspace, "review.salt").encode() + bytes(workspace.root)
    return hashlib.sha256(salted).hexdigest()[:12]


def save(
    workspace: Workspace,
    person_id: int,
    viewer: Viewer,
    steps: Sequence[Step],
    *,
    author: str,
    coding_id: int | None,
    base_revision: int,
    run_id: int | None,
    blind: bool,
) -> tuple[int, int]:
    """Store all of the steps in the viewer's coding, or none. Return its id and revision.

    `coding_id` is `None` for edits made on a draft: they start a coding from `run_id`, or from
    nothing. `blind` says that the draft was shown blind.
    """
    with workspace.write():
        coding = codings.find(workspace, person_id, viewer.name)
        if coding_id is not None and (coding is None or coding.id != coding_id):
            raise _changed(viewer)
        # A draft's edits meet a stored coding only as a retry, and that one is past revision 0.
        if coding_id is None and (base_revision or (coding and coding.revision == 0)):
            raise _changed(viewer)
        coding = coding or _start(workspace, person_id, viewer, run_id, blind)
        _check_times(workspace, coding, steps)
        for base, step in enumerate(steps, base_revision):
            revision = codings.edit(
                workspace,
                coding.id,
                step.patch,
                base_revision=base,
                author=author,
                action=step.action,
                key=step.key,
            )
            if revision != base + 1:
                raise _changed(viewer)
    return coding.id, base_revision + len(steps)


def flag_everywhere(
    workspace: Workspace, coder: str, contact: Mapping[str, bool], *, author: str
) -> int:
    """Say which names count as contact in all of a coder's codings. Return how many changed.

    Each gets one edit that Undo takes back. Blind codings are their coder's alone to change.
    """

    def flag(labels: Labels) -> Labels:
        flagged = (t._replace(contact=contact.get(t.name, t.contact)) for t in labels.targets)
        return replace(labels, targets=tuple(flagged))

    signed = f"{author} (all codings)"  # so that it has no say in which coding opens
    with workspace.write():
        return sum(
            codings.change(workspace, coding.id, flag, author=signed, action="edit targets")
            > coding.revision
            for coding in codings.by_coder(workspace, coder)
            if coder == author or not coding.blind
        )


def _start(
    workspace: Workspace, person_id: int, viewer: Viewer, run_id: int | None, blind: bool
) -> Coding:
    persons.get(workspace, person_id)
    if run_id is None:
        blind = blind and is_blind(workspace, person_id, viewer)
        return codings.start(
            workspace, person_id, viewer.name, Labels(), origin="nothing", blind=blind
        )
    if viewer.blind:
        raise ForbiddenError(viewer.name, "a blind coder cannot start from a run", "Reload.")
    run = runs.get(workspace, run_id)
    if run.person_id != person_id:
        raise EcsError(f"run {run.name}", "it labels another person", "Reload the page.")
    labels = runs.labels(workspace, run_id)
    return codings.start(
        workspace, person_id, viewer.name, labels, origin=f"run {run.name}", run_id=run_id
    )


def _check_times(workspace: Workspace, coding: Coding, steps: Sequence[Step]) -> None:
    video = videos.get(workspace, persons.get(workspace, coding.person_id).video_id)
    end_ms = max((_end_ms(step.patch.added) for step in steps), default=0)
    # Imported labels may end a little after the last frame, and undo has to bring those back.
    if end_ms > video.duration_ms and all(
        end_ms > _end_ms(edit.patch.added) for edit in codings.history(workspace, coding.id)
    ):
        raise EcsError(
            f"edit ending at {end_ms} ms",
            f"{video.name} ends at {video.duration_ms} ms",
            "Keep labels within the video.",
        )


def _end_ms(labels: Labels) -> int:
    return max((row[1] for row in labels.intervals + labels.reviewed), default=0)


def _changed(viewer: Viewer) -> ConflictError:
    return ConflictError(f"{viewer.name}'s coding", "it was changed elsewhere", "Reload it.")
