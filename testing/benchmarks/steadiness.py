"""Measures what a server meets over months: memory, idle CPU time, and long graphs.

It exits with 1 if a figure is past its bound.
"""

import json
import mmap
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx

import tenon
from testing.safety import models

_TENON = Path(sys.argv[0]).parents[2] / "tools/cli/tenon"
_CHAINS = (
    ["Relu"],
    ["Add"],
    ["Identity"],
    ["MatMul", "Add", "Relu"],
    ["Transpose", "Sigmoid", "Mul"],
)

# What is measured, its value, and its bound.
Figure = tuple[str, float, float]


def _resident_pages() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1])


def _growth(work: Callable[[], object], times: int) -> float:
    """In percent, after a tenth as many to warm up."""
    for _ in range(times // 10):
        work()
    before = _resident_pages()
    for _ in range(times):
        work()
    return 100 * (_resident_pages() / before - 1)


def _serving() -> Iterator[Figure]:
    model, random = models.busy().SerializeToString(), np.random.default_rng(0)
    options = tenon.SessionOptions(intra_op_num_threads=2)

    def run(session: tenon.InferenceSession) -> None:
        session.run(None, {"rows": random.integers(0, 64, random.integers(1, 400))})

    session = tenon.InferenceSession(model, options)
    yield (
        "growth over 100,000 runs with changing shapes, %",
        _growth(lambda: run(session), 100_000),
        2,
    )
    loads = _growth(lambda: run(tenon.InferenceSession(model, options)), 1000)
    yield "growth over 1,000 loads and unloads, %", loads, 2
    before = time.process_time()
    time.sleep(3)
    yield "CPU time of 3 idle seconds, ms", 1000 * (time.process_time() - before), 1


def _giving_back() -> Iterator[Figure]:
    parts = ", ".join(f"part{i}" for i in range(25))
    model = onnx.parser.parse_model(f"""<ir_version: 10, opset_import: ["": 21]>
        g (int64[1] n) => (z, {parts}) {{ a = ConstantOfShape(n) b = Exp(a) z = ReduceMax(b)
            {parts} = Split<num_outputs = 25>(b) }}""").SerializeToString()
    small, large = {"n": np.array([100])}, {"n": np.array([5_000_000])}

    def in_a_burst(session: tenon.InferenceSession) -> None:
        with ThreadPoolExecutor(16) as callers:
            list(callers.map(lambda _: len(session.run(None, large)), range(64)))

    cases: list[tuple[str, Callable[[tenon.InferenceSession], object], int]] = [
        ("a large request", lambda session: session.run(None, large), 100),
        ("a burst of callers", in_a_burst, 100),
        ("a large request for other outputs", lambda session: session.run(["z"], large), 300),
        ("a large request without the arena", lambda session: session.run(["z"], large), 0),
    ]
    for what, spike, runs in cases:
        options = tenon.SessionOptions(intra_op_num_threads=1, enable_cpu_mem_arena=runs > 0)
        session = tenon.InferenceSession(model, options)
        session.run(None, small)
        before = _resident_pages()
        spike(session)
        for _ in range(runs):
            session.run(None, small)
        kept = (_resident_pages() - before) * mmap.PAGESIZE / 1e6
        yield f"MB kept of {what}, each of 20 MB or more, after {runs} small runs", kept, 5


def _load(path: Path) -> tuple[float, float]:
    command = [str(_TENON), "bench", str(path), "--runs=1", "--dim=n=2", "--json"]
    report = json.loads(subprocess.check_output(command))
    return report["load_ms"], report["peak_memory_bytes"]


def _chains(folder: Path) -> Iterator[Figure]:
    for steps in _CHAINS:
        short, long = folder / "short.onnx", folder / "long.onnx"
        onnx.save(models.chain(steps, 10_000), short)
        onnx.save(models.chain(steps, 100_000), long)
        ratios = [np.divide(_load(long), _load(short)) for _ in range(5)]
        for what, each in zip(("time", "memory"), np.transpose(ratios), strict=True):
            yield (
                f"{what} for 100,000 nodes over 10,000, {' '.join(steps)}",
                statistics.median(each),
                15,
            )


def main() -> int:
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for what, value, bound in (*_serving(), *_giving_back(), *_chains(Path(scratch))):
            print(f"{value:8.2f}  {'under' if value < bound else 'PAST'} {bound:<3} {what}")
            failed |= value >= bound
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
