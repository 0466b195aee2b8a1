"""What an engine is timed on, and what its first run tells."""

import itertools
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from testing.benchmarks.engines import Engine
from testing.benchmarks.generators import Generate, Setup, Tokens, load_generator
from testing.zoo.models import Feeds

# A turn of a Job is at least this many runs, but for a run so long that cold caches do not matter.
TURN_RUNS, LONG_SECONDS = 2, 0.2
# A Generation times so many tokens in a turn, and takes a new prompt after so many turns.
TURN_TOKENS, SEQUENCE_TURNS = 15, 7
# The most that it generates after a prompt.
MOST_TOKENS = (1 + TURN_TOKENS) * (1 + SEQUENCE_TURNS)

# Takes a turn, and returns the seconds of one piece of the work.
Turn = Callable[[], float]


@dataclass(frozen=True)
class Loaded:
    outputs: list[Any]
    # For a Job, with what the first run takes beyond the second.
    load_seconds: float
    # The most that loading and running added. It is right only for a process's first job.
    peak_bytes: int


class RefusedError(Exception):
    """An engine cannot load or run a model."""


def _resident_bytes(field: str) -> int:
    lines = (line.split() for line in Path("/proc/self/status").read_text().splitlines())
    return next(int(words[1]) * 1024 for words in lines if words[0] == f"{field}:")


def _watch_memory() -> Callable[[], int]:
    """Returns a function that tells how far the resident set has risen since now, at most."""
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from here.
    resident = _resident_bytes("VmRSS")
    return lambda: _resident_bytes("VmHWM") - resident


def _median_seconds(work: Callable[[], object], seconds: float) -> float:
    begin = time.perf_counter()
    work()  # It refills the caches.
    if (first := time.perf_counter() - begin) > LONG_SECONDS:
        return first
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (begin := time.perf_counter()) < end or len(times) < TURN_RUNS:
        work()
        times.append(time.perf_counter() - begin)
    return statistics.median(times)


@dataclass(frozen=True)
class Job:
    """Runs a model on the same inputs again and again."""

    path: Path
    feeds: Feeds
    threads: int
    turn_seconds: float

    def start(self, engine: Engine) -> tuple[Turn, Loaded]:
        peak_bytes = _watch_memory()
        begin = time.perf_counter()
        session = engine.load(self.path, self.threads, self.feeds)
        ready = time.perf_counter()
        session.run(None, self.feeds)
        middle = time.perf_counter()
        outputs = session.run(None, self.feeds)
        seconds = max((middle - begin) - (time.perf_counter() - middle), ready - begin)
        turn = partial(_median_seconds, lambda: session.run(None, self.feeds), self.turn_seconds)
        return turn, Loaded(outputs, seconds, peak_bytes())


def _prompt_turns(generate: Generate, prompts: Iterator[Tokens]) -> Iterator[float]:
    for prompt in prompts:
        begin = time.perf_counter()
        next(generate(prompt))
        yield time.perf_counter() - begin


def _token_turns(sequences: Iterable[Iterator[int]]) -> Iterator[float]:
    """A sequence lasts for several turns, since a long prompt takes far longer than a turn."""
    for tokens in sequences:
        for _ in range(SEQUENCE_TURNS):
            next(tokens)  # It refills the caches, or reads a new prompt.
            begin = time.perf_counter()
            for _ in range(TURN_TOKENS):
                next(tokens)
            yield (time.perf_counter() - begin) / TURN_TOKENS


@dataclass(frozen=True)
class Generation:
    """Generates text. The outputs are a turn's worth of tokens after the first prompt."""

    setup: Setup
    # A prompt in each row. They start differently, so that no engine can reuse its KV cache.
    prompts: Tokens
    # Whether a turn times a prompt up to its first token, or else the tokens that follow one.
    times_prompt: bool

    def start(self, engine: Engine) -> tuple[Turn, Loaded]:
        peak_bytes = _watch_memory()
        begin = time.perf_counter()
        generate = load_generator(engine, self.setup)
        seconds = time.perf_counter() - begin
        prompts = itertools.cycle(self.prompts)
        tokens = generate(next(prompts))
        outputs = [next(tokens) for _ in range(1 + TURN_TOKENS)]
        if self.times_prompt:
            turns = _prompt_turns(generate, prompts)
        else:
            turns = _token_turns(itertools.chain([tokens], map(generate, prompts)))
        return turns.__next__, Loaded(outputs, seconds, peak_bytes())
