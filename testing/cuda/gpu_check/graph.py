"""Builds an ONNX model a node at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper


class Graph:
    def __init__(self) -> None:
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        self.model = onnx.ModelProto(ir_version=10, opset_import=opsets)
        self._graph = self.model.graph
        self._graph.name = "graph"

    def input(self, name: str, dtype: Any, shape: Sequence[int | str]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def output(self, name: str) -> None:
        self._graph.output.add(name=name)

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def node(self, op: str, *inputs: str, outputs: Sequence[str] = (), **attributes: Any) -> str:
        """Returns its first output. `op` may start with a domain."""
        outputs = outputs or [self.new_name()]
        domain, _, op = op.rpartition(".")
        self._graph.node.append(helper.make_node(op, inputs, outputs, domain=domain, **attributes))
        return outputs[0]

    def new_name(self, suffix: str = "") -> str:
        return f"v{len(self._graph.node)}{suffix}"

    def finish(self, result: str) -> bytes:
        """The file, with `result` as the output "y"."""
        self.output(self.node("Identity", result, outputs=["y"]))
        return bytes(self.model.SerializeToString())
