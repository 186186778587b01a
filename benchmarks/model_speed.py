"""How fast the models train and predict, beside plain loops on the same device.

The plain loops take one tracklet or one face at a time through the same weights. Tracklets have
the lengths of the paper's test set. Each ratio is of the best of three alternating runs.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from benchmarks import plain_mstcn
from benchmarks.model_accuracy import clips_workspace
from ecs_core.formats.tracklet_list import read_tracklet_list
from ecs_core.models.features import COLUMNS
from ecs_core.models.fsfnet import faces
from ecs_core.models.fsfnet.network import FSFNet, tensor
from ecs_core.models.fsfnet.prediction import Predictor
from ecs_core.models.learning.examples import Example
from ecs_core.models.mstcn import network as mstcn
from ecs_core.models.mstcn import self_training
from ecs_core.models.settings import FsfnetSettings, MstcnSettings, resolve
from ecs_core.perception.device import choose

Work = Callable[[], Any]


def race(name: str, frames: int, plain: Work, ours: Work, *, compare: bool = True) -> None:
    """Both return arrays on the CPU, so a GPU's work is over when they do."""
    best, results = [np.inf, np.inf], [None, None]
    for _ in range(3):
        for side, work in enumerate((plain, ours)):
            start = time.perf_counter()
            results[side] = work()
            best[side] = min(best[side], time.perf_counter() - start)
    gap = f"{np.abs(np.subtract(*results)).max():.0e}" if compare else ""  # type: ignore[call-overload]
    rates = " | ".join(f"{frames / seconds:,.0f}" for seconds in best)
    print(f"| {name} | {rates} | {best[0] / best[1]:.1f}× | {gap} |", flush=True)


def temporal(name: str, lengths: list[int], width: int, device: torch.device, train: bool) -> None:
    rng, network = np.random.default_rng(0), mstcn.MSTCN(width).to(device)
    tracklets = [rng.standard_normal((n, width), np.float32) for n in lengths]
    classes = [rng.integers(2, size=n) for n in lengths]

    def logits(features: Any) -> list[torch.Tensor]:
        return plain_mstcn.logits(network, torch.from_numpy(features).T[None].to(device))

    @torch.no_grad()
    def plain_prediction() -> Any:
        return np.concatenate([logits(t)[-1].softmax(1)[0, 1].cpu().numpy() for t in tracklets])

    def prediction() -> Any:
        return np.concatenate(mstcn.predict(network, tracklets))

    race(f"MS-TCN++ inference, {name}", sum(lengths), plain_prediction, prediction)
    if not train:
        return
    optimizer = torch.optim.Adam(network.parameters(), 5e-4)
    examples = [Example("", t, c, c < 0, c) for t, c in zip(tracklets, classes, strict=True)]
    settings = MstcnSettings(epoch_steps=None, learning_rate=5e-4, balance=False)
    course = self_training.course(network, examples, [], settings)

    def plain_epoch() -> float:
        for features, wanted in zip(tracklets, classes, strict=True):
            optimizer.zero_grad()
            loss = plain_mstcn.loss(logits(features), torch.from_numpy(wanted).to(device))
            loss.backward()
            optimizer.step()
        return loss.item()

    def epoch() -> float:
        return float(sum(course.learn(batch, 0) for batch in course.batches(rng, 0)))

    race(f"MS-TCN++ training, {name}", sum(lengths), plain_epoch, epoch, compare=False)


def per_face(name: str, settings: Any, count: int, device: torch.device) -> None:
    network, view = FSFNet(settings).to(device).eval(), faces.VIEWS[settings.view]
    shape = (count, view.height, view.width, 3)
    images = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    predictor = Predictor(network, settings)

    @torch.no_grad()
    def plain() -> Any:
        found = []
        for image in images:
            pixels = (tensor(image[None], device).contiguous() - network.mean) / network.scale
            tokens = network.backbone(pixels).flatten(2).transpose(1, 2)
            found.append(network(tokens).logits.softmax(1).cpu().numpy())
        return np.concatenate(found)

    race(
        f"FSFNet inference, {name}",
        count,
        plain,
        lambda: predictor(images).logits.softmax(1).numpy(),
    )


def quick_presets(analysed: Path | None, device: str) -> None:
    print("\n| `ecs train`, `quick`, the labelled clips | Seconds, whole process |\n|---|---|")
    with TemporaryDirectory() as folder:
        root = clips_workspace(Path(folder) / "ws", analysed).root
        for kind in "mstcn", "fsfnet":
            command = ["train", kind, "-w", str(root), "--name", kind, "--device", device]
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-m", "ecs_core.cli", *command],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            print(f"| {kind} | {time.perf_counter() - start:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=["mstcn", "fsfnet", "quick"])
    parser.add_argument("--device", default="auto")
    parser.add_argument("--analysed", type=Path, help="a workspace with the clips analysed")
    arguments = parser.parse_args()
    device = choose(arguments.device)
    on_cpu = device.type == "cpu"
    print(f"Device {device}, {torch.get_num_threads()} threads, torch {torch.__version__}\n")
    print("| Work | Plain, frames/s | Ours, frames/s | Ratio | Largest gap in probability |")
    print("|---|---|---|---|---|")
    if "mstcn" in arguments.parts:
        folder = Path(os.environ["ECS_TEST_DATA"]) / "voxceleb_ecs" / "tracklets"
        listed = read_tracklet_list(folder / "test_tracklet_list.csv")
        lengths = [row.end_frame - row.start_frame for row in listed]
        lengths = lengths[::8] if on_cpu else lengths * 4
        temporal(f"{len(lengths)} tracklets", lengths, COLUMNS, device, train=True)
        temporal("the same with 2048 features", lengths, 2048, device, train=False)
        temporal("one tracklet of 40 minutes", [60_000], COLUMNS, device, train=False)
    if "fsfnet" in arguments.parts:
        per_face("`quick`", FsfnetSettings(), 256 if on_cpu else 4096, device)
        per_face("`paper`", resolve("fsfnet", "paper", {}), 16 if on_cpu else 1024, device)
    if "quick" in arguments.parts:
        quick_presets(arguments.analysed, arguments.device)


if __name__ == "__main__":
    main()
