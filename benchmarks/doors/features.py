"""Each feature as the app, the command line and the Python API offer it, in a study's order."""

from collections.abc import Callable
from dataclasses import dataclass

import ecs_core
from benchmarks.doors.app import App
from benchmarks.doors.study import CODERS, Study
from benchmarks.timing import ECS, run
from ecs_core.workflows.assist import scatter_ranking
from ecs_core.workflows.reports.video import labelled_videos
from ecs_core.workspace import Workspace, codings, runs, videos

FIRST, SECOND = CODERS


@dataclass(frozen=True)
class Feature:
    """A door that lacks the feature is `None`."""

    name: str
    app: Callable[[App, Study], object] | None
    command: Callable[[Study], object] | None
    api: Callable[[Study], object]
    stored: Callable[[Workspace], bool] = lambda _: True
    """Whether the workspace holds what the feature should have put there."""


def _ecs(study: Study, *words: object) -> None:
    run(*ECS, *words, "-w", study.workspace)


def _labels_every_video(name: str) -> Callable[[Workspace], bool]:
    return lambda workspace: len(runs.named(workspace, name)) >= len(videos.every(workspace)) > 0


def _importing(coder: str) -> Feature:
    return Feature(
        f"Import the {coder} coder's ELAN files",
        lambda app, s: app.import_files(s.coded(coder), coder),
        lambda s: _ecs(s, "import", s.coded(coder), "--coder", coder),
        lambda s: ecs_core.import_annotations(s.coded(coder), s.workspace, coder=coder),
        lambda workspace: coder in codings.coders(workspace),
    )


def _model(kind: str, title: str) -> tuple[Feature, Feature]:
    name = f"{kind}-1"
    training = Feature(
        f"Train {title}",
        lambda app, _: app.train(title, name),
        lambda s: _ecs(s, "train", kind, "--name", name),
        lambda s: ecs_core.train(s.workspace, kind, name),
        lambda workspace: name in {card.name for card in ecs_core.list_models(workspace).cards},
    )
    prediction = Feature(
        f"Label with {title}",
        lambda app, _: app.predict(),
        lambda s: _ecs(s, "predict", name),
        lambda s: ecs_core.predict(s.workspace, name),
        _labels_every_video(name),
    )
    return training, prediction


EVERYDAY = (
    Feature(
        "Analyse",
        lambda app, s: app.add(s.recordings),
        lambda s: _ecs(s, "analyze", s.recordings),
        lambda s: ecs_core.analyze(s.recordings, s.workspace),
        _labels_every_video(runs.DEFAULT),
    ),
    *map(_importing, CODERS),
    Feature(
        "Import per-frame predictions",
        lambda app, s: app.import_files(s.predictions, "other"),
        lambda s: _ecs(s, "import", s.predictions, "--run", "other"),
        lambda s: ecs_core.import_annotations(s.predictions, s.workspace, run="other"),
        _labels_every_video("other"),
    ),
    Feature(
        "Rank codings by their gaze scatter",
        lambda app, _: app.check_scatter(),
        None,
        lambda s: scatter_ranking(s.workspace),
    ),
    Feature(
        "Leaderboard",
        lambda app, _: app.leaderboard(),
        lambda s: _ecs(s, "compare", FIRST),
        lambda s: ecs_core.compare(s.workspace, FIRST),
    ),
    Feature(
        "Agreement",
        lambda app, _: app.agreement(),
        lambda s: _ecs(s, "agreement"),
        lambda s: ecs_core.agreement(s.workspace),
    ),
    Feature(
        "Report",
        lambda app, _: app.report(),
        lambda s: _ecs(s, "report", "--out", s.work / "report"),
        lambda s: ecs_core.report(s.workspace, s.work / "report"),
    ),
    Feature(
        "Export to ELAN",
        lambda app, _: app.export(),
        lambda s: _ecs(s, "export", "--format", "eaf", "--out", s.work / "exported"),
        lambda s: ecs_core.export(s.workspace, s.work / "exported", "eaf"),
    ),
    Feature(
        "Evaluate two folders",
        None,
        lambda s: run(*ECS, "evaluate", s.coded(FIRST), s.coded(SECOND)),
        lambda s: ecs_core.evaluate(s.coded(FIRST), s.coded(SECOND)),
    ),
    Feature(
        "Check the workspace",
        lambda app, _: app.check(),
        lambda s: _ecs(s, "check"),
        lambda s: ecs_core.check(s.workspace),
    ),
)

FEATURES = (
    *EVERYDAY,
    Feature(
        "Draw the labels on every video",
        None,
        lambda s: _ecs(s, "report", "--videos", "--out", s.work / "drawn"),
        lambda s: labelled_videos(s.workspace, s.work / "drawn"),
    ),
    *_model("svm", "SVM"),
    *_model("mstcn", "MS-TCN++"),
    *_model("fsfnet", "FSFNet"),
)
