"""Running MS-TCN++ on tracklets of any number and length."""

from collections.abc import Sequence

import numpy as np
import torch

from ecs_core.models.learning.examples import Example
from ecs_core.models.mstcn.network import MSTCN, REACH
from ecs_core.perception.device import shrinking
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Floats, Ints

_CHUNK_FRAMES = 65_536


def batches(lengths: Sequence[int], frames: int) -> list[list[int]]:
    """Group indices by similar length so that each padded batch has at most `frames` frames."""
    groups: list[list[int]] = []
    for index in np.argsort(lengths, kind="stable")[::-1].tolist():
        if groups and (len(groups[-1]) + 1) * lengths[groups[-1][0]] <= frames:
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def batch_frames(device: torch.device) -> int:
    """A CPU is fastest on what fits its cache; a GPU needs enough work for each launch."""
    return 2048 if device.type == "cpu" else 32_768


@torch.inference_mode()
def predict(
    network: MSTCN,
    tracklets: Sequence[Floats],
    progress: Progress = silent,
    chunk: int = _CHUNK_FRAMES,
) -> list[Floats]:
    """Each frame's probability of contact.

    Long tracklets go in chunks that overlap by the network's reach, which changes no result.
    """
    frames = batch_frames(network.device)

    def run(chunk: int) -> list[Floats]:
        contact: list[Floats] = [np.empty(len(t), np.float32) for t in tracklets]
        places = [(i, at) for i, t in enumerate(tracklets) for at in range(0, len(t), chunk)]
        pieces = [tracklets[i][max(at - REACH, 0) : at + chunk + REACH] for i, at in places]
        groups = batches([len(piece) for piece in pieces], min(frames, chunk))
        for done, group in enumerate(groups):
            progress(done / len(groups), "labelling")
            last = network([pieces[p] for p in group])[-1].softmax(2)[..., 1].cpu().numpy()
            for column, (i, at) in zip(last.T, (places[p] for p in group), strict=True):
                wanted = contact[i][at : at + chunk]
                wanted[:] = column[min(at, REACH) :][: len(wanted)]
        return contact

    return shrinking(run, chunk)[0]


def classes(network: MSTCN, examples: Sequence[Example], progress: Progress = silent) -> list[Ints]:
    """Each frame's likelier class."""
    probabilities = predict(network, [example.features for example in examples], progress)
    return [(contact > 0.5).astype(np.int8) for contact in probabilities]
