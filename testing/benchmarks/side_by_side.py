"""Times whole models on Tenon and its peers, and prints Markdown tables.

Each figure is Tenon's over the peer's, so below 1 Tenon is ahead. Nothing is timed until the
outputs agree.
"""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from testing.benchmarks.chart import draw_chart
from testing.benchmarks.engines import ONNX_RUNTIME, OPENVINO, TENON, TITLES
from testing.benchmarks.jobs import Job, Loaded, RefusedError
from testing.benchmarks.model_sets import KNOWN, SETS
from testing.benchmarks.peak import measure_peak
from testing.benchmarks.rounds import (
    Ratio,
    argument_parser,
    hardware,
    in_turns,
    print_header,
    print_row,
)
from testing.benchmarks.worker import Worker
from testing.zoo.models import Model, largest_error

TURN_SECONDS = 0.15
# This keeps a wrong answer from being timed. //testing/zoo:agreement is the strict check.
MOST_ERROR = {"float32": 1e-3, "reduced": 0.2}


@dataclass(frozen=True)
class Result:
    """By engine. Tenon's times and the others' are of the same rounds."""

    seconds: dict[str, list[float]]
    loads: dict[str, list[Loaded]]
    versions: dict[str, str]

    def latency(self, peer: str) -> Ratio | None:
        return Ratio.of(self.seconds[TENON], self.seconds[peer]) if peer in self.seconds else None

    def over_faster_peer(self) -> Ratio:
        peers = (each for engine, each in self.seconds.items() if engine != TENON)
        return Ratio.of(self.seconds[TENON], min(peers, key=statistics.median))

    def load(self, engine: str) -> float:
        return statistics.median(each.load_seconds for each in self.loads[engine])

    def memory(self, engine: str) -> float:
        return statistics.median(each.peak_bytes for each in self.loads[engine])


def job_for(model: Model, batch: int, threads: int) -> Job:
    feeds = model.feeds(model.cases[0])
    if batch > 1:
        feeds = {name: np.repeat(each, batch, axis=0) for name, each in feeds.items()}
    return Job(model.path, feeds, threads, TURN_SECONDS)


def measure(model: Model, job: Job, options: argparse.Namespace) -> Result:
    engines = [TENON, ONNX_RUNTIME, *([] if options.no_openvino else [OPENVINO])]
    loads: dict[str, list[Loaded]] = {}
    workers: dict[str, Worker] = {}
    with ExitStack() as stack:
        # Each load has a new process. The last ones stay, to be timed.
        for _ in range(options.loads):
            stack.close()
            for engine in list(engines):
                for file in job.path.parent.glob(f"{job.path.name}*"):
                    file.read_bytes()  # It is then in the page cache.
                python = sys.executable if engine == TENON else options.peer_python
                worker = stack.enter_context(closing(Worker(python, engine)))
                try:
                    loads[engine] = [*loads.get(engine, []), worker.load(job)]
                    workers[engine] = worker
                except RefusedError:
                    if engine != OPENVINO:
                        raise
                    engines.remove(engine)
        error = largest_error(loads[TENON][0].outputs, loads[ONNX_RUNTIME][0].outputs)
        if not error <= MOST_ERROR["reduced" if model.original else "float32"]:
            sys.exit(f"error: {model.name} is {error:.0e} from ONNX Runtime's outputs")
        turns = {name: each.take_turn for name, each in workers.items()}
        versions = {name: each.version for name, each in workers.items()}
        return Result(in_turns(turns, options.rounds), loads, versions)


def geometric_mean(ratios: Iterable[Ratio | float | None]) -> str:
    known = [each.median if isinstance(each, Ratio) else each for each in ratios if each]
    return f"{statistics.geometric_mean(known):.2f}" if known else ""


def print_table(threads: int, options: argparse.Namespace) -> dict[str, Result]:
    print(
        f"\nOn {threads} thread(s), at batch {options.batch}{', with AVX2 only' * options.avx2}:\n"
    )
    print_header(
        *("model", "ms", "over the faster peer", "over ONNX Runtime", "over OpenVINO"),
        *("load, ms", "over ONNX Runtime", "memory, MB", "over ONNX Runtime"),
    )
    results, ratios = {}, []
    for model in (KNOWN[name] for name in options.models):
        job = job_for(model, options.batch, threads)
        results[model.name] = result = measure(model, job, options)
        latencies = [result.over_faster_peer(), *map(result.latency, (ONNX_RUNTIME, OPENVINO))]
        load, memory = (each(TENON) / each(ONNX_RUNTIME) for each in (result.load, result.memory))
        ratios.append([*latencies, load, memory])
        print_row(
            *(model.name, f"{statistics.median(result.seconds[TENON]) * 1e3:.4g}"),
            *(each or "" for each in latencies),
            *(f"{result.load(TENON) * 1e3:.0f}", f"{load:.2f}"),
            *(f"{result.memory(TENON) / 1e6:.0f}", f"{memory:.2f}"),
        )
    means = [geometric_mean(column) for column in zip(*ratios, strict=True)]
    print_row("geometric mean", "", *means[:3], "", means[3], "", means[4])
    return results


def print_summary(ratios: dict[str, float]) -> None:
    """For each set that was timed whole."""
    print()
    for name, models in SETS.items():
        if ratios.keys() >= set(models):
            worst = max(models, key=ratios.__getitem__)
            print(
                f"- {name}: {geometric_mean(ratios[each] for each in models)} of the faster peer's"
                f" time over {len(models)} models. The worst is {worst}, at {ratios[worst]:.2f}."
            )


def main() -> None:
    parser = argument_parser("", __doc__, rounds=7)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--set", choices=SETS, default="float32", help="see model_sets.py")
    choice.add_argument("--models", nargs="+", choices=KNOWN, metavar="NAME")
    parser.add_argument("--batch", type=int, default=1, help="repeats each input so many times")
    parser.add_argument("--loads", type=int, default=3, help="how many loads are timed")
    parser.add_argument("--no-openvino", action="store_true")
    parser.add_argument("--avx2", action="store_true", help="hides AVX-512 and VNNI from all")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the first table in")
    options = parser.parse_args()
    options.models = options.models or SETS[options.set]
    subprocess.check_call(["testing/zoo/fetch", "--models", *options.models])
    if options.avx2:
        os.environ["LD_PRELOAD"] = str(Path(__file__).with_name("avx2_only.so"))

    for threads in options.threads:
        results = print_table(threads, options)
        ratios = {name: each.over_faster_peer().median for name, each in results.items()}
        print_summary(ratios)
        if options.chart and threads == options.threads[0]:
            title = (
                f"Tenon's time over the faster of ONNX Runtime and OpenVINO, on {threads} thread(s)"
            )
            bars = {name.removeprefix("wide_"): ratio for name, ratio in ratios.items()}
            options.chart.write_text(draw_chart(title, bars))
    peak, gemm = measure_peak()
    versions = {name: text for each in results.values() for name, text in each.versions.items()}
    print(
        f"\nMedians of {options.rounds} rounds, with half the distance between their quartiles."
        f"\nThe FMA peak of a core is {peak / 1e9:.0f} GFLOP/s."
        f" A GEMM of 1024³ reaches {gemm / peak:.0%} of it."
        f"\n{', '.join(f'{TITLES[name]} {text}' for name, text in versions.items())}. {hardware()}."
    )


if __name__ == "__main__":
    main()
