"""Wu and Sugano's Tables 1 to 3, run on a workspace."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from ecs_core import metrics
from ecs_core.errors import EcsError
from ecs_core.files import PathLike, atomic
from ecs_core.labels import Labels
from ecs_core.models import svm
from ecs_core.models.learning import examples, unfinished
from ecs_core.models.learning.examples import Example
from ecs_core.models.mstcn import self_training
from ecs_core.models.mstcn.network import MSTCN
from ecs_core.models.mstcn.prediction import predict
from ecs_core.models.settings import FPS, MstcnSettings, resolve
from ecs_core.perception.device import choose
from ecs_core.progress import Progress, portion, silent
from ecs_core.tracks import Bools, Floats
from ecs_core.workflows.comparison.failures import LENGTHS_S
from ecs_core.workflows.training import inputs, teaching
from ecs_core.workflows.training.inputs import Stretch, Subject
from ecs_core.workflows.training.references import References, of_authors, of_coder
from ecs_core.workspace import Workspace, persons, videos
from ecs_core.workspace.database import WorkspaceLike
from ecs_core.workspace.persons import Person

_PLANES = {"Camera plane": "paper-camera", "Cylinder": "paper"}
_FIGURES = ("accuracy", "edit", "f1@10", "f1@25", "f1@50", "kappa")


@dataclass(frozen=True)
class Row:
    method: str
    seen: str
    """Whether the method had the test videos to learn from. None has their reference labels."""
    tracklets: int
    values: dict[str, float | None]


@dataclass(frozen=True)
class Tables:
    tables: dict[str, list[Row]]
    notes: list[str]
    failures: list[EcsError]

    def markdown(self) -> str:
        head = "| | Accuracy | Edit | F1@10 | F1@25 | F1@50 | Kappa | Tracklets | Saw the videos |"
        lines = []
        for title, rows in self.tables.items():
            lines += [f"## {title}", "", head, "|---" * 9 + "|"]
            for row in rows:
                figures = ["–" if (v := row.values[f]) is None else f"{v:.2f}" for f in _FIGURES]
                lines.append(
                    f"| {row.method} | {' | '.join(figures)} | {row.tracklets} | {row.seen} |"
                )
            lines.append("")
        return "\n".join([*lines, *self.notes])


def reproduce(
    workspace: WorkspaceLike,
    *,
    authors: PathLike | None = None,
    coder: str | None = None,
    preset: str = "quick",
    device: str = "auto",
    changes: dict[str, Any] | None = None,
    progress: Progress = silent,
) -> Tables:
    """Learn from the paper's pseudo-labels on the videos without references; test on the rest.

    The references are the `authors`' published files, which are imported on the way, or else a
    coder's reviewed stretches. `changes` replace settings of MS-TCN++. A stopped run resumes.
    """
    workspace = Workspace.of(workspace)
    settings = cast(MstcnSettings, resolve("mstcn", preset, changes or {}))
    choose(device)
    if authors:
        references = of_authors(workspace, Path(authors).expanduser())
    else:
        references = of_coder(workspace, coder)
    if not references.tracklets:
        raise next(iter(references.failures), None) or EcsError(
            workspace.root,
            "no analysed video has 4 s of reference labels",
            "Review or import some, or analyse the authors' videos under their YouTube ids.",
        )
    analysed = {video.id: video.analysis for video in videos.every(workspace) if video.analysis}
    unlabelled = [id_ for id_ in analysed if id_ not in references.video_ids]
    taken = set((unlabelled or list(analysed))[: settings.max_videos])
    teachers = [person for person in persons.every(workspace) if person.video_id in taken]
    key = repr(
        [settings, teachers, analysed, [(r.frame[0], r.seconds) for r in references.tracklets]]
    )
    folder = workspace.root / "derived" / f"tables-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    test, found = _Test(workspace, references, settings.features), {}
    for number, (plane, teacher) in enumerate(_PLANES.items()):
        part = portion(progress, number / 2, (number + 1) / 2)
        own = replace(settings, teacher=teacher)
        found[plane] = _methods(workspace, teachers, test, own, device, folder / teacher, part)
    unfinished.clear(folder)
    notes = [
        f"Trained on the pseudo-labels of {len(taken)} videos with {settings.features} features"
        f" and the {preset} preset. Tested on {len(references.video_ids)} videos by the"
        f" {references.convention} convention.",
        *references.notes,
    ]
    tables = _tables(test, found, settings.rounds, "no" if unlabelled else "yes")
    return Tables(tables, notes, references.failures)


class _Test:
    """The test tracklets with their features. A prediction is their frames end to end."""

    def __init__(self, workspace: Workspace, references: References, features: str) -> None:
        self.references = references
        subjects = dict.fromkeys(r.who for r in references.tracklets if r.who)
        self._stretches = {
            who: inputs.read(workspace, who, features, FPS).stretches for who in subjects
        }

    def predict(self, model: Callable[[Subject, list[Stretch]], list[Floats]]) -> Bools:
        contact = {}
        for who, stretches in self._stretches.items():
            rows = inputs.per_row(who, stretches, model(who, stretches), FPS) > 0.5
            contact[who] = np.zeros(len(who.frames), bool)
            contact[who][who.track.frame] = rows & who.track.visible
        return np.concatenate(
            [
                contact[r.who][r.frame] if r.who else np.zeros(len(r.frame), bool)
                for r in self.references.tracklets
            ]
        )

    def row(self, method: str, seen: str, prediction: Bools, from_s: float = 0) -> Row:
        tracklets = self.references.tracklets
        parts = np.split(prediction, np.cumsum([len(r.frame) for r in tracklets])[:-1])
        pairs = [
            (r.states, p) for r, p in zip(tracklets, parts, strict=True) if r.seconds >= from_s
        ]
        values = metrics.count(pairs, self.references.convention).scores().to_json()
        return Row(method, seen, len(pairs), {figure: values[figure] for figure in _FIGURES})


def _methods(
    workspace: Workspace,
    teachers: list[Person],
    test: _Test,
    settings: MstcnSettings,
    device: str,
    folder: Path,
    progress: Progress,
) -> dict[str, Bools]:
    """The predictions of everything that learns from one plane's pseudo-labels."""

    def pseudo_labelled(who: Subject, stretches: list[Stretch]) -> list[Example]:
        teacher = teaching.teacher_labels(workspace, who, settings.teacher)
        return list(teaching.examples(who, stretches, teacher, Labels()))

    def gather() -> Iterator[Example]:
        for done, person in enumerate(teachers):
            progress(0.1 * done / len(teachers), "Making pseudo-labels")
            if who := inputs.subject(workspace, person):
                stretches = inputs.read(workspace, who, settings.features, FPS).stretches
                yield from (e for e in pseudo_labelled(who, stretches) if (e.classes >= 0).any())

    def own_svm(who: Subject, stretches: list[Stretch]) -> list[Floats]:
        weights = svm.fit(pseudo_labelled(who, stretches), settings.seed)
        return [svm.predict(weights, stretch.features) for stretch in stretches]

    def after_round(number: int, network: MSTCN) -> None:
        prediction = test.predict(lambda _, found: predict(network, [s.features for s in found]))
        with atomic(folder / f"round {number}.npy") as partial:
            np.save(partial, prediction)

    if not unfinished.has_checkpoint(folder):
        examples.store(gather(), folder)
    data = examples.restore(folder)
    data = examples.holding_out(data, examples.fifth(data, settings.seed))
    examples.require_enough(data, FPS)
    learning = portion(progress, 0.1, 0.95)
    self_training.train(data, settings, choose(device), folder, learning, after_round)
    progress(0.95, "Fitting the SVMs")
    generic = svm.fit([example for example in data if not example.held_out], settings.seed)
    return {
        "own": test.predict(own_svm),
        "generic": test.predict(lambda _, found: [svm.predict(generic, s.features) for s in found]),
        **{path.stem: np.load(path) for path in folder.glob("round *.npy")},
    }


def _tables(
    test: _Test, found: dict[str, dict[str, Bools]], rounds: int, seen: str
) -> dict[str, list[Row]]:
    last = f"round {rounds}"
    ours = found["Cylinder"][last]
    return {
        "Table 1: against video-dependent baselines": [
            test.row("Always contact", "no", np.ones_like(ours)),
            *(test.row(f"{plane} + per-video SVM", "yes", found[plane]["own"]) for plane in found),
            test.row("Cylinder + MS-TCN++", seen, ours),
        ],
        "Table 2: ablations": [
            *(test.row(f"{plane} + generic SVM", seen, found[plane]["generic"]) for plane in found),
            test.row("Camera plane + MS-TCN++", seen, found["Camera plane"][last]),
            *(
                test.row(f"Cylinder + MS-TCN++, round {n}", seen, found["Cylinder"][f"round {n}"])
                for n in range(1, rounds + 1)
            ),
        ],
        "Table 3: by tracklet length": [
            test.row(f"{seconds} s or more", seen, ours, seconds)
            for seconds in LENGTHS_S
            if seconds
        ],
    }
