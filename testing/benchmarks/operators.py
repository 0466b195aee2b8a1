"""Times each operator alone on Tenon and ONNX Runtime, and prints Markdown tables.

Each figure is Tenon's time over ONNX Runtime's, in a call from Python.
"""

import argparse
import re
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from testing.benchmarks.engines import ONNX_RUNTIME, TENON
from testing.benchmarks.jobs import Job, RefusedError
from testing.benchmarks.operator_samples import Sample, call_alone, samples
from testing.benchmarks.rounds import (
    Ratio,
    argument_parser,
    hardware,
    in_turns,
    print_header,
    print_row,
)
from testing.benchmarks.worker import Worker
from testing.zoo.models import largest_error

TURN_SECONDS = 0.01
# This keeps a wrong answer from being timed. The conformance tests are the strict check.
MOST_ERROR = 1e-3
DRAWS_NUMBERS = re.compile("Random|Bernoulli|Multinomial")


def compare(sample: Sample, job: Job, workers: dict[str, Worker], rounds: int) -> Ratio | None:
    """Prints a row. There is no ratio if ONNX Runtime cannot run the operator."""
    try:
        expected = workers[ONNX_RUNTIME].load(job).outputs
    except RefusedError:
        print_row(sample.name, "", "cannot run it", "")
        return None
    error = largest_error(workers[TENON].load(job).outputs, expected)
    if not error <= MOST_ERROR and not DRAWS_NUMBERS.match(sample.name):
        sys.exit(f"error: {sample.name} is {error:.0e} from ONNX Runtime's outputs")
    turns = {name: each.take_turn for name, each in workers.items()}
    seconds = in_turns(turns, rounds)
    ratio = Ratio.of(seconds[TENON], seconds[ONNX_RUNTIME])
    print_row(
        sample.name, *(f"{statistics.median(each) * 1e6:.1f}" for each in seconds.values()), ratio
    )
    return ratio


def print_table(threads: int, workers: dict[str, Worker], options: argparse.Namespace) -> None:
    print(f"\nOn {threads} thread(s):\n")
    print_header("operator", "Tenon, µs", "ONNX Runtime, µs", "ratio")
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        for sample in (call_alone(), *samples()):
            if not re.search(options.only, sample.name):
                continue
            path.write_bytes(sample.model.SerializeToString())
            job = Job(path, sample.feeds, threads, TURN_SECONDS)
            if ratio := compare(sample, job, workers, options.rounds):
                ratios[sample.name] = ratio.median
    if ratios:
        slowest = sorted(ratios, key=ratios.__getitem__, reverse=True)[:10]
        mean = statistics.geometric_mean(ratios.values())
        print(f"\nThe geometric mean of {len(ratios)} is {mean:.2f}.")
        print(f"The slowest: {', '.join(f'{name} {ratios[name]:.2f}' for name in slowest)}.")


def main() -> None:
    parser = argument_parser("operators", __doc__, rounds=5)
    parser.add_argument("--only", default="", metavar="REGEX", help="of the names to time")
    options = parser.parse_args()
    with (
        closing(Worker(sys.executable, TENON)) as tenon,
        closing(Worker(options.peer_python, ONNX_RUNTIME)) as peer,
    ):
        for threads in options.threads:
            print_table(threads, {TENON: tenon, ONNX_RUNTIME: peer}, options)
        print(f"\nMedians of {options.rounds} rounds. ONNX Runtime {peer.version}. {hardware()}.")


if __name__ == "__main__":
    main()
