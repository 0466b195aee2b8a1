"""Times the load of models with external data, without a weight cache and from a warm one.

Each figure is Tenon's over ONNX Runtime's, so below 1 Tenon is ahead. It then weighs the memory
of workers that share a weight cache.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

from testing.benchmarks.engines import ONNX_RUNTIME, TENON
from testing.benchmarks.external_data_models import MODELS
from testing.benchmarks.jobs import Job, Loaded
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

CACHED = "cached"
# This keeps a wrong answer from being timed.
MOST_ERROR = 1e-3
WORKERS = 3


@contextmanager
def start(python: str, engine: str, cache: str = "") -> Iterator[Worker]:
    with mock.patch.dict(os.environ, TENON_WEIGHT_CACHE=cache):
        worker = Worker(python, engine)
    with closing(worker):
        yield worker


def job_for(model: Model, threads: int) -> Job:
    return Job(model.path, model.feeds(model.cases[0]), threads, turn_seconds=0)


def new_cache(model: Model) -> tempfile.TemporaryDirectory[str]:
    """On the models' own file system, since /tmp may be in memory."""
    return tempfile.TemporaryDirectory(dir=model.folder.parent)


def measure(model: Model, threads: int, options: argparse.Namespace) -> dict[str, list[Loaded]]:
    """Each load has a new process. A first round fills both the page cache and the weight cache."""
    with new_cache(model) as cache:
        rivals = {
            TENON: (sys.executable, TENON),
            CACHED: (sys.executable, TENON, cache),
            ONNX_RUNTIME: (options.peer_python, ONNX_RUNTIME),
        }
        loads: dict[str, list[Loaded]] = {name: [] for name in rivals}

        def load(name: str) -> float:
            with start(*rivals[name]) as worker:
                loads[name].append(worker.load(job_for(model, threads)))
            return loads[name][-1].load_seconds

        in_turns({name: partial(load, name) for name in rivals}, 1 + options.rounds)
    for name in TENON, CACHED:
        error = largest_error(loads[name][-1].outputs, loads[ONNX_RUNTIME][-1].outputs)
        if not error <= MOST_ERROR:
            sys.exit(f"error: {model.name} is {error:.0e} from ONNX Runtime's outputs")
    return loads


def print_loads(threads: int, options: argparse.Namespace) -> None:
    print(f"\nOn {threads} thread(s):\n")
    print_header(
        *("model", "ONNX Runtime's load, ms", "load over that", "from a warm cache"),
        *("to fill the cache, ms", "memory over ONNX Runtime", "from a warm cache"),
    )
    rows = []
    for name in options.models:
        loads = measure(MODELS[name], threads, options)
        seconds = {key: [each.load_seconds for each in loads[key][1:]] for key in loads}
        peaks = {key: [each.peak_bytes for each in loads[key][1:]] for key in loads}
        ratios = [
            Ratio.of(figures[key], figures[ONNX_RUNTIME])
            for figures in (seconds, peaks)
            for key in (TENON, CACHED)
        ]
        rows.append([each.median for each in ratios])
        print_row(
            *(name, f"{statistics.median(seconds[ONNX_RUNTIME]) * 1e3:.0f}", *ratios[:2]),
            *(f"{loads[CACHED][0].load_seconds * 1e3:.0f}", *ratios[2:]),
        )
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*rows, strict=True)]
    print_row("geometric mean", "", *means[:2], "", *means[2:])


def proportional_bytes(worker: Worker) -> int:
    """Its PSS, in which a page that several processes map counts for a share."""
    lines = map(str.split, Path(f"/proc/{worker.pid}/smaps_rollup").read_text().splitlines())
    return next(int(words[1]) * 1024 for words in lines if words[0] == "Pss:")


def weigh_workers(model: Model, cache: str) -> list[int]:
    """The total memory of one worker that has run the model, then of two, and so on."""
    workers, totals = [], []
    with ExitStack() as stack:
        for _ in range(WORKERS):
            workers.append(stack.enter_context(start(sys.executable, TENON, cache)))
            workers[-1].load(job_for(model, threads=1))
            totals.append(sum(map(proportional_bytes, workers)))
    return totals


def print_workers(model: Model) -> None:
    size = sum(each.stat().st_size for each in model.folder.glob(f"{model.path.name}*"))
    print(f"\nPython workers on {model.name}, of {size / 1e6:.0f} MB:\n")
    print_header("", "one worker, MB", f"{WORKERS} workers, MB", "ratio")
    with new_cache(model) as cache:
        for title, folder in ("without a cache", ""), ("with a weight cache", cache):
            one, *_, total = weigh_workers(model, folder)
            print_row(title, f"{one / 1e6:.0f}", f"{total / 1e6:.0f}", f"{total / one:.2f}")


def main() -> None:
    parser = argument_parser("loading", __doc__, rounds=5)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS, metavar="NAME")
    parser.add_argument("--shared", choices=MODELS, default="gpt2_dynamo18", metavar="NAME")
    options = parser.parse_args()
    for threads in options.threads:
        print_loads(threads, options)
    print_workers(MODELS[options.shared])
    print(
        f"\nMedians of {options.rounds} rounds, with half the distance between their quartiles."
        f"\n{hardware()}."
    )


if __name__ == "__main__":
    main()
