"""Random changes to the faces that FSFNet learns from."""

import torch
from torch import Tensor
from torchvision.transforms import v2

_MIRRORED_CLASS = {2: (0, 1), 4: (0, 3, 2, 1)}
_SAME_AUGMENTATION = 4
"""This many faces share one draw, which keeps a GPU from waiting on tiny operations."""


def mirror(images: Tensor, classes: Tensor, class_count: int) -> tuple[Tensor, Tensor, list[bool]]:
    """Mirror half of (n, 3, height, width), swapping left and right; also say which."""
    drawn = torch.rand(len(classes)) < 0.5
    flip = drawn.to(images.device)
    images = torch.where(flip[:, None, None, None], images.flip(3), images)
    swap = torch.tensor(_MIRRORED_CLASS[class_count], device=classes.device)
    return images, torch.where(flip, swap[classes], classes), drawn.tolist()


def distort(images: Tensor) -> Tensor:
    """RandAugment, then random erasing."""
    change = v2.Compose(
        [
            v2.RandAugment(magnitude=5, interpolation=v2.InterpolationMode.BILINEAR),
            v2.RandomErasing(p=0.25, scale=(0.02, 0.1)),
        ]
    )
    return torch.cat([change(group) for group in images.split(_SAME_AUGMENTATION)])
