import subprocess
import sys

import pytest
import torch
from torchvision.models import get_model

from ecs_core.perception.resnet import resnet


@pytest.mark.parametrize("name", ["resnet18", "resnet50"])
def test_it_is_torchvisions_network(name):
    theirs, ours = get_model(name, num_classes=2), resnet(name, 2)
    ours.load_state_dict(theirs.state_dict())
    images = torch.randn(2, 3, 37, 50)
    assert torch.equal(ours(images), theirs(images))


def test_running_a_network_does_not_load_torchs_compiler():
    code = (
        "import sys, ecs_core.perception.xgaze, ecs_core.models.fsfnet.prediction;"
        "sys.exit('torch._dynamo' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
