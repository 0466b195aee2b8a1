"""Times minimal programs beside the full engine and ONNX Runtime, and prints a Markdown table.

A round runs each once, in a new process, and gives one ratio of each kind.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from testing.benchmarks.side_by_side import hardware, positive
from testing.zoo.models import MODELS, Model

HEADER = """\
| model | threads | run, ms | over the full engine's | start to exit, ms | over ONNX Runtime's |
| --- | ---: | ---: | ---: | ---: | ---: |"""

RUNFILES = Path(__file__).parents[2]
RUNS = "--runs=10"

# Python's own start and its imports are not counted.
PEER = """
import sys, time, numpy, onnxruntime
model, threads, *inputs = sys.argv[1:]
feeds = {name: numpy.load(file) for _, name, file in (each.split("=") for each in inputs)}
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = int(threads)
start = time.perf_counter()
session = onnxruntime.InferenceSession(model, options)
session.run(None, feeds)
print((time.perf_counter() - start) * 1e3)
"""


def output(*command: object) -> str:
    # A minimal program has only AVX2, and NumPy's threads would spin.
    environment = os.environ | {"TENON_ISA": "avx2", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.check_output(list(map(str, command)), env=environment, text=True)


def cells(ours: Callable[[], float], peer: Callable[[], float], rounds: int) -> str:
    times: dict[Callable[[], float], list[float]] = {ours: [], peer: []}
    order = [ours, peer]
    for _ in range(rounds):
        for measure in order:
            times[measure].append(measure())
        order.reverse()
    low, median, high = np.percentile(np.divide(times[ours], times[peer]), [25, 50, 75])
    return f"{np.median(times[ours]):.1f} | {median:.2f} ({low:.2f} to {high:.2f})"


def row(model: Model, threads: int, inputs: list[str], rounds: int, peer_python: str) -> str:
    options = [f"--threads={threads}", *inputs]
    program = [RUNFILES / f"testing/deploy/zoo/{model.name}_run", *options]
    engine = [RUNFILES / "tools/deploy/compiler", "bench", model.path, "--json", *options]

    def start_to_exit() -> float:
        start = time.perf_counter()
        output(*program)
        return (time.perf_counter() - start) * 1e3

    steady = cells(
        lambda: float(output(*program, RUNS).rpartition("median ")[2].split()[0]),
        lambda: float(json.loads(output(*engine, RUNS))["median_ms"]),
        rounds,
    )
    first = cells(
        start_to_exit,
        lambda: float(output(peer_python, "-c", PEER, model.path, threads, *inputs)),
        rounds,
    )
    return f"| {model.name} | {threads} | {steady} | {first} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="testing/benchmarks/compare minimal", description=__doc__)
    parser.add_argument("--threads", nargs="+", type=positive, default=[1, 2], metavar="N")
    parser.add_argument("--rounds", type=positive, default=21, metavar="N")
    parser.add_argument("--peer-python", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()

    print(HEADER, flush=True)
    for model in (MODELS["mobilenetv2"], MODELS["minilm"]):
        with tempfile.TemporaryDirectory() as folder:
            inputs = []
            for name, array in model.feeds(model.cases[0]).items():
                np.save(f"{folder}/{name}.npy", array)
                inputs.append(f"--input={name}={folder}/{name}.npy")
            for threads in options.threads:
                print(row(model, threads, inputs, options.rounds, options.peer_python), flush=True)
    version = output(options.peer_python, "-c", "import onnxruntime as o; print(o.__version__)")
    print(
        f"\nMedians of {options.rounds} rounds, with the quartiles of each ratio."
        f"\nONNX Runtime {version.strip()}. {hardware()}."
    )


if __name__ == "__main__":
    main()
