"""How fast the three networks run, beside plain eager loops on the same device.

The plain loops take one tracklet or one face at a time through the same weights, with PyTorch's
default threads. The weights are seeded: speed does not depend on their values. Tracklets have the
lengths of the paper's test set. Each time is the best of three alternating runs.
"""

from collections.abc import Callable
from typing import cast

import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode
from torchvision.models import resnet18, resnet50
from torchvision.transforms.v2.functional import normalize

from benchmarks import footage, plain_mstcn
from benchmarks.timing import header, row, timed
from ecs_core.formats.tracklet_list import read_tracklet_list
from ecs_core.models.features import COLUMNS
from ecs_core.models.fsfnet.faces import VIEWS
from ecs_core.models.fsfnet.network import FSFNet, tensor
from ecs_core.models.fsfnet.prediction import Predictor
from ecs_core.models.learning.examples import Example
from ecs_core.models.mstcn.network import MSTCN
from ecs_core.models.mstcn.prediction import predict
from ecs_core.models.mstcn.training import course
from ecs_core.models.settings import FsfnetSettings, MstcnSettings, resolve
from ecs_core.perception import xgaze
from ecs_core.perception.device import choose
from ecs_core.tracks import Floats

Work = Callable[[], Floats | None]
"""It ends by copying a result to the CPU, so a GPU's work is over when it returns."""


def race(name: str, frames: int, plain: Work, ours: Work) -> None:
    with FlopCounterMode(display=False) as counter:
        expected = plain()
    rounds = [(timed(plain), timed(ours)) for _ in range(3)]
    plain_s, ours_s = (min(run.wall_s for run in side) for side in zip(*rounds, strict=True))
    found, gap = rounds[-1][1].result, "–"
    if expected is not None and found is not None:
        gap = f"{np.abs(found - expected).max() / np.abs(expected).max():.0e}"
    rates = (
        f"{frames / seconds:,.{int(frames < 100 * seconds)}f}" for seconds in (plain_s, ours_s)
    )
    gflops = counter.get_total_flops() / plain_s / 1e9
    row(name, *rates, f"{plain_s / ours_s:.1f}×", gap, f"{gflops:.0f}")


def mstcn_inference(name: str, lengths: list[int], width: int, device: torch.device) -> None:
    network, tracklets = MSTCN(width).to(device), _tracklets(lengths, width)

    @torch.no_grad()
    def plain() -> Floats:
        last = (_plain_logits(network, features)[-1] for features in tracklets)
        return np.concatenate([logits.softmax(1)[0, 1].cpu().numpy() for logits in last])

    race(f"MS-TCN++, {name}", sum(lengths), plain, lambda: np.hstack(predict(network, tracklets)))


def mstcn_training(lengths: list[int], device: torch.device) -> None:
    network, rng = MSTCN(COLUMNS).to(device), np.random.default_rng(0)
    pairs = [(one, rng.integers(2, size=len(one))) for one in _tracklets(lengths, COLUMNS)]
    examples = [Example("", features, classes, classes < 0, classes) for features, classes in pairs]
    settings = MstcnSettings(epoch_steps=None, learning_rate=5e-4, balance=False)
    ours = course(network, examples, [], settings)
    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate)

    def plain_epoch() -> None:
        for features, classes in pairs:
            optimizer.zero_grad()
            wanted = torch.from_numpy(classes).to(device)
            loss = plain_mstcn.loss(_plain_logits(network, features), wanted)
            loss.backward()
            optimizer.step()
        loss.item()

    def epoch() -> None:
        float(sum(ours.learn(batch, 0) for batch in ours.batches(rng, 0)))

    race(f"MS-TCN++ training, {len(lengths)} tracklets", sum(lengths), plain_epoch, epoch)


def fsfnet(preset: str, count: int, device: torch.device) -> None:
    settings = cast(FsfnetSettings, resolve("fsfnet", preset, {}))
    network, view = FSFNet(settings).to(device).eval(), VIEWS[settings.view]
    images = np.random.default_rng(0).integers(0, 256, (count, view.height, view.width, 3), "uint8")
    ours = Predictor(network, settings)

    @torch.no_grad()
    def plain() -> Floats:
        found = []
        for image in images:
            pixels = (tensor(image[None], device).contiguous() - network.mean) / network.scale
            tokens = network.backbone(pixels).flatten(2).transpose(1, 2)
            found.append(network(tokens).logits.softmax(1).cpu().numpy())
        return np.concatenate(found)

    race(f"FSFNet, `{preset}`", count, plain, lambda: ours(images).logits.softmax(1).numpy())


def gaze_network(name: str, network: nn.Module, count: int, device: torch.device) -> None:
    faces = np.random.default_rng(0).integers(0, 256, (count, 224, 224, 3), np.uint8)
    ours = xgaze.GazeNetwork(network.to(device).eval(), device)

    @torch.no_grad()
    def plain() -> Floats:
        """As ETH-XGaze's demo does."""
        angles = []
        for face in faces:
            scaled = torch.from_numpy(face).permute(2, 0, 1).contiguous() / 255
            batch = normalize(scaled, xgaze.MEAN, xgaze.DEVIATION)[None].to(device)
            angles.append(network(batch).cpu().numpy())
        return np.concatenate(angles)

    race(f"Gaze network, {name}", count, plain, lambda: ours(faces)[0])


def _tracklets(lengths: list[int], width: int) -> list[Floats]:
    rng = np.random.default_rng(0)
    return [rng.standard_normal((length, width), np.float32) for length in lengths]


def _plain_logits(network: MSTCN, features: Floats) -> list[Tensor]:
    return plain_mstcn.logits(network, torch.from_numpy(features).T[None].to(network.device))


def main(device: str = "auto") -> None:
    where = choose(device)
    torch.manual_seed(0)
    square = torch.randn(2048, 2048, device=where)
    product_s = timed(lambda: (square @ square)[0, 0].item(), repeats=5).wall_s
    print(
        f"Device {where}, {torch.get_num_threads()} threads, torch {torch.__version__}."
        f" A large matrix product runs at {2 * len(square) ** 3 / product_s / 1e9:.0f} GFLOP/s."
    )
    listing = footage.clips().parent / "voxceleb_ecs" / "tracklets" / "test_tracklet_list.csv"
    lengths = [one.end_frame - one.start_frame for one in read_tracklet_list(listing)]
    lengths, faces = (lengths[::8], 32) if where.type == "cpu" else (lengths * 4, 1024)
    header("Frames a second", "Plain", "Ours", "Ratio", "Largest relative gap", "Plain, GFLOP/s")
    gaze_network("ResNet-18", resnet18(num_classes=2), 2 * faces, where)
    gaze_network("ResNet-50", resnet50(num_classes=2), faces, where)
    fsfnet("quick", 8 * faces, where)
    fsfnet("paper", faces, where)
    mstcn_inference(f"{len(lengths)} tracklets", lengths, COLUMNS, where)
    mstcn_inference("the same with 2048 features", lengths, 2048, where)
    mstcn_inference("one tracklet of 40 minutes", [60_000], COLUMNS, where)
    mstcn_training(lengths, where)


if __name__ == "__main__":
    typer.run(main)
