"""Tests of passes: what a graph becomes, and that it still gives the same outputs."""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import helper

from testing.cases.building import constant, parse
from testing.cases.oracles import onnxruntime_outputs
from testing.cases.values import Value

# The size of every dimension that a graph names.
_OPEN_EXTENT = 3


def check_rewrite(
    graph: str, ops: str, *, opset: int = 18, tolerance: float = 2e-5, **weights: Sequence[int]
) -> None:
    """`graph` is optimised to `ops`, such as "Relu tenon.Linear", and agrees with ONNX Runtime.

    Its inputs are random, and so are `weights`: constants of the first input's type, by shape.
    An elementwise chain counts as its steps, unless `ops` names one.
    """
    random = np.random.default_rng(0)
    inputs: dict[str, Value] = {}
    for each in onnx.parser.parse_graph(graph).input:
        declared = each.type.tensor_type
        shape = [_OPEN_EXTENT if dim.dim_param else dim.dim_value for dim in declared.shape.dim]
        dtype = helper.tensor_dtype_to_np_dtype(declared.elem_type)
        inputs[each.name] = np.array(random.uniform(-2, 2, shape)).astype(dtype)
    dtype = next(iter(inputs.values())).dtype
    for name, extents in weights.items():
        # A variance must be positive.
        inputs[name] = constant(
            random.uniform(0.1 if "variance" in name else -1, 1, extents), dtype
        )

    case = parse(graph, opset=opset, **inputs)
    assert (found := " ".join(case.optimized_ops(whole_chains="Chain" in ops))) == ops, found
    case.check(*onnxruntime_outputs(case), rtol=tolerance, atol=tolerance)
