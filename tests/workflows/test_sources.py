from dataclasses import replace

import pytest

from ecs_core.errors import EcsError
from ecs_core.labels import Span, Target
from ecs_core.workflows import sources
from ecs_core.workflows.consensus import merge_coders
from ecs_core.workflows.report import report
from ecs_core.workspace import codings
from tests.support.timelines import add_coding, add_run, drawn
from tests.support.workspaces import add_person


@pytest.fixture
def person(workspace):
    return add_person(workspace, seconds=10)


def best(workspace, person):
    source = sources.choose(workspace, person.id)
    assert sources.choose_all(workspace) == {person.id: source}
    return source


def test_an_experiment_does_not_displace_the_default_run_but_adjusted_targets_do(workspace, person):
    add_run(workspace, person, "default", "##########")
    add_run(workspace, person, "paper", "..........")
    assert best(workspace, person).describe(10_000) == "run default (not reviewed)"
    add_run(workspace, person, "mine", "#####.....", adjusted=True)
    assert best(workspace, person).name == "mine"


def test_the_consensus_comes_first_then_the_most_reviewed_coding(workspace, person):
    add_run(workspace, person, "default", "##########")
    add_coding(workspace, person, "idle", "          ")
    assert best(workspace, person).kind == "run"
    add_coding(workspace, person, "ann", "####      ")
    add_coding(workspace, person, "bob", "##        ")
    assert best(workspace, person).describe(10_000) == "coder ann (40% reviewed)"
    add_coding(workspace, person, "consensus", "###       ")
    assert best(workspace, person).name == "consensus"


def test_a_blank_rest_comes_from_the_run_and_stays_unreviewed(workspace, person):
    add_run(workspace, person, "default", "111111..xx", [Target("t1", "camera")])
    add_coding(workspace, person, "ann", "11..      ", [Target("t1", "partner")])
    labels, blank = sources.load(workspace, best(workspace, person))
    assert not blank
    assert labels.intervals == drawn("11..22..xx").intervals
    assert [target.name for target in labels.targets] == ["partner", "camera"]
    assert labels.reviewed == ((0, 4000),)


def test_a_named_coder_gets_nothing_from_a_run(workspace, person):
    add_run(workspace, person, "default", "##########")
    add_coding(workspace, person, "ann", "##..      ")
    source = sources.choose(workspace, person.id, coder="ann")
    labels, (blank,) = sources.load(workspace, source)
    assert (labels, blank.start_ms) == (drawn("##..      "), 4000)


def test_unknown_names_are_refused_with_the_known_ones(workspace, person):
    add_run(workspace, person, "default", "##########")
    with pytest.raises(EcsError, match=r"no run of that name.*default"):
        sources.choose_all(workspace, run="defualt")
    with pytest.raises(EcsError, match="both a run and a coder"):
        sources.choose_all(workspace, run="default", coder="ann")


def test_a_re_annotated_stretch_does_not_keep_the_run_from_the_blank_ones(workspace, person):
    add_run(workspace, person, "default", "........##")
    labels = replace(drawn("##..#.##  "), reviewed=(Span(0, 3000), Span(6000, 8000)))
    codings.start(workspace, person.id, "ann", labels, origin="a file")
    labels, blank = sources.load(workspace, best(workspace, person))
    assert (labels.intervals, blank) == (drawn("##..#.####").intervals, ())


@pytest.mark.parametrize("codings_drawn", [("##.#", "#..#"), ("#..#", "##.#")])
def test_an_open_disagreement_is_filled_like_the_rest(workspace, person, codings_drawn):
    add_run(workspace, person, "default", "........##")
    for coder, drawing in zip(("ann", "bob"), codings_drawn, strict=True):
        add_coding(workspace, person, coder, drawing)
    merge_coders(workspace)
    labels, blank = sources.load(workspace, best(workspace, person))
    assert (labels.intervals, blank) == (drawn("#..#....##").intervals, ())


@pytest.mark.parametrize(("later", "used"), [("###.###.  ", "consensus"), ("###.##....", "ann")])
def test_only_reviewing_more_takes_a_coder_past_the_consensus(workspace, person, later, used):
    ann = add_coding(workspace, person, "ann", "###.##..  ")
    add_coding(workspace, person, "bob", "##..##..  ")
    merge_coders(workspace)
    with workspace.write() as db:
        db.execute("UPDATE codings SET updated_at = '2020-01-01 00:00:00'")
        db.execute("UPDATE edits SET made_at = '2020-01-01 00:00:00'")
    codings.change(workspace, ann.id, lambda _: drawn(later), author="ann", action="edit")
    assert best(workspace, person).name == used
    (warning,) = report(workspace).warnings
    assert f"use the labels from {used}" in warning
