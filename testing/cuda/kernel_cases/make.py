"""What the cases are made with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.cases import Case, Shapes, node, onnxruntime_outputs, reference_outputs

RANDOM = np.random.default_rng(0)

# A case that ONNX Runtime cannot judge comes with its outputs.
Entry = Case | tuple[Case, list[Any]]


def normal(*shape: int, dtype: Any = np.float32, scale: float = 1) -> NDArray[Any]:
    return (RANDOM.standard_normal(shape) * scale).astype(dtype)


def fixed(op: str, *inputs: Any, opset: int = 23, **attributes: Any) -> Case:
    return node(op, inputs, opset=opset, shapes=[Shapes.FIXED], **attributes)


def with_outputs(entry: Entry) -> tuple[Case, list[Any]]:
    if isinstance(entry, tuple):
        return entry
    # ONNX Runtime lacks many kernels for float64.
    is_double = any(np.asarray(each).dtype == np.float64 for each in entry.feeds.values())
    return entry, (reference_outputs if is_double else onnxruntime_outputs)(entry)
