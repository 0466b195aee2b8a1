"""What a random graph should give, and how far from that each element may be.

The values are ONNX Runtime's, in float32. The tolerances come from running the graph again with
every weight and every result shaken by a little more than its rounding. So an element's tolerance
follows what that element depends on, and an outlier elsewhere excuses nothing.
"""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from testing.cases import Case
from testing.cases.oracles import load_onnxruntime
from testing.differential.builder import EXACT, ORDINARY

Array = NDArray[Any]

# The relative size of a shake. In float32 it allows for long sums, and in 16 bits for 8 roundings.
_SHAKES: dict[int, float] = {
    TensorProto.FLOAT: 2.0**-15,
    TensorProto.FLOAT16: 2.0**-8,
    TensorProto.BFLOAT16: 2.0**-5,
}
_SHAKEN_RUNS = 24
# ONNX Runtime computes these to an absolute precision, and Gelu to that times its input.
_COARSE = ("Sigmoid", "Gelu")


@dataclass(frozen=True)
class Expected:
    name: str
    dtype: np.dtype[Any]
    values: Array
    tolerances: Array
    # Whether a NaN among the values asks for one.
    needs_nans: bool

    def misses(self, actual: Array) -> list[str]:
        if actual.shape != self.values.shape:
            return [f"{self.name} has the shape {actual.shape}, not {self.values.shape}"]
        with np.errstate(invalid="ignore"):
            near = np.abs(actual.astype(float) - self.values) <= self.tolerances
        fits_nan = np.isnan(actual) | (not self.needs_nans)
        wrong = ~np.where(np.isnan(self.values), fits_nan, near | (actual == self.values))
        return [
            f"{self.name}{list(map(int, at))}, first of {wrong.sum()}: "
            f"{actual[*at]} is not {self.values[*at]} ± {self.tolerances[*at]}"
            for at in np.argwhere(wrong)[:1]
        ]


def _widened(array: Array) -> Array:
    is_half = helper.np_dtype_to_tensor_dtype(array.dtype) in _SHAKES
    return array.astype(np.float32) if is_half else array


def _in_float32(model: onnx.ModelProto) -> onnx.ModelProto:
    wide = copy.deepcopy(model)
    # Opset 22 only adds bfloat16, and ONNX Runtime has not all of its operators.
    wide.opset_import[0].version = 21
    for value in wide.graph.input:
        if value.type.tensor_type.elem_type in _SHAKES:
            value.type.tensor_type.elem_type = TensorProto.FLOAT
    for tensor in wide.graph.initializer:
        array = _widened(numpy_helper.to_array(tensor))
        tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))
    # Without a bound, ONNX Runtime clips infinity to the largest float, and PyTorch does not.
    for name, bound in (("lowest", -np.inf), ("highest", np.inf)):
        wide.graph.initializer.append(numpy_helper.from_array(np.array(bound, np.float32), name))
    for node in wide.graph.node:
        if node.op_type == "Clip":
            node.input[1:] = [node.input[1] or "lowest", node.input[2] or "highest"]
    return wide


def _shake(source: str, target: str, size: float, floor: float, scale: str = "") -> Iterator[Any]:
    """target = source * (1 ± size) ± floor, where the floor may be relative to `scale`."""
    seed = float(int.from_bytes(target.encode()) % 999_983)

    def noise(name: str, middle: float, reach: float, seed: float) -> onnx.NodeProto:
        bounds: dict[str, Any] = {"low": middle - reach, "high": middle + reach, "seed": seed}
        return helper.make_node("RandomUniformLike", [source], [f"{target}_{name}"], **bounds)

    yield noise("factor", 1.0, size, seed)
    yield helper.make_node("Mul", [source, f"{target}_factor"], [f"{target}_scaled"])
    yield noise("shift", 0.0, floor, seed + 1e6)
    if scale:
        yield helper.make_node("Mul", [f"{target}_shift", scale], [f"{target}_grown"])
    shift = f"{target}_grown" if scale else f"{target}_shift"
    yield helper.make_node("Add", [f"{target}_scaled", shift], [target])


def _shaken(model: onnx.ModelProto, types: dict[str, int]) -> onnx.ModelProto:
    shaken = _in_float32(model)
    graph = shaken.graph
    weights = {each.name for each in [*graph.input, *graph.initializer]}
    weights -= {each.name for each in graph.initializer if not each.dims}
    nodes: list[onnx.NodeProto] = []
    for index, node in enumerate(graph.node):
        size = _SHAKES.get(types[node.output[0]])
        if size is None or node.doc_string == EXACT:
            nodes.append(node)
            continue
        # The spacing of the type's subnormal numbers.
        floor = 2.0**-22 if types[node.output[0]] == TensorProto.FLOAT16 else 2.0**-126
        for i, name in enumerate(node.input[:1] if node.op_type == "Resize" else node.input):
            if name in weights and types[name] in _SHAKES:
                node.input[i] = f"{name}_for_{index}_{i}"
                nodes += _shake(name, node.input[i], size, 2.0**-126)
        nodes.append(node)
        floor = max(floor, 2.0**-20 if node.op_type in _COARSE else 0)
        scale = node.input[0] if node.op_type == "Gelu" and size < 2.0**-10 else ""
        for i, name in enumerate(node.output):
            node.output[i] = f"{name}_still"
            nodes += _shake(node.output[i], name, size, floor, scale)
    graph.CopyFrom(helper.make_graph(nodes, "shaken", graph.input, graph.output, graph.initializer))
    return shaken


def expected_outputs(case: Case) -> list[Expected]:
    graph = onnx.shape_inference.infer_shapes(case.model).graph
    values = [*graph.input, *graph.value_info, *graph.output]
    types = {each.name: each.type.tensor_type.elem_type for each in values}
    types |= {each.name: each.data_type for each in graph.initializer}
    feeds = {name: _widened(np.asarray(array)) for name, array in case.feeds.items()}
    outputs = load_onnxruntime(_in_float32(case.model)).run(None, feeds)
    session = load_onnxruntime(_shaken(case.model, types))
    runs = zip(*(session.run(None, feeds) for _ in range(_SHAKEN_RUNS)), strict=True)
    # Along an axis that a Resize leaves alone, ONNX Runtime multiplies a neighbour by zero.
    needs_nans = all(node.op_type != "Resize" for node in graph.node)
    expected = []
    for declared, output, shaken in zip(graph.output, outputs, runs, strict=True):
        with np.errstate(invalid="ignore"):
            tolerances = np.fmax.reduce(np.abs(np.array(shaken, float) - output))
        # Every shake overflowed, as one of a large maximum before an Exp does.
        tolerances = np.where(np.isfinite(output) & np.isnan(tolerances), np.inf, tolerances)
        dtype = helper.tensor_dtype_to_np_dtype(types[declared.name])
        if graph.doc_string == ORDINARY:
            tolerances = np.minimum(tolerances, 0.5e-4 * np.abs(output.astype(float)).max())
        expected.append(Expected(declared.name, dtype, output, tolerances, needs_nans))
    return expected
