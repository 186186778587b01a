"""The frame-by-frame baselines of Wu and Sugano's Tables 1 and 2."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import StandardScaler

from ecs_core.models.card import Trained, Weights
from ecs_core.models.learning import scoring
from ecs_core.models.learning.examples import Example, class_counts
from ecs_core.progress import Progress, silent
from ecs_core.tracks import Floats

_PASSES = 5
_FRAMES_AT_ONCE = 20_000


def train(examples: Sequence[Example], seed: int, progress: Progress = silent) -> Trained:
    weights = fit([example for example in examples if not example.held_out], seed, progress)
    judged = scoring.judged(examples)
    classes = [(predict(weights, example.features) > 0.5).astype(np.int8) for example in judged]
    return Trained(
        weights, [*scoring.baselines(judged), scoring.score("model", judged, classes)], []
    )


def fit(examples: Sequence[Example], seed: int, progress: Progress = silent) -> Weights:
    """A class-weighted linear SVM, learnt online so that the data need not fit in memory."""
    counts, width = class_counts(examples, 2), examples[0].features.shape[1]
    if not counts.all():
        return {"slope": np.zeros(width), "offset": np.array([1.0 if counts[1] else -1.0])}
    rng = np.random.default_rng(seed)
    parts = -(-int(counts.sum()) // _FRAMES_AT_ONCE)
    known = [rng.permutation(np.flatnonzero(example.classes >= 0)) for example in examples]
    scaler = StandardScaler()
    class_weights = dict(enumerate(counts.sum() / (2 * counts)))
    svm = SGDClassifier(alpha=1e-3, class_weight=class_weights, average=True, random_state=seed)
    for step in range(_PASSES * parts):
        progress(step / (_PASSES * parts), "Fitting the SVM")
        # Each part takes its share of every tracklet, so that no video has the last word.
        picks = [(e, rows[step % parts :: parts]) for e, rows in zip(examples, known, strict=True)]
        features = np.concatenate([e.features[rows] for e, rows in picks], dtype=np.float64)
        classes = np.concatenate([e.classes[rows] for e, rows in picks])
        if not step:
            scaler.fit(features)
        svm.partial_fit(scaler.transform(features), classes, classes=[0, 1])
    slope = svm.coef_[0] / scaler.scale_
    return {"slope": slope, "offset": svm.intercept_ - slope @ scaler.mean_}


def predict(weights: Weights, features: Floats) -> Floats:
    """(n,) above one half for contact. The margin squashed, not a calibrated probability."""
    margin = np.einsum("nd,d->n", features, weights["slope"], casting="same_kind", dtype=np.float32)
    return expit(2 * (margin + weights["offset"]))
