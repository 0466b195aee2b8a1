"""Times convolutions and GEMMs of many shapes on one thread, and flags the slow ones.

A layer is slow if it reaches neither half of the FMA peak nor half of the rate at which a copy
moves as many bytes as its operands have. Its inputs have no zeros to skip.
"""

import argparse
import math
import re
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import tenon
from testing.benchmarks.layer_shapes import Layer, layers
from testing.benchmarks.peak import measure_peak
from testing.benchmarks.rounds import hardware, print_header, print_row

RUNS = 9


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        begin = time.thread_time()
        work()
        times.append(time.thread_time() - begin)
    return min(times)


def aligned_noise(shape: tuple[int, ...]) -> NDArray[np.float32]:
    """It starts on a cache line, as the output of an earlier layer does."""
    size = math.prod(shape)
    values = np.random.default_rng(1).standard_normal(size + 16, np.float32)
    first = -values.ctypes.data % 64 // 4
    return values[first : first + size].reshape(shape)


def measure(layer: Layer) -> tuple[float, float]:
    """The seconds of the layer, and of a copy that reads and writes as much."""
    options = tenon.SessionOptions(intra_op_num_threads=1)
    session = tenon.InferenceSession(layer.model().SerializeToString(), options)
    feeds = {"x": aligned_noise(layer.input_shape)}
    (output,) = session.run(None, feeds)
    elements = feeds["x"].size + math.prod(layer.weight_shape) + output.size
    source, target = np.ones((2, elements // 2), np.float32)
    return (
        least_seconds(lambda: session.run(None, feeds)),
        least_seconds(lambda: np.copyto(target, source)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="testing/benchmarks/compare shapes", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="of the names to time")
    options = parser.parse_args()
    peak, _ = measure_peak()
    print_header("layer", "µs", "of the FMA peak", "of a copy's rate", "slow")
    chosen = [layer for layer in layers() if re.search(options.only, layer.name)]
    slow = 0
    for layer in chosen:
        seconds, copy_seconds = measure(layer)
        shares = layer.operations / peak / seconds, copy_seconds / seconds
        slow += (is_slow := max(shares) < 0.5)
        cells = (f"{share:.0%}" for share in shares)
        print_row(layer.name, f"{seconds * 1e6:.0f}", *cells, "yes" if is_slow else "")
    print(
        f"\n{slow} of {len(chosen)} are slow. The peak is {peak / 1e9:.0f} GFLOP/s. {hardware()}."
    )


if __name__ == "__main__":
    main()
