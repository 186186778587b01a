"""The benchmark's three doors lead to the same workspace. Nothing here is timed."""

import ecs_core
from benchmarks.doors import study, visits
from benchmarks.doors.features import EVERYDAY
from benchmarks.doors.study import Study


def test_every_door_gives_the_same_scores(sample_video, tmp_path, page):
    studies = [Study(tmp_path, tmp_path / door) for door in ("app", "command", "api")]
    study.make(studies[0], [sample_video], 1)

    visits.in_page(page, studies[0], EVERYDAY)
    visits.by_command(studies[1], EVERYDAY)
    visits.by_api(studies[2], EVERYDAY)

    app, command, api = (
        {row.name: row.scores for row in ecs_core.compare(one.workspace, "first").standings}
        for one in studies
    )
    assert app.keys() == {"default", "other"}
    assert app == command == api
