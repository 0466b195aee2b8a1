"""Exported models with PyTorch's answers, and where they are kept. Reading takes only NumPy."""

import os
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# The modules that draw samples.
SOURCES = ("architectures", "operators", "resizes")

# The relative and the absolute error that an element may have. Other types are exact.
TOLERANCES = {"float16": (1e-2, 1e-2), "float32": (1e-4, 1e-5), "float64": (1e-6, 1e-7)}


@dataclass(frozen=True)
class Case:
    name: str
    exporter: str
    opset: int
    model: bytes
    feeds: dict[str, Array]
    expected: list[Array]

    def difference(self, outputs: Sequence[Any]) -> str | None:
        """How the first wrong one of an engine's outputs differs from PyTorch's."""
        # A tuple of tensors may have been exported as one sequence.
        tensors = [x for each in outputs for x in (each if isinstance(each, list) else [each])]
        if len(tensors) != len(self.expected):
            return f"{len(tensors)} outputs, not {len(self.expected)}"
        return next(filter(None, map(_difference, tensors, self.expected)), None)


def _difference(actual: Array, expected: Array) -> str | None:
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return f"{actual.dtype}{list(actual.shape)}, not {expected.dtype}{list(expected.shape)}"
    if tolerances := TOLERANCES.get(expected.dtype.name):
        wrong = ~np.isclose(np.float64(actual), np.float64(expected), *tolerances, equal_nan=True)
    else:
        wrong = actual != expected
    if not wrong.any():
        return None
    return f"{wrong.sum()} of {wrong.size} differ: {actual[wrong][0]}, not {expected[wrong][0]}"


def folder_of(source: str) -> Path:
    return Path(os.environ["TENON_CACHE"], "pytorch", source)


def save(path: Path, cases: list[Case]) -> None:
    """Writes the file whole or not at all."""
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(cases))
    partial.rename(path)


def load(path: Path) -> list[Case]:
    cases: list[Case] = pickle.loads(path.read_bytes())
    return cases
