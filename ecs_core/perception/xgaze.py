"""The ETH-XGaze network: a ResNet from a normalised face to gaze angles and features."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ecs_core.perception.convolutions import OneByOne, for_inference
from ecs_core.perception.device import mixed_precision, on_each_core, shrinking
from ecs_core.perception.resnet import resnet
from ecs_core.tracks import Floats
from ecs_core.video.picture import Pixels

T = TypeVar("T")

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def layout(weights: Mapping[str, T]) -> tuple[str, nn.Module, dict[str, T]]:
    """A checkpoint's architecture, an unfilled network, and the weights under its names."""
    if not any(name.startswith("gaze_network.") for name in weights):
        return "resnet18", resnet("resnet18", 2), dict(weights)
    body = {
        name.removeprefix("gaze_network.").removeprefix("module."): value
        for name, value in weights.items()
        if ".fc." not in name  # ImageNet's classifier is still in the file, unused
    }
    renamed = {name.replace("gaze_fc.0.", "fc."): value for name, value in body.items()}
    return "resnet50", resnet("resnet50", 2), renamed


class GazeNetwork:
    """A filled ResNet, rearranged to run fast on one device."""

    def __init__(self, network: nn.Module, device: torch.device) -> None:
        *body, self._head = for_inference(network.to(device)).children()
        self._body = nn.Sequential(OneByOne(*body[:6]), *body[6:])
        self._device = device
        self._mean, self._deviation = 255 * torch.tensor([MEAN, DEVIATION], device=device)
        self._batch = 8 if device.type == "cpu" else 128

    def __call__(self, faces: Iterable[Pixels]) -> tuple[Floats, Floats]:
        """From n (224, 224, 3) RGB faces to (n, 2) pitch and yaw in radians and (n, d) features."""
        rest = iter(faces)
        batches = iter(lambda: list(islice(rest, self._batch)), [])
        features = torch.cat(on_each_core(self._fitting, batches, self._device))
        return self._head(features).cpu().numpy(), features.cpu().numpy()

    def _fitting(self, faces: list[Pixels]) -> Tensor:
        """In as many pieces as the device's memory needs."""
        pixels = torch.from_numpy(np.array(faces))
        features, self._batch = shrinking(
            lambda size: torch.cat([self._features(some) for some in pixels.split(size)]),
            self._batch,
        )
        return features

    @torch.inference_mode()
    def _features(self, pixels: Tensor) -> Tensor:
        scaled = ((pixels.to(self._device) - self._mean) / self._deviation).permute(0, 3, 1, 2)
        with mixed_precision(self._device):
            return self._body(scaled).flatten(1).float()
