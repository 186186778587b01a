"""Running one of MediaPipe's models on one core."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from ecs_core.perception import weights
from ecs_core.tracks import Floats
from ecs_core.video.picture import Pixels

_LOADING = threading.Lock()
_OF_THREAD = threading.local()


def infer(model: str, rgb: Pixels, *, signed: bool = False) -> tuple[Floats, Floats]:
    """The model's first two outputs, flat. Its input runs from 0 to 1, or from −1 if `signed`."""
    loaded = vars(_OF_THREAD)
    if model not in loaded:
        loaded[model] = _load(model)
    interpreter, source, first, second = loaded[model]
    if signed:
        source()[0] = rgb * np.float32(2 / 255) - np.float32(1)
    else:
        np.multiply(rgb, np.float32(1 / 255), out=source()[0])
    interpreter.invoke()
    return first().flatten(), second().flatten()


def _load(model: str) -> tuple[object, ...]:
    content = weights.load(model)
    with _LOADING, _without_stderr():
        interpreter = Interpreter(model_content=content, num_threads=1)
        interpreter.allocate_tensors()
    ends = [*interpreter.get_input_details(), *interpreter.get_output_details()[:2]]
    return interpreter, *(interpreter.tensor(end["index"]) for end in ends)


@contextmanager
def _without_stderr() -> Iterator[None]:
    """LiteRT announces itself from native code, and has no setting against it."""
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
