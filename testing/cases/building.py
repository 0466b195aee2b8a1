"""Terse ways to write a case."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, DTypeLike, NDArray
from onnx import helper, numpy_helper

from testing.cases.case import Case
from testing.cases.values import Typed, Value

_OPSET_BESIDE_OTHER_DOMAINS = 21


class Shapes(enum.StrEnum):
    """How much a model says of the shapes of its inputs."""

    FIXED = enum.auto()
    SYMBOLIC = enum.auto()
    UNRANKED = enum.auto()


@dataclass(frozen=True)
class _Constant:
    array: NDArray[Any]


def constant(values: ArrayLike, dtype: DTypeLike | None = None) -> _Constant:
    """An input that is stored in the model rather than fed to it."""
    return _Constant(np.asarray(values, dtype))


def _model(graph: onnx.GraphProto, opset: int, inputs: dict[str, Value]) -> onnx.ModelProto:
    graph.initializer.extend(
        numpy_helper.from_array(value.array, name)
        for name, value in inputs.items()
        if isinstance(value, _Constant)
    )
    # `opset` is that of the first domain that a node names, if there is one.
    domains = [each.domain for each in graph.node if each.domain not in ("", "tenon")]
    versions = {"": _OPSET_BESIDE_OTHER_DOMAINS, domains[0]: opset} if domains else {"": opset}
    opsets = [helper.make_opsetid(*each) for each in (versions | {"tenon": 1}).items()]
    # Before IR version 4, every initializer had to be an input.
    ir_version = max(4, helper.find_min_ir_version_for(opsets, ignore_unknown=True))
    return helper.make_model(graph, opset_imports=opsets, ir_version=ir_version)


def _feeds(inputs: dict[str, Value]) -> dict[str, Value]:
    return {name: value for name, value in inputs.items() if not isinstance(value, _Constant)}


def _declare(name: str, array: NDArray[Any] | Typed, shapes: Shapes) -> onnx.ValueInfoProto:
    if isinstance(array, Typed):
        return helper.make_value_info(name, array.type)
    shape = {
        Shapes.FIXED: array.shape,
        Shapes.SYMBOLIC: [f"{name}_{axis}" for axis in range(array.ndim)],
        Shapes.UNRANKED: None,
    }[shapes]
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), shape)


def _attribute(name: str, value: Any) -> onnx.AttributeProto:
    if isinstance(value, np.ndarray):
        return helper.make_attribute(name, numpy_helper.from_array(value))
    return helper.make_attribute(
        name, value, attr_type=onnx.AttributeProto.INTS if value == [] else None
    )


def node(
    op: str,
    inputs: Sequence[ArrayLike | _Constant | Typed | None],
    *,
    opset: int,
    outputs: int = 1,
    shapes: Sequence[Shapes] = tuple(Shapes),
    **attributes: Any,
) -> Case:
    """One node, such as "Conv" or "ai.onnx.ml.Scaler", in a form for each of `shapes`.

    An input is an array to feed, a container, a `constant`, or None to leave it out.
    """
    given = {
        f"x{index}": value if isinstance(value, _Constant | Typed) else np.asarray(value)
        for index, value in enumerate(inputs)
        if value is not None
    }
    domain, _, name = op.rpartition(".")
    proto = helper.make_node(
        name,
        ["" if value is None else f"x{index}" for index, value in enumerate(inputs)],
        [f"y{index}" for index in range(outputs)],
        domain=domain,
    )
    proto.attribute.extend(_attribute(*each) for each in attributes.items() if each[1] is not None)
    feeds = _feeds(given)
    results = [helper.make_empty_tensor_value_info(each) for each in proto.output]

    def form(known: Shapes) -> onnx.ModelProto:
        declared = [_declare(*each, known) for each in feeds.items()]
        return _model(helper.make_graph([proto], op, declared, results), opset, given)

    return Case({each.value: form(each) for each in shapes}, feeds)


def parse(graph: str, /, *, opset: int, **inputs: Value) -> Case:
    """A graph in ONNX's text syntax. A `constant` among `inputs` needs no declaration in it."""
    return Case({"parsed": _model(onnx.parser.parse_graph(graph), opset, inputs)}, _feeds(inputs))
