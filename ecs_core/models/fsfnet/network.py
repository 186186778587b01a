"""FSFNet (Ma et al. 2024): a CNN stem, then blocks that keep only the tokens [CLS] attends to."""

import math
from collections import OrderedDict
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ecs_core.models.fsfnet import backbones
from ecs_core.models.fsfnet.faces import VIEWS, Images
from ecs_core.models.settings import FsfnetSettings
from ecs_core.perception.device import send

TOKEN_PX = 8
_HEADS, _MLP_RATIO, _DROP_PATH = 8, 2, 0.1


class Output(NamedTuple):
    logits: Tensor
    """(batch, classes)"""
    features: Tensor
    """(batch, channels) what the classifier reads."""
    kept: list[Tensor]
    """For each block, (batch, k) indices into the tokens that the block before it kept."""


def tensor(images: Images, device: torch.device) -> Tensor:
    """(n, 3, height, width) on the device."""
    return send(torch.from_numpy(images), device).permute(0, 3, 1, 2)


class Block(nn.Module):
    """Attention, token selection, then the MLP."""

    def __init__(self, channels: int, keep_rate: float, drop_path: float = 0.0) -> None:
        super().__init__()
        self.keep_rate = keep_rate
        self.norm1, self.norm2 = nn.LayerNorm(channels), nn.LayerNorm(channels)
        self.qkv, self.proj = nn.Linear(channels, 3 * channels), nn.Linear(channels, channels)
        wide = _MLP_RATIO * channels
        self.mlp = nn.Sequential(
            OrderedDict(fc1=nn.Linear(channels, wide), act=nn.GELU(), fc2=nn.Linear(wide, channels))
        )
        self.dropout = nn.Dropout1d(drop_path)

    def drop_path(self, branch: Tensor) -> Tensor:
        """In training, a branch is left out for some of the faces."""
        return self.dropout(branch.flatten(1)).view_as(branch)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, 1 + n, channels) with [CLS] first; also which of the n tokens were kept."""
        batch, count, channels = x.shape
        q, k, v = self.qkv(self.norm1(x)).view(batch, count, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
        fused = functional.scaled_dot_product_attention(q, k, v)
        x = x + self.drop_path(self.proj(fused.transpose(1, 2).reshape(batch, count, channels)))
        with torch.no_grad():
            scores = (q[:, :, :1] * k).sum(3).mul(q.shape[3] ** -0.5).softmax(2).mean(1)
            # Rounded first, or 0.7 × 10 would keep 8.
            kept = scores[:, 1:].topk(math.ceil(round(self.keep_rate * (count - 1), 6))).indices
        rows = functional.pad(kept + 1, (1, 0))
        x = x.gather(1, rows[:, :, None].expand(-1, -1, channels))
        return x + self.drop_path(self.mlp(self.norm2(x))), kept


class FSFNet(nn.Module):
    """`tokens` runs the stem and `forward` the rest, so that a frozen stem runs once a step."""

    def __init__(self, settings: FsfnetSettings) -> None:
        super().__init__()
        kind, view = backbones.KINDS[settings.backbone], VIEWS[settings.view]
        channels, count = kind.channels, view.height * view.width // TOKEN_PX**2
        self.backbone = backbones.build(settings.backbone)
        self.mean = nn.Buffer(255 * torch.tensor(kind.mean).view(3, 1, 1), persistent=False)
        self.scale = nn.Buffer(255 * torch.tensor(kind.deviation).view(3, 1, 1), persistent=False)
        # The layer norms would hide how large a departure from the usual look is, unless the
        # positions are about as large.
        std = 1 if settings.relative else 0.02
        self.positions = nn.Parameter(
            nn.init.trunc_normal_(torch.empty(1 + count, channels), std=std)
        )
        self.blocks = nn.ModuleList(
            Block(channels, settings.keep_rate, _DROP_PATH * depth / (settings.blocks - 1))
            for depth in range(settings.blocks)
        )
        self.norm = nn.LayerNorm(channels)
        self.channel_attention = None
        if settings.blocks and settings.channel_attention:
            self.channel_attention = nn.Sequential(
                nn.Linear(channels, channels),
                nn.ReLU(),
                nn.Linear(channels, channels),
                nn.Sigmoid(),
            )
        self.head = nn.Linear(channels, settings.classes)

    def tokens(self, images: Tensor) -> Tensor:
        """(batch, positions, channels), row by row, for (batch, 3, height, width) uint8 RGB."""
        pixels = ((images - self.mean) / self.scale).contiguous(memory_format=torch.channels_last)
        return self.backbone(pixels).flatten(2).transpose(1, 2)

    def forward(self, tokens: Tensor) -> Output:
        x = torch.cat([tokens.mean(1, keepdim=True), tokens], 1) + self.positions
        kept = []
        for block in self.blocks:
            x, indices = block(x)
            kept.append(indices)
        features = self.norm(x[:, 0])
        if self.channel_attention:
            features = self.channel_attention(features) * features
        return Output(self.head(features).float(), features, kept)
