"""Whether imported labels are new, already here, or would take the place of someone's work."""

from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from ecs_core.errors import EcsError
from ecs_core.formats.own import Kind
from ecs_core.labels import Labels, spans
from ecs_core.workspace import Workspace, codings, imports, runs
from ecs_core.workspace.imports import RUN_ORIGIN, Origin
from ecs_core.workspace.runs import Run

DEFAULT_NAME = "imported"
"""Of the coder or run, where neither the user nor the file gives one."""
Outcome = Literal["new", "updated", "unchanged"]


class Change(NamedTuple):
    outcome: Outcome
    revision: int | None = None
    """Of the coding that is there."""


def digest(labels: Labels) -> str:
    """The same for labels that mean the same, whatever their targets' ids."""
    names = {target.id: (target.name, bool(target.contact)) for target in labels.targets}
    rows = [(*row[:2], names.get(row.value, row.value), row.note) for row in labels.intervals]
    reviewed = [tuple(span) for span in spans.union(labels.reviewed)]
    return sha256(ascii((rows, reviewed)).encode()).hexdigest()


def change_for(
    workspace: Workspace,
    path: Path,
    person_id: int | None,
    kind: Kind,
    name: str,
    new: Origin,
    *,
    replace: bool,
) -> Change:
    """Unasked, labels give way only to a newer version of the very file that they came from."""
    if person_id and kind == "coder" and (coding := codings.find(workspace, person_id, name)):
        now, revision = digest(codings.labels(workspace, coding.id)), coding.revision
        last = imports.origin(workspace, coding.id)
        untouched = not (last or coding.revision or coding.reviewed_ms)
    elif person_id and kind == "run" and (run := _run(workspace, person_id, name)):
        now, revision, untouched = digest(runs.labels(workspace, run.id)), None, False
        last = Origin(run.settings[RUN_ORIGIN], now) if RUN_ORIGIN in run.settings else None
    else:
        return Change("new")
    if new.digest == now or (last and last.digest == new.digest and not replace):
        return Change("unchanged", revision)
    if untouched or replace or last == Origin(new.file, now):
        return Change("updated", revision)
    made = f"from {last.file}" if last and last.digest == now else "made or corrected here"
    raise EcsError(
        path,
        f"{kind} {name} already has other labels for this person, {made}",
        f"Keep both with another --{kind} name, or pass --replace.",
    )


def free_run_name(workspace: Workspace, person_id: int, name: str, new: Origin) -> str:
    """A run that was made here keeps its name, and another with that name goes beside it."""
    run = _run(workspace, person_id, name)
    if not run or RUN_ORIGIN in run.settings:
        return name
    same = digest(runs.labels(workspace, run.id)) == new.digest
    return name if same else f"{name} ({DEFAULT_NAME})"


def _run(workspace: Workspace, person_id: int, name: str) -> Run | None:
    return next((run for run in runs.of_person(workspace, person_id) if run.name == name), None)
