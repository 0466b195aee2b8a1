"""Times the zoo's models on Tenon and ONNX Runtime, and prints a Markdown table.

The engines take turns, so that a slow spell of the machine falls on both. A round is one turn
each, and gives one ratio. Nothing is timed until the outputs agree.
"""

import argparse
import os
import platform
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from testing.benchmarks.worker import Worker
from testing.zoo.models import MODELS, Model, assert_close

HEADER = """\
| model | input | threads | Tenon, ms | ONNX Runtime, ms | ratio | quartiles of the ratio |
| --- | --- | ---: | ---: | ---: | ---: | ---: |"""


@dataclass(frozen=True)
class Comparison:
    peer_version: str
    # One time for each round.
    tenon_seconds: list[float]
    peer_seconds: list[float]


def compare(model: Model, threads: int, rounds: int, peer_python: str) -> Comparison:
    with (
        closing(Worker(sys.executable, "tenon", model.name, threads)) as tenon,
        closing(Worker(peer_python, "onnxruntime", model.name, threads)) as peer,
    ):
        for name, expected in peer.outputs.items():
            assert_close(name, tenon.outputs[name], expected)
        seconds: dict[Worker, list[float]] = {tenon: [], peer: []}
        order = [tenon, peer]
        for _ in range(rounds):
            for worker in order:
                seconds[worker].append(worker.take_turn())
            order.reverse()
        return Comparison(peer.version, seconds[tenon], seconds[peer])


def row(model: Model, threads: int, comparison: Comparison) -> str:
    first_input = next(iter(model.feeds(model.cases[0]).values()))
    ratios = np.divide(comparison.tenon_seconds, comparison.peer_seconds)
    low, median, high = np.percentile(ratios, [25, 50, 75])
    cells = [
        model.name,
        "x".join(map(str, first_input.shape)),
        str(threads),
        f"{np.median(comparison.tenon_seconds) * 1e3:.1f}",
        f"{np.median(comparison.peer_seconds) * 1e3:.1f}",
        f"{median:.2f}",
        f"{low:.2f} to {high:.2f}",
    ]
    return f"| {' | '.join(cells)} |"


def hardware() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {key.strip(): value.strip() for key, _, value in lines}
    facts = [cpu.get("model name", platform.machine())]
    if "cpu family" in cpu:  # Virtual machines often hide the rest of the name.
        facts[0] += f" (family {cpu['cpu family']}, model {cpu['model']})"
    facts.append(f"{len(os.sched_getaffinity(0))} CPUs")
    facts += [flag for flag in ("avx2", "avx512f") if flag in cpu.get("flags", "").split()]
    if "TENON_ISA" in os.environ:
        facts.append(f"TENON_ISA={os.environ['TENON_ISA']}")
    return ", ".join(facts)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="testing/benchmarks/compare", description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=["minilm", "resnet50"])
    parser.add_argument("--threads", nargs="+", type=positive, default=[1, 2], metavar="N")
    parser.add_argument("--rounds", type=positive, default=15, metavar="N")
    parser.add_argument("--peer-python", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()

    print(HEADER, flush=True)
    for model in (MODELS[name] for name in options.models):
        for threads in options.threads:
            comparison = compare(model, threads, options.rounds, options.peer_python)
            print(row(model, threads, comparison), flush=True)
    print(
        f"\nMedians of {options.rounds} rounds. A ratio below 1 means that Tenon is faster."
        f"\nONNX Runtime {comparison.peer_version}. {hardware()}."
    )


if __name__ == "__main__":
    main()
