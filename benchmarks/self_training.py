"""Does self-training beat its teacher? Simulated conversations, the paper's rule as the teacher.

MS-TCN++ (`quick`) learns from the rule's labels alone, and is scored on the true labels of other
conversations.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from benchmarks.simulator import simulate
from benchmarks.timing import header, row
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


def main(first_seed: int = 1000) -> None:
    header("Noise", "Labels of", "Accuracy", "Edit", "F1@50", "Kappa")
    for noise_deg in 1, 3, 5:
        examples = [conversation(first_seed + n, noise_deg, held_out=n >= 30) for n in range(45)]
        with TemporaryDirectory() as folder:
            trained = self_training.train(examples, MstcnSettings(), choose(), Path(folder))
        for score in trained.scores:
            figures = (f"{score.values[name]:.1f}" for name in ("accuracy", "edit", "f1@50"))
            row(f"{noise_deg}°", score.who, *figures, f"{score.values['kappa']:.2f}")


if __name__ == "__main__":
    typer.run(main)
