"""The CNN stems of FSFNet. Each makes one token of every 8 × 8 pixels."""

from collections import OrderedDict
from pathlib import Path
from typing import NamedTuple

from torch import Tensor, nn

from ecs_core.errors import EcsError
from ecs_core.models.checkpoints import fill, read_foreign
from ecs_core.perception.hub import from_hub
from ecs_core.perception.resnet import resnet


class Kind(NamedTuple):
    channels: int
    mean: tuple[float, float, float]
    deviation: tuple[float, float, float]
    sha256: str = ""
    """Of timm's ImageNet weights."""


_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
KINDS = {
    "resnet18": Kind(
        128, *_IMAGENET, "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"
    ),
    "resnet50": Kind(
        512, *_IMAGENET, "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"
    ),
    "ir50": Kind(256, (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)),
}


class _Unit(nn.Module):
    """ArcFace's improved residual unit, under the names that face.evoLVe's checkpoints use."""

    def __init__(self, before: int, after: int, stride: int) -> None:
        super().__init__()
        self.shortcut_layer: nn.Module = nn.MaxPool2d(1, stride)
        if before != after:
            self.shortcut_layer = nn.Sequential(
                nn.Conv2d(before, after, 1, stride, bias=False), nn.BatchNorm2d(after)
            )
        self.res_layer = nn.Sequential(
            nn.BatchNorm2d(before),
            nn.Conv2d(before, after, 3, 1, 1, bias=False),
            nn.PReLU(after),
            nn.Conv2d(after, after, 3, stride, 1, bias=False),
            nn.BatchNorm2d(after),
        )

    def forward(self, x: Tensor) -> Tensor:
        return self.res_layer(x) + self.shortcut_layer(x)


def build(name: str) -> nn.Sequential:
    """With random weights: an IR-50's first three stages, or a ResNet's first two."""
    if name != "ir50":
        return nn.Sequential(OrderedDict([*resnet(name).named_children()][:6]))
    units = []
    for before, after, count in (64, 64, 3), (64, 128, 4), (128, 256, 14):
        units += [_Unit(before, after, 2), *(_Unit(after, after, 1) for _ in range(count - 1))]
    stem = nn.Sequential(nn.Conv2d(3, 64, 3, 1, 1, bias=False), nn.BatchNorm2d(64), nn.PReLU(64))
    return nn.Sequential(OrderedDict(input_layer=stem, body=nn.Sequential(*units)))


def pretrain(backbone: nn.Module, name: str, file: Path | None) -> None:
    """Load the user's file, or else download the ImageNet weights."""
    if file is None and name == "ir50":
        raise EcsError(
            "IR-50",
            "its face-pretrained weights can't be downloaded",
            "Give face.evoLVe's IR-50 checkpoint as the backbone file, or choose resnet18.",
        )
    file = file or from_hub(f"timm/{name}.a1_in1k", "model.safetensors", KINDS[name].sha256)
    fill(backbone, read_foreign(file), file, f"{name} backbone")
