"""What an engine is timed on, and what its first run tells."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from testing.benchmarks.engines import Engine
from testing.zoo.generation import greedy_tokens
from testing.zoo.models import Feeds


@dataclass(frozen=True)
class Job:
    path: Path
    feeds: Feeds
    threads: int
    # If positive, the work is to generate so many tokens after the first.
    tokens: int = 0


@dataclass(frozen=True)
class Loaded:
    outputs: list[Any]
    # With what the first run takes beyond the second.
    load_seconds: float
    # The most that loading and running added. It is right only for a process's first job.
    peak_bytes: int


class RefusedError(Exception):
    """An engine cannot load or run a model."""


def _resident_bytes(field: str) -> int:
    lines = (line.split() for line in Path("/proc/self/status").read_text().splitlines())
    return next(int(words[1]) * 1024 for words in lines if words[0] == f"{field}:")


def _generation(session: Any, job: Job) -> Callable[[], object]:
    steps = greedy_tokens(session, job.feeds)
    _, after_prompt = next(steps)

    def generate() -> None:
        for _ in zip(range(job.tokens), greedy_tokens(session, after_prompt), strict=False):
            pass

    return generate


def start(engine: Engine, job: Job) -> tuple[Callable[[], object], Loaded]:
    """Returns the work to time."""
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from here.
    resident = _resident_bytes("VmRSS")
    begin = time.perf_counter()
    session = engine.load(job.path, job.threads, None if job.tokens else job.feeds)
    ready = time.perf_counter()
    session.run(None, job.feeds)
    middle = time.perf_counter()
    outputs = session.run(None, job.feeds)
    seconds = max((middle - begin) - (time.perf_counter() - middle), ready - begin)
    loaded = Loaded(outputs, seconds, _resident_bytes("VmHWM") - resident)
    if job.tokens:
        return _generation(session, job), loaded
    return lambda: session.run(None, job.feeds), loaded
