"""One person's labels from a loaded model."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ecs_core.errors import EcsError
from ecs_core.labels import CONTACT, Labels, Target
from ecs_core.models import loading
from ecs_core.models.card import Card, Weights
from ecs_core.models.learning.examples import NO_LOSS, Example
from ecs_core.models.settings import FACES, FOUR_CLASSES, FsfnetSettings, SvmSettings
from ecs_core.progress import Progress
from ecs_core.targets.discovery import Discovery, assemble
from ecs_core.tracks import Floats
from ecs_core.workflows.training import inputs, teaching
from ecs_core.workflows.training.inputs import Stretch, Subject
from ecs_core.workspace import Workspace

SMOOTHING_MS = 100
"""The deviation of the Gaussian that smooths FSFNet's probabilities."""


class Labeller:
    def __init__(
        self, workspace: Workspace, card: Card, weights: Weights, device: str, *, smooth: bool
    ) -> None:
        self._workspace, self._card, self._smooth = workspace, card, smooth
        self._settings = card.resolved()
        self._model = loading.restore(card, weights, card.name, device)

    def label(self, who: Subject, progress: Progress) -> Discovery:
        """Frames with no face, or with eyes that can't be judged, are `not_visible`."""
        if isinstance(self._settings, FsfnetSettings):
            probabilities = self._from_faces(who, progress)
        else:
            contact = self._from_features(who)
            probabilities = np.column_stack([1 - contact, contact])
        contact = 1 - probabilities[:, 0]
        choice = np.where(contact > 0.5, probabilities[:, 1:].argmax(axis=1), -1)
        sides = [Target(f"t{n}", side) for n, side in enumerate(FOUR_CLASSES[1:], 1)]
        two = probabilities.shape[1] == 2
        targets = [Target(CONTACT, CONTACT)] if two else sides
        found = assemble(who.track, who.frames, targets, choice, np.maximum(contact, 1 - contact))
        return replace(found, labels=Labels(found.labels.intervals)) if two else found

    def _from_features(self, who: Subject) -> Floats:
        card, settings = self._card, self._settings
        name, stretches = inputs.read(self._workspace, who, card.features, card.fps)
        width = stretches[0].features.shape[1]
        if card.features not in (name, loading.any_network(width)):
            raise EcsError(
                who.video.name,
                f"its features are from {name}, and {card.name} was trained on {card.features}",
                "Run that gaze network on it, or train a model on these features.",
            )
        tracklets = [stretch.features for stretch in stretches]
        if isinstance(settings, SvmSettings) and settings.per_video:
            from ecs_core.models import svm

            teacher = teaching.teacher_labels(self._workspace, who, settings.teacher)
            own = list(teaching.examples(who, stretches, teacher, Labels()))
            if not any((example.classes >= 0).any() for example in own):
                raise EcsError(
                    who.video.name,
                    f"{settings.teacher} gives {who.person.name} no labels to fit an SVM to",
                    "The paper's rule needs a face in view for 4 s; or choose another teacher.",
                )
            weights = svm.fit(own, settings.seed)
            found = [svm.predict(weights, tracklet) for tracklet in tracklets]
        else:
            found = self._model(tracklets)
        return inputs.per_row(who, stretches, found, card.fps)

    def _from_faces(self, who: Subject, progress: Progress) -> Floats:
        stretches = inputs.read(self._workspace, who, FACES, None).stretches
        found = self._model([_unlabelled(who, stretch) for stretch in stretches], progress)
        deviation = SMOOTHING_MS / who.frames.step_ms
        known = [np.nan_to_num(probabilities) for probabilities in found]
        if self._smooth:
            known = [gaussian_filter1d(p, deviation, axis=0, mode="nearest") for p in known]
        joined = np.concatenate(known)
        return joined / joined.sum(axis=1, keepdims=True).clip(min=1e-9)


def _unlabelled(who: Subject, stretch: Stretch) -> Example:
    classes = np.where(who.track.visible[stretch.samples], 0, NO_LOSS)
    return Example("", stretch.features, classes, classes > 0, classes, path=stretch.path)
