"""Clocks and tables for the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Result = TypeVar("Result")
ECS = (sys.executable, "-m", "ecs_core.cli")


@dataclass(frozen=True)
class Timed(Generic[Result]):
    """`cpu_s` counts this process, and the processes that it started and waited for."""

    result: Result
    wall_s: float
    cpu_s: float


def timed(work: Callable[[], Result], repeats: int = 1) -> Timed[Result]:
    """The quickest of `repeats` calls."""
    return min((_once(work) for _ in range(repeats)), key=lambda one: one.wall_s)


def run(*command: object) -> str:
    """The command's output. One that fails ends the benchmark."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout


def header(*titles: str) -> None:
    """Start a Markdown table."""
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _once(work: Callable[[], Result]) -> Timed[Result]:
    wall_s, cpu_s = time.perf_counter(), _cpu_s()
    result = work()
    return Timed(result, time.perf_counter() - wall_s, _cpu_s() - cpu_s)


def _cpu_s() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
