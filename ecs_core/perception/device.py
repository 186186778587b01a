"""Where the networks run, and how they use its cores and make do with its memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

from ecs_core.errors import EcsError

S = TypeVar("S")
T = TypeVar("T")


def choose(name: str = "auto") -> torch.device:
    """`auto` takes CUDA, then Apple's MPS, then the CPU. Refuse a device that is not there."""
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present += ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    wanted = {"auto": present[0], "cuda": "cuda:0"}.get(name.lower(), name.lower())
    if wanted not in present:
        raise EcsError(
            f"device {name}", "this machine has none", f"Use auto, or one of {', '.join(present)}."
        )
    return torch.device(wanted)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Half precision on CUDA: bfloat16 where the card has it. Elsewhere it changes nothing."""
    if device.type != "cuda":
        return torch.autocast("cpu", enabled=False)
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda", torch.bfloat16 if native else torch.float16)


def send(tensor: torch.Tensor, device: torch.device) -> torch.Tensor:
    """Copy to a device. Only on CUDA is it safe not to wait while the source may be freed."""
    return tensor.to(device, non_blocking=device.type == "cuda")


def shrinking(work: Callable[[int], T], batch: int) -> tuple[T, int]:
    """Call `work(batch)`, halving the batch while memory runs out. Also give the size that fit."""
    while True:
        try:
            return work(batch), batch
        except RuntimeError as error:
            # CUDA raises OutOfMemoryError; MPS a plain RuntimeError with these words.
            if not isinstance(error, torch.OutOfMemoryError) and "out of memory" not in str(error):
                raise
        # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
        if batch == 1:
            raise EcsError("GPU", "it has too little free memory", "Free some, or use the CPU.")
        batch //= 2
        torch.cuda.empty_cache()


def on_each_core(work: Callable[[S], T], batches: Iterable[S], device: torch.device) -> list[T]:
    """`map`. A CPU takes one batch a core, so that no core waits for another after each layer.

    The batches are drawn in the calling thread, a few ahead of the work.
    """
    cores = torch.get_num_threads()
    if device.type != "cpu" or cores == 1:
        return list(map(work, batches))
    try:
        return list(ahead(work, batches, cores, lambda: torch.set_num_threads(1)))
    finally:
        torch.set_num_threads(cores)


def reading_threads(device: torch.device) -> int:
    """How many threads decoding faces keep a network on this device busy."""
    return -(-torch.get_num_threads() // 4) if device.type == "cpu" else 6


def ahead(
    work: Callable[[S], T],
    items: Iterable[S],
    threads: int,
    prepare: Callable[[], None] | None = None,
) -> Iterator[T]:
    """`map`, with the next few results under way. Each thread calls `prepare` first."""
    with ThreadPoolExecutor(threads, initializer=prepare) as pool:
        waiting: deque[Future[T]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
