"""Making the look inside a trained FSFNet."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.manifold import TSNE

from ecs_core.models.fsfnet import faces
from ecs_core.models.fsfnet.insight import Insight
from ecs_core.models.fsfnet.network import TOKEN_PX
from ecs_core.models.fsfnet.picks import classes_at, end_to_end, labelled
from ecs_core.models.fsfnet.prediction import Predictor
from ecs_core.models.learning.examples import Example, spread
from ecs_core.models.settings import FsfnetSettings
from ecs_core.tracks import Floats, Ints

_MAPPED_FACES, _SHOWN_OF_A_CLASS = 300, 2


def look_inside(
    predictor: Predictor,
    examples: Sequence[Example],
    predicted: Sequence[Ints],
    settings: FsfnetSettings,
) -> Insight:
    """`predicted` holds the predictor's classes for each example."""
    picks = labelled(examples)
    truth = classes_at(examples, picks)
    confusion = np.zeros((settings.classes, settings.classes), int)
    np.add.at(confusion, (truth, np.concatenate(predicted)[end_to_end(examples, picks)]), 1)
    mapped = np.sort(_of_each_class(truth, _MAPPED_FACES // settings.classes))
    picks, truth = picks[mapped], truth[mapped]
    _, features, kept = zip(*predictor.outputs(examples, picks), strict=True)
    points = embed(torch.cat(features).numpy(), settings.seed)
    shown = _of_each_class(truth, _SHOWN_OF_A_CLASS)
    images = faces.Reader(examples, settings.view).read(picks[shown])
    by_block = [torch.cat(block)[shown].numpy() for block in zip(*kept, strict=True)]
    survived = survival(by_block, len(shown), *(side // TOKEN_PX for side in images.shape[1:3]))
    return Insight(confusion, points, truth, images, truth[shown], survived)


def embed(features: Floats, seed: int) -> Floats:
    """(n, 2) by t-SNE."""
    if len(features) < 2:
        return np.zeros((len(features), 2))
    perplexity = min(30, (len(features) - 1) / 3)
    return TSNE(perplexity=perplexity, max_iter=500, random_state=seed).fit_transform(features)


def survival(kept: Sequence[Ints], faces: int, rows: int, columns: int) -> Ints:
    """`Insight.survived` from each block's indices into the tokens that the one before kept."""
    counts = np.zeros((faces, rows * columns), np.uint8)
    alive = np.tile(np.arange(rows * columns), (faces, 1))
    for number, indices in enumerate(kept, 1):
        alive = np.take_along_axis(alive, indices, axis=1)
        np.put_along_axis(counts, alive, number, axis=1)
    return counts.reshape(faces, rows, columns)


def _of_each_class(classes: Ints, count: int) -> Ints:
    """Up to `count` evenly spaced indices for each class."""
    return np.concatenate([spread(np.flatnonzero(classes == c), count) for c in np.unique(classes)])
