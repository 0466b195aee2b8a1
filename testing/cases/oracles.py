"""What independent engines make of a case.

They lack most operators for 16-bit floats, so a model of those is run in float32 and its
outputs are rounded back. That does not reach into subgraphs or attributes.
"""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from testing.cases.case import Case
from testing.cases.values import Value, plain

_FATAL_ONLY = 4
_HALVES = (onnx.TensorProto.FLOAT16, onnx.TensorProto.BFLOAT16)


def _widen(graph: onnx.GraphProto) -> set[int]:
    """Turns the graph's 16-bit floats into float32, and returns the types that it met."""
    met = set()
    for value in [*graph.input, *graph.output]:
        if value.type.tensor_type.elem_type in _HALVES:
            met.add(value.type.tensor_type.elem_type)
            value.type.tensor_type.elem_type = onnx.TensorProto.FLOAT
    for tensor in graph.initializer:
        if tensor.data_type in _HALVES:
            met.add(tensor.data_type)
            wide = numpy_helper.to_array(tensor).astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(wide, tensor.name))
    return met


def _retype(value: Value, old: Any, new: Any) -> Value:
    return value.astype(new) if getattr(value, "dtype", object) == old else value


def _outputs(case: Case, load: Callable[[onnx.ModelProto], Any]) -> list[Value]:
    model = copy.deepcopy(case.model)
    met = _widen(model.graph)
    feeds = {name: plain(value) for name, value in case.feeds.items()}
    if not met:
        return list(load(model).run(None, feeds))
    (half,) = map(helper.tensor_dtype_to_np_dtype, met)
    feeds = {name: _retype(value, half, np.float32) for name, value in feeds.items()}
    return [_retype(each, np.float32, half) for each in load(model).run(None, feeds)]


def load_onnxruntime(model: onnx.ModelProto) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def onnxruntime_outputs(case: Case) -> list[Value]:
    return _outputs(case, load_onnxruntime)


def reference_outputs(case: Case) -> list[Value]:
    return _outputs(case, ReferenceEvaluator)
