"""Going through the features by one door. Each visit gives the seconds by feature."""

import sys
from collections.abc import Callable, Iterable
from functools import partial

from playwright.sync_api import Page

from benchmarks.doors.app import App
from benchmarks.doors.features import Feature
from benchmarks.doors.study import Study
from benchmarks.timing import timed
from ecs_core.workspace import Workspace
from tests.support.server import SCREEN, Server, chromium


def by_app(study: Study, features: Iterable[Feature]) -> dict[str, float]:
    with chromium() as browser:
        return in_page(browser.new_page(viewport=SCREEN), study, features)


def in_page(page: Page, study: Study, features: Iterable[Feature]) -> dict[str, float]:
    with Server(study.workspace) as server:
        app = App(page, Workspace(study.workspace))
        app.open(server.link())
        return {f.name: _seconds(f, partial(f.app, app), study) for f in features if f.app}


def by_command(study: Study, features: Iterable[Feature]) -> dict[str, float]:
    return {f.name: _seconds(f, f.command, study) for f in features if f.command}


def by_api(study: Study, features: Iterable[Feature]) -> dict[str, float]:
    return {f.name: _seconds(f, f.api, study) for f in features}


DOORS = {"App": by_app, "Command": by_command, "API": by_api}


def _seconds(feature: Feature, use: Callable[[Study], object], study: Study) -> float:
    seconds = timed(partial(use, study)).wall_s
    assert feature.stored(Workspace(study.workspace)), f"{feature.name} stored too little"
    print(f"{study.work.name}: {feature.name}, {seconds:.2f} s", file=sys.stderr, flush=True)
    return seconds
