"""Does self-training beat its teacher? Simulated conversations, the paper's rule as the teacher.

MS-TCN++ (`quick`) learns from the rule's labels alone, and is scored on the true labels of other
conversations.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.simulator import simulate
from ecs_core.models.features import landmark_features
from ecs_core.models.learning.examples import Example
from ecs_core.models.mstcn import self_training
from ecs_core.models.settings import MstcnSettings
from ecs_core.perception.device import choose
from ecs_core.targets import paper


def conversation(seed: int, noise_deg: float, *, held_out: bool) -> Example:
    """Only a held-out conversation shows its true labels."""
    talk = simulate(seed, noise_deg=noise_deg)
    teacher = talk.frames.states(paper.discover(talk.track, talk.frames).labels)
    features = landmark_features(talk.track, talk.frames)
    example = Example(str(seed), features, teacher, np.zeros(len(teacher), bool), teacher)
    if not held_out:
        return example
    truth = talk.frames.states(talk.truth)
    return replace(example, classes=truth, reviewed=~example.reviewed, held_out=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--noise", type=float, nargs="+", default=[1, 3, 5], help="degrees")
    parser.add_argument("--first-seed", type=int, default=1000)
    arguments = parser.parse_args()
    print("| Noise | Labels of | Accuracy | Edit | F1@50 | Kappa |\n|---|---|---|---|---|---|")
    for noise_deg in arguments.noise:
        examples = [
            conversation(arguments.first_seed + n, noise_deg, held_out=n >= 30) for n in range(45)
        ]
        with TemporaryDirectory() as folder:
            trained = self_training.train(examples, MstcnSettings(), choose(), Path(folder))
        for score in trained.scores:
            figures = " | ".join(f"{score.values[k]:.1f}" for k in ("accuracy", "edit", "f1@50"))
            print(f"| {noise_deg:g}° | {score.who} | {figures} | {score.values['kappa']:.2f} |")


if __name__ == "__main__":
    main()
