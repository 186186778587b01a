"""What can be chosen about training, and the two presets. Imports no torch."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from ecs_core.errors import EcsError

TITLES = {"mstcn": "MS-TCN++", "fsfnet": "FSFNet", "svm": "SVM"}
TEACHERS = {
    "default": "The default method",
    "paper": "The paper's rule, on the cylinder",
    "paper-camera": "The paper's rule, on the camera plane",
}
"""The methods that can teach without having been run."""
LANDMARKS, FACES = "landmarks", "faces"
FPS = 25.0
"""The rate at which new models read their features."""
TWO_CLASSES = ("none", "contact")
FOUR_CLASSES = ("none", "left", "frontal", "right")
"""Left and right are the person's own: someone who looks left looks to the image's right."""

Kind = Literal["mstcn", "fsfnet", "svm"]
Count = Annotated[int, Field(ge=1, le=1_000_000)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Common:
    teacher: str = "default"
    """The run whose labels stand in wherever no coder has reviewed."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    max_videos: Count | None = 50
    """Learn from at most this many, reviewed ones first."""


@dataclass(frozen=True)
class MstcnSettings(Common):
    """The defaults are the `quick` preset."""

    features: Literal["landmarks", "network"] = "landmarks"
    rounds: Annotated[int, Field(ge=1, le=20)] = 4
    epochs: Count = 10
    epoch_steps: Count | None = 10
    """An epoch is this many batches of random windows; `None` is one pass over all tracklets."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 1.5e-3
    balance: bool = True
    """Weigh the rarer class up."""


@dataclass(frozen=True)
class FsfnetSettings(Common):
    """The defaults are the `quick` preset."""

    backbone: Literal["resnet18", "resnet50", "ir50"] = "resnet18"
    frozen: bool = True
    """Leave the backbone as it came."""
    view: Literal["eyes", "face"] = "eyes"
    """`eyes` is a band across both eyes."""
    blocks: Literal[0, 4, 6, 8] = 4
    """0 is the backbone-only ablation."""
    keep_rate: Annotated[float, Field(gt=0, le=1)] = 0.6
    channel_attention: bool = True
    classes: Literal[2, 4] = 2
    epochs: Count = 8
    epoch_steps: Count | None = 20
    """An epoch is this many batches with the classes balanced; `None` is one pass over all."""
    batch: Count = 32
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 5e-4
    decay: Annotated[float, Field(gt=0, le=1)] = 0.8
    """Multiplies the learning rate after each epoch."""

    @property
    def relative(self) -> bool:
        """Whether faces are measured against their person's usual look.

        Left and right need the face as it is, and a backbone that learns would move the measure.
        """
        return self.view == "eyes" and self.classes == 2 and self.frozen

    @property
    def class_names(self) -> tuple[str, ...]:
        return TWO_CLASSES if self.classes == 2 else FOUR_CLASSES


@dataclass(frozen=True)
class SvmSettings(Common):
    """The teacher is the plane: `paper` is the cylinder, `paper-camera` the camera plane."""

    teacher: str = "paper"
    features: Literal["landmarks", "network"] = "landmarks"
    per_video: bool = False
    """Fit a fresh SVM to each person's pseudo-labels when predicting."""


Settings = MstcnSettings | FsfnetSettings | SvmSettings
_TYPES = {"mstcn": MstcnSettings, "fsfnet": FsfnetSettings, "svm": SvmSettings}
_PAPER: dict[str, dict[str, Any]] = {
    "mstcn": {
        "teacher": "paper",
        "epochs": 50,
        "epoch_steps": None,
        "learning_rate": 5e-4,
        "balance": False,
    },
    "fsfnet": {
        "backbone": "ir50",
        "frozen": False,
        "view": "face",
        "blocks": 8,
        "classes": 4,
        "epochs": 300,
        "epoch_steps": None,
        "batch": 128,
        "learning_rate": 4e-6,
        "decay": 0.98,
    },
    "svm": {},
}


def resolve(kind: str, preset: str, changes: dict[str, Any]) -> Settings:
    """A preset with some settings changed. Raise `EcsError` for the first that is wrong."""
    if kind not in _TYPES:
        raise EcsError(kind, "there is no such kind of model", f"Use {', '.join(_TYPES)}.")
    if preset not in ("quick", "paper"):
        raise EcsError(preset, "there is no such preset", "Use quick or paper.")
    base = {"max_videos": None, **_PAPER[kind]} if preset == "paper" else {}
    try:
        return TypeAdapter(_TYPES[kind]).validate_python(base | changes)
    except ValidationError as error:
        first = error.errors()[0]
        subject = f"{first['loc'][0]} = {first['input']}"
        if first["type"] == "unexpected_keyword_argument":
            raise EcsError(
                subject, f"{TITLES[kind]} has no such setting", "Leave it out."
            ) from None
        raise EcsError(subject, first["msg"].lower(), "Change it.") from None
