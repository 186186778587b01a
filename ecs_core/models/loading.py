"""From a card and its weights to something that predicts. Loads torch only for the networks."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from ecs_core.errors import EcsError
from ecs_core.models.card import Card, Weights
from ecs_core.models.features import COLUMNS
from ecs_core.models.settings import FPS, LANDMARKS, FsfnetSettings, SvmSettings, resolve
from ecs_core.tracks import Floats

_FIRST_LAYER = "PG.conv_1x1_in.weight"


def any_network(width: int) -> str:
    """The features of a checkpoint that doesn't say which gaze network it was trained on."""
    return f"a gaze network with {width} features"


def foreign(path: Path) -> tuple[Card, Weights]:
    """An MS-TCN++ checkpoint in its authors' layout, which reads the gaze network at 25 fps."""
    from ecs_core.models.checkpoints import read_foreign

    weights = read_foreign(path)
    settings = asdict(resolve("mstcn", "paper", {"features": "network"}))
    features = any_network(_width(weights, path))
    return Card(path.stem, "mstcn", settings, features, FPS, None), weights


def restore(
    card: Card, weights: Weights, subject: object, device: str = "cpu"
) -> Callable[..., list[Floats]]:
    """Raise `EcsError` about `subject` unless the weights fit the card.

    The result gives probabilities: of contact for a list of feature arrays, or for FSFNet of each
    class for a list of examples.
    """
    settings = card.resolved()
    if isinstance(settings, SvmSettings):
        from ecs_core.models import svm

        if not settings.per_video:
            _check_width(card, weights["slope"].size if len(weights) == 2 else 0, subject)
        return lambda tracklets: [svm.predict(weights, features) for features in tracklets]

    from ecs_core.models.checkpoints import fill
    from ecs_core.perception.device import choose

    if isinstance(settings, FsfnetSettings):
        from ecs_core.models.fsfnet.network import FSFNet
        from ecs_core.models.fsfnet.prediction import Predictor

        faces = FSFNet(settings)
        fill(faces, weights, subject, "FSFNet")
        return Predictor(faces.to(choose(device)), settings).probabilities

    from ecs_core.models.mstcn.network import MSTCN
    from ecs_core.models.mstcn.prediction import predict

    network = MSTCN(_check_width(card, _width(weights, subject), subject))
    fill(network, weights, subject, "MS-TCN++ checkpoint")
    return partial(predict, network.to(choose(device)))


def _width(weights: Weights, subject: object) -> int:
    if _FIRST_LAYER not in weights or weights[_FIRST_LAYER].ndim != 3:
        raise EcsError(
            subject,
            "it is neither a model of ECS Studio nor an MS-TCN++ checkpoint",
            "A backbone is given when training FSFNet, and a gaze network when running that.",
        )
    return weights[_FIRST_LAYER].shape[1]


def _check_width(card: Card, width: int, subject: object) -> int:
    if not width or (card.features == LANDMARKS and width != COLUMNS):
        raise EcsError(
            subject, "it reads other features than this version makes", "Train it again."
        )
    return width
