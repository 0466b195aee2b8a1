"""Times minimal programs beside the full engine and ONNX Runtime, and prints a Markdown table.

A round runs each once, in a new process, and gives one ratio of each kind.
"""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

from testing.benchmarks.rounds import Ratio, argument_parser, hardware, in_turns
from testing.zoo.models import MODELS, Model, input_options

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
    times = in_turns({"ours": ours, "peer": peer}, rounds)
    return f"{statistics.median(times['ours']):.1f} | {Ratio.of(times['ours'], times['peer'])}"


def row(
    model: Model, name: str, threads: int, inputs: list[str], rounds: int, peer_python: str
) -> str:
    options = [f"--threads={threads}", *inputs]
    program = [RUNFILES / f"testing/deploy/zoo/{name}_run", *options]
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
    return f"| {name} | {threads} | {steady} | {first} |"


def main() -> None:
    options = argument_parser("minimal", __doc__, rounds=21).parse_args()

    print(HEADER, flush=True)
    for model in (MODELS["mobilenetv2"], MODELS["minilm"]):
        with tempfile.TemporaryDirectory() as folder:
            inputs = input_options(model.feeds(model.cases[0]), folder)
            for name, threads in product((model.name, f"{model.name}_fixed"), options.threads):
                print(
                    row(model, name, threads, inputs, options.rounds, options.peer_python),
                    flush=True,
                )
    version = output(options.peer_python, "-c", "import onnxruntime as o; print(o.__version__)")
    print(
        f"\nMedians of {options.rounds} rounds, with half the distance between their quartiles."
        f"\nONNX Runtime {version.strip()}. {hardware()}."
    )


if __name__ == "__main__":
    main()
