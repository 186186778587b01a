"""ResNet-18 and ResNet-50, under the names that torchvision's and timm's checkpoints use.

Importing either library takes as long again as importing torch, because it loads torch's compiler.
"""

from collections import OrderedDict

from torch import Tensor, nn

_DEPTHS = {"resnet18": (2, 2, 2, 2), "resnet50": (3, 4, 6, 3)}


def resnet(name: str, outputs: int = 1000) -> nn.Sequential:
    """With random weights."""
    layers: OrderedDict[str, nn.Module] = OrderedDict(
        conv1=_conv(3, 64, 7, 2),
        bn1=nn.BatchNorm2d(64),
        relu=nn.ReLU(inplace=True),
        maxpool=nn.MaxPool2d(3, 2, 1),
    )
    channels = 64
    for stage, depth in enumerate(_DEPTHS[name]):
        layers[f"layer{stage + 1}"] = units = nn.Sequential()
        for stride in 2 if stage else 1, *[1] * (depth - 1):
            units.append(unit := _Unit(channels, 64 << stage, stride, name == "resnet50"))
            channels = unit.channels
    layers.update(
        avgpool=nn.AdaptiveAvgPool2d(1), flatten=nn.Flatten(), fc=nn.Linear(channels, outputs)
    )
    network = nn.Sequential(layers)
    for module in network.modules():
        if isinstance(module, nn.Conv2d):
            nn.init.kaiming_normal_(module.weight, mode="fan_out")
    return network


class _Unit(nn.Module):
    """Two 3×3 convolutions, or as a bottleneck one between two 1×1, added to their input."""

    def __init__(self, before: int, width: int, stride: int, bottleneck: bool) -> None:
        super().__init__()
        if bottleneck:
            convs = [_conv(before, width, 1), _conv(width, width, 3, stride)]
            convs.append(_conv(width, 4 * width, 1))
        else:
            convs = [_conv(before, width, 3, stride), _conv(width, width, 3)]
        for number, conv in enumerate(convs, 1):
            self.add_module(f"conv{number}", conv)
            self.add_module(f"bn{number}", nn.BatchNorm2d(conv.out_channels))
        self.channels = convs[-1].out_channels
        self.downsample = nn.Sequential()
        if before != self.channels:
            self.downsample.append(_conv(before, self.channels, 1, stride))
            self.downsample.append(nn.BatchNorm2d(self.channels))

    def forward(self, x: Tensor) -> Tensor:
        conv, norm, *later, shortcut = self.children()
        mixed = norm(conv(x))
        for conv, norm in zip(later[::2], later[1::2], strict=True):
            mixed = norm(conv(mixed.relu_()))
        return mixed.add_(shortcut(x)).relu_()


def _conv(before: int, after: int, size: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(before, after, size, stride, size // 2, bias=False)
