"""The published weights cannot be fetched in tests: these have the same names and shapes."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torchvision.models import resnet18, resnet50

from ecs_core.errors import CancelledError, EcsError
from ecs_core.perception import hub
from ecs_core.workflows.add import add_videos
from ecs_core.workflows.gaze_network import run_gaze_network
from ecs_core.workspace import derived, network_gaze, runs
from tests.support.casts import Part, cast, clip


@pytest.fixture
def person(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("ECS_INSIGHTFACE", "off")
    monkeypatch.setattr(network_gaze, "_PART_FRAMES", 3)
    (video,) = add_videos(clip(tmp_path / "talk.mp4"), workspace).videos
    (found,) = cast(workspace, video, Part("a", 0, 5), Part("a", 7, 9))
    return found


def hub_file(path, **changes):
    """Whatever it sees, it answers pitch 0 and yaw 0."""
    weights = resnet18(num_classes=2).state_dict()
    weights |= {"fc.weight": torch.zeros(2, 512), "fc.bias": torch.zeros(2)} | changes
    save_file({name: value for name, value in weights.items() if value is not None}, path)
    return path


def test_the_hubs_resnet18_stores_gaze_features_and_a_run(workspace, person, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "from_hub", lambda *_: hub_file(tmp_path / "model.safetensors"))
    assert network_gaze.load(workspace, person, "gaze") is None

    assert not run_gaze_network(workspace).failures

    network, features = network_gaze.load(workspace, person, "features")
    gaze = network_gaze.load(workspace, person, "gaze")[1]
    assert features.shape == (7, 512)
    assert gaze == pytest.approx(derived.load_track(workspace, person).gaze, abs=0.06)
    (run,) = runs.named(workspace, "xgaze")
    assert run.settings["network"] == network


@pytest.mark.parametrize("prefix", ["gaze_network.", "gaze_network.module."])
def test_the_papers_resnet50_file_loads(workspace, person, tmp_path, prefix):
    weights = {prefix + name: value for name, value in resnet50().state_dict().items()}
    weights |= {"gaze_fc.0.weight": torch.zeros(2, 2048), "gaze_fc.0.bias": torch.tensor([0.5, 0])}
    torch.save({"epoch": 25, "model_state": weights}, tmp_path / "epoch_24_ckpt.pth.tar")

    run_gaze_network(workspace, checkpoint=tmp_path / "epoch_24_ckpt.pth.tar")

    network, features = network_gaze.load(workspace, person, "features")
    gaze = network_gaze.load(workspace, person, "gaze")[1]
    assert (features.shape, network[:8]) == ((7, 2048), "resnet50")
    assert gaze[:, 1] == pytest.approx(-np.sin(0.5), abs=0.06)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"layer3.1.conv2.weight": None}, "it lacks layer3.1.conv2.weight"),
        ({"fc.weight": torch.zeros(1000, 512)}, "fc.weight is"),
    ],
)
def test_it_never_runs_on_weights_that_are_not_the_files(
    workspace, person, tmp_path, changes, cause
):
    with pytest.raises(EcsError, match=cause):
        run_gaze_network(workspace, checkpoint=hub_file(tmp_path / "x.safetensors", **changes))
    assert (network_gaze.load(workspace, person, "gaze"), runs.names(workspace)) == (None, [])


def test_a_stopped_run_goes_on_from_its_finished_parts(workspace, person, tmp_path):
    checkpoint, shares = hub_file(tmp_path / "model.safetensors"), []

    def stop_halfway(share, doing):
        if share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        run_gaze_network(workspace, checkpoint=checkpoint, progress=stop_halfway)
    assert network_gaze.load(workspace, person, "gaze") is None
    run_gaze_network(workspace, checkpoint=checkpoint, progress=lambda s, _: shares.append(s))
    assert shares == pytest.approx([0, 4 / 7, 5 / 7, 6 / 7, 1])
