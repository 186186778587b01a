"""What a report says in words: whose labels these are, what they mean, and what is amiss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ecs_core.progress import Progress, silent
from ecs_core.workflows import consensus
from ecs_core.workflows.agreement import Agreement, agreement, double_coded
from ecs_core.workflows.reports.meaning import meaning
from ecs_core.workflows.reports.methods import methods
from ecs_core.workflows.reports.subjects import Subject, provenance
from ecs_core.workflows.wording import counted
from ecs_core.workspace import Workspace, codings, persons
from ecs_core.workspace.codings import CONSENSUS


@dataclass(frozen=True)
class Account:
    """It takes no pass over everybody's labels, only over those coded twice."""

    provenance: str
    definition: str
    """Of contact."""
    methods: str
    warnings: list[str]
    agreement: Agreement


def account(
    workspace: Workspace, everyone: Sequence[Subject], progress: Progress = silent
) -> Account:
    meant, agreed = meaning(workspace, everyone), agreement(workspace, progress=progress)
    origin = provenance(everyone)
    if absent := len(persons.every(workspace)) - len(everyone):
        origin += f" Left out, as they have no such labels: {counted(absent, 'person')}."
    warnings = [*meant.warnings, *_unfinished(workspace, everyone)]
    paragraph = methods(workspace, everyone, meant, agreed)
    return Account(origin, meant.definition, paragraph, warnings, agreed)


def _unfinished(workspace: Workspace, everyone: Sequence[Subject]) -> Iterator[str]:
    """Where a consensus is behind its coders, or is used with disagreements still open."""
    settled = {coding.person_id: coding for coding in codings.by_coder(workspace, CONSENSUS)}
    shared = double_coded(workspace) if settled else {}
    behind, undecided = [], 0
    for one in everyone:
        merged, theirs = settled.get(one.person.id), shared.get(one.person)
        if not (one.source.coding and merged and theirs):
            continue
        edited = any(coding.updated_at >= merged.updated_at for coding in theirs)
        if edited and consensus.is_outdated(workspace, one.person):
            behind.append(one)
        elif one.source.coding == merged and merged.reviewed_ms < one.video.duration_ms:
            undecided += len(consensus.of_person(workspace, one.person))
    if behind:
        _, video_name, person, source = behind[0]
        yield (
            f"Coders have changed their labels of {counted(len(behind), 'person')} since the"
            f" consensus, such as {person.name} in {video_name}, for whom the tables use the labels"
            f" from {source.name}. Update the consensus on Compare, under Settle disagreements."
        )
    if undecided:
        yield (
            f"The consensus has {counted(undecided, 'open disagreement')}, so its figures may still"
            " change. Finish it on Compare, under Settle disagreements."
        )
