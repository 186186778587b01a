import pytest

from ecs_core.errors import EcsError
from ecs_core.targets import adjust
from ecs_core.targets.default import discover
from ecs_core.targets.geometry import cylinder, regions
from tests.support.looks import BLINK, Look, named, perform

TRACK, FRAMES = perform([Look(2), BLINK, Look(2.8), Look(2, yaw=25), Look(3)])
LABELS = discover(TRACK, FRAMES).labels


def box_around(yaw):
    corners = [(yaw - 6, -6), (yaw + 6, -6), (yaw + 6, 6), (yaw - 6, 6)]
    return tuple(map(tuple, cylinder.to_mm(corners).tolist()))


def test_a_redrawn_target_takes_the_looks_in_its_outline_and_gives_up_the_rest():
    moved = adjust.redraw(LABELS, TRACK, FRAMES, "t1", box_around(25))
    assert named(moved) == [(5, 7, "camera")]
    assert adjust.redraw(moved, TRACK, FRAMES, "t1", box_around(0)).intervals == LABELS.intervals


def test_a_new_target_can_be_named_unticked_and_merged():
    drawn = adjust.rename(
        adjust.redraw(LABELS, TRACK, FRAMES, "t2", box_around(25)), "t2", " door "
    )
    assert named(drawn) == [(0, 5, "camera"), (5, 7, "door"), (7, 10, "camera")]
    assert adjust.set_contact(drawn, "t2", False).contact_values == {"contact", "t1"}
    merged = adjust.merge(drawn, FRAMES, "t2", "t1").check()
    assert named(merged) == [(0, 10, "camera")]
    (target,) = merged.targets
    assert regions.inside(cylinder.to_mm([(0, 0), (25, 0)]), target.outline_mm).all()


@pytest.mark.parametrize("name", [" ", "camera", "not_visible"])
def test_a_name_that_would_be_ambiguous_is_refused(name):
    drawn = adjust.redraw(LABELS, TRACK, FRAMES, "t2", box_around(25))
    with pytest.raises(EcsError, match="empty or already in use"):
        adjust.rename(drawn, "t2", name)


def test_a_lasso_around_nothing_is_refused():
    with pytest.raises(EcsError, match="no look rests inside"):
        adjust.redraw(LABELS, TRACK, FRAMES, "t1", box_around(-40))
