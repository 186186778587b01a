"""Tiny trainings, and ways to interrupt them."""

import numpy as np
import torch

from ecs_core.errors import CancelledError
from ecs_core.models.fsfnet import backbones
from ecs_core.models.learning.examples import Example

TINY_MSTCN = {"rounds": 2, "epochs": 1, "epoch_steps": 2}


def tiny_fsfnet(folder):
    """Settings for a few steps on a random backbone, so that nothing is downloaded."""
    torch.manual_seed(0)
    torch.save(backbones.build("resnet18").state_dict(), file := folder / "backbone.pt")
    return {
        "backbone_file": file,
        "backbone": "resnet18",
        "epochs": 2,
        "epoch_steps": 2,
        "batch": 4,
    }


def example(video="a", frames=200, seed=0, **fields):
    """Bouts of 20 frames, which the second feature gives away."""
    rng = np.random.default_rng(seed)
    classes = np.repeat(rng.permutation(-(-frames // 20)) % 2, 20)[:frames].astype(np.int8)
    features = rng.normal(0, 0.3, (frames, 4)).astype(np.float32)
    features[:, 1] += 2 * classes - 1
    defaults = {"classes": classes, "reviewed": np.zeros(frames, bool), "teacher": classes}
    return Example(video, features, **defaults | fields)


def stop_after(reports, error=CancelledError, doing="epoch"):
    """A progress callback that lets this many training steps pass."""
    left = [reports]

    def progress(share, text):
        left[0] -= doing in text
        if left[0] < 0:
            raise error

    return progress


def same_weights(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)
