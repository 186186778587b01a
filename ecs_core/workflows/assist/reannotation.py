"""Putting a run's labels back into a coding that went wrong."""

from collections.abc import Iterable
from dataclasses import replace

from ecs_core.errors import EcsError
from ecs_core.labels import FrameTable, Labels, Span, spans
from ecs_core.workflows import sources
from ecs_core.workspace import Workspace, codings, persons, runs, videos
from ecs_core.workspace.database import WorkspaceLike


def reannotate(
    workspace: WorkspaceLike,
    coding_id: int,
    where: Iterable[tuple[int, int]] | None = None,
    *,
    author: str,
) -> int:
    """Put the best run's labels, unreviewed, into stretches of a coding, or into all of it.

    It is one edit, so the earlier version stays in the history. Return the revision.
    """
    workspace = Workspace.of(workspace)
    coding = codings.get(workspace, coding_id)
    subject = f"{coding.coder}'s coding"
    if coding.blind:
        raise EcsError(subject, "it is blind, so it takes no machine labels", "Recode by hand.")
    run = sources.best_run(runs.of_person(workspace, coding.person_id))
    if run is None:
        raise EcsError(subject, "this person has no machine labels", "Analyse the video first.")
    frames = videos.frame_table(workspace, persons.get(workspace, coding.person_id).video_id)
    machine, chosen = runs.labels(workspace, run.id), None if where is None else spans.union(where)

    def renew(labels: Labels) -> Labels:
        end_ms = max([frames.duration_ms, *(row[1] for row in labels.intervals + labels.reviewed)])
        stretches = (Span(0, end_ms),) if chosen is None else chosen
        renewed = sources.borrow(labels, _named_like(labels, machine, frames), stretches)
        return replace(renewed, reviewed=spans.subtract(labels.reviewed, stretches))

    return codings.change(workspace, coding_id, renew, author=author, action="re-annotate")


def _named_like(coded: Labels, machine: Labels, frames: FrameTable) -> Labels:
    """Call the machine's targets what the coder mostly calls their frames.

    A spot that is no contact and that the coder has no word for becomes plain looking away.
    """
    theirs, ours = frames.values(coded), frames.values(machine)
    targets, unnamed = [], set()
    for target in machine.targets:
        during = theirs[ours == target.id]
        alike = (t for t in coded.targets if t.contact == target.contact)
        count, name = max((((during == t.id).sum(), t.name) for t in alike), default=(0, ""))
        if 3 * count > len(during):
            targets.append(target._replace(name=name))
        elif target.contact or target in coded.targets:
            targets.append(target)
        else:
            unnamed.add(target.id)
    return Labels(tuple(i for i in machine.intervals if i.value not in unnamed), tuple(targets))
