"""Holds Tenon to ONNX Runtime on each file of the corpus that ONNX Runtime runs."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

import tenon
from testing.corpus.entries import Entry, load, root

# Of the error's norm, over the output's.
TOLERANCE = 1e-4
FLOAT16_TOLERANCE = 4 * float(np.finfo(np.float16).eps)
# A file that a tool refuses to write is left out, so a broken tool shows only in these counts.
FEWEST_FILES = {"exporters": 300, "optimum": 500, "classical": 20}
FEWEST_ARCHITECTURES = 30
_MACHINE_SPECIFIC = "ONNX Runtime saved this for one kind of machine"


def _reference(entry: Entry, model: Path, level: str = "ORT_ENABLE_ALL") -> list[Any]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, level)
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(root() / model, options)
    # Without VNNI, its 8-bit sums would saturate. It takes this only for unsigned activations.
    options.add_session_config_entry("session.x64quantprecision", "1")
    with suppress(Exception):
        session = onnxruntime.InferenceSession(root() / model, options)
    types = {"tensor(int32)": np.int32, "tensor(int64)": np.int64}
    feeds = {
        each.name: np.asarray(entry.feeds[each.name], types.get(each.type))
        for each in session.get_inputs()
    }
    return list(session.run(None, feeds))


def _error(actual: Any, expected: Any) -> float:
    if isinstance(expected, list):
        if not all(a.keys() == b.keys() for a, b in zip(actual, expected, strict=True)):
            return np.inf
        actual, expected = (
            np.array([[row[key] for key in sorted(row)] for row in each])
            for each in (actual, expected)
        )
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return np.inf
    if np.array_equal(actual, expected, equal_nan=expected.dtype.kind == "f"):
        return 0
    if expected.dtype.kind != "f":
        return np.inf
    error, size = (np.linalg.norm(each) for each in (np.float64(actual) - expected, expected))
    return float(error / size) if size > 0 and np.isfinite(error) else np.inf


def _worst(actual: Sequence[Any], expected: Sequence[Any]) -> float:
    return max(_error(*each) for each in zip(actual, expected, strict=True))


def _has_infinite_scale(entry: Entry) -> bool:
    """The quantiser gives one to a mask. What follows quantises NaN, which has no meaning."""
    tensors = onnx.load(root() / entry.model).graph.initializer
    scales = (onnx.numpy_helper.to_array(each) for each in tensors if each.name.endswith("_scale"))
    return any(np.isinf(each).any() for each in scales)


def verdict(entry: Entry) -> str:
    try:
        expected = _reference(entry, entry.model)
    except Exception:  # Its errors have no common base.
        return "refused by ONNX Runtime"
    try:
        options = tenon.SessionOptions(intra_op_num_threads=1)
        outputs = tenon.InferenceSession(root() / entry.model, options).run(None, entry.feeds)
    except tenon.Error as refusal:
        return "machine-specific" if _MACHINE_SPECIFIC in str(refusal) else f"MISS: {refusal}"
    tolerance = FLOAT16_TOLERANCE if entry.name.endswith("float16") else TOLERANCE
    if (error := _worst(outputs, expected)) <= tolerance:
        return "agrees"
    if _has_infinite_scale(entry):
        return "has an infinite scale"
    # Its fusions of quantised operators round otherwise than the operators do.
    if _worst(outputs, _reference(entry, entry.model, "ORT_DISABLE_ALL")) <= tolerance:
        return "agrees with ONNX Runtime unoptimised"
    # A last bit can tip a rounding to 8 bits, and the next layer's roundings follow it.
    noise = 0.0 if entry.original is None else _worst(expected, _reference(entry, entry.original))
    if error <= noise < np.inf:
        return "nearer to ONNX Runtime than that is to the unquantised model"
    return f"MISS: the error is {error:.2g}" + (
        f", and quantising costs {noise:.2g}" if noise else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verbose", action="store_true", help="prints every file's verdict")
    verbose = parser.parse_args().verbose
    onnxruntime.set_default_logger_severity(4)
    tenon.set_default_logger_severity(3)
    entries, counts = load(), Counter[str]()
    for entry in entries:
        outcome = verdict(entry)
        counts[outcome.partition(":")[0]] += 1
        if verbose or outcome.startswith("MISS"):
            print(f"{entry.name}: {outcome}", flush=True)
    files = Counter(entry.model.parts[0] for entry in entries)
    networks = {each.model.parts[1] for each in entries if each.model.parts[0] != "classical"}
    print(f"{len(entries)} files, {dict(files)}, of {len(networks)} architectures: {dict(counts)}")
    is_small = Counter(FEWEST_FILES) - files or len(networks) < FEWEST_ARCHITECTURES
    sys.exit("the corpus is too small" if is_small else counts["MISS"] > 0)


if __name__ == "__main__":
    main()
