"""Measures rivals in turns, so that a slow spell of the machine falls on all of them."""

import argparse
import os
import platform
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np


def in_turns(measures: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """A round is one turn each, in the opposite order to the round before."""
    results: dict[str, list[float]] = {name: [] for name in measures}
    order = list(measures)
    for _ in range(rounds):
        for name in order:
            results[name].append(measures[name]())
        order.reverse()
    return results


@dataclass(frozen=True)
class Ratio:
    """The median and the quartiles of each round's ratio."""

    low: float
    median: float
    high: float

    @classmethod
    def of(cls, ours: Sequence[float], theirs: Sequence[float]) -> "Ratio":
        return cls(*np.percentile(np.divide(ours, theirs), [25, 50, 75]))

    def __str__(self) -> str:
        return f"{self.median:.2f} ± {(self.high - self.low) / 2:.2f}"


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(first: str, *figures: str) -> None:
    print_row(first, *figures)
    print_row("---", *["---:"] * len(figures))


def hardware() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {key.strip(): value.strip() for key, _, value in lines}
    facts = [cpu.get("model name", platform.machine())]
    if "cpu family" in cpu:  # Virtual machines often hide the rest of the name.
        facts[0] += f" (family {cpu['cpu family']}, model {cpu['model']})"
    facts.append(f"{len(os.sched_getaffinity(0))} CPUs")
    flags = cpu.get("flags", "").split()
    facts += [flag for flag in ("avx2", "avx512f", "avx512_vnni") if flag in flags]
    if "TENON_ISA" in os.environ:
        facts.append(f"TENON_ISA={os.environ['TENON_ISA']}")
    return ", ".join(facts)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not positive")
    return int(text)


def argument_parser(part: str, description: str | None, rounds: int) -> argparse.ArgumentParser:
    """With the options that every part of `compare` takes."""
    program = f"testing/benchmarks/compare {part}".rstrip()
    parser = argparse.ArgumentParser(prog=program, description=description)
    parser.add_argument("--threads", nargs="+", type=_positive, default=[1, 2], metavar="N")
    parser.add_argument("--rounds", type=_positive, default=rounds, metavar="N")
    parser.add_argument("--peer-python", required=True, help=argparse.SUPPRESS)
    return parser
