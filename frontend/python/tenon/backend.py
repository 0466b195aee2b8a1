"""Tenon as an `onnx.backend` module. Only this part of the package needs `onnx`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper
from onnx.backend import base

from tenon._errors import InvalidError, UnsupportedError
from tenon._options import SessionOptions
from tenon._providers import get_available_providers
from tenon._session import InferenceSession

__all__ = ["prepare", "run_model", "run_node", "supports_device"]


class _Prepared(base.BackendRep):
    def __init__(self, session: InferenceSession) -> None:
        self._session = session

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """`inputs` is a dict, a list in the model's order, or the only input."""
        if not isinstance(inputs, Mapping):
            names = [each.name for each in self._session.get_inputs()]
            values = inputs if isinstance(inputs, list | tuple) else [inputs]
            if len(values) != len(names):
                raise InvalidError(f"the model takes {len(names)} input(s), not {len(values)}")
            inputs = dict(zip(names, values, strict=True))
        outputs = base.namedtupledict(
            "Outputs", [each.name for each in self._session.get_outputs()]
        )
        return outputs(*self._session.run(None, inputs))


def _provider(device: str) -> str:
    return device.partition(":")[0] + "ExecutionProvider"


def supports_device(device: str) -> bool:
    return _provider(device) in get_available_providers()


def prepare(model: onnx.ModelProto | str | bytes, device: str = "CPU", **kwargs: Any) -> _Prepared:
    """Loads a model, for any number of calls to `run`. It takes `allow_newer_opsets`."""
    if not supports_device(device):
        raise UnsupportedError(f'device "{device}" is not in this build')
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    options = SessionOptions(allow_newer_opsets=kwargs.get("allow_newer_opsets", False))
    return _Prepared(InferenceSession(source, options, providers=[_provider(device)]))


def run_model(
    model: onnx.ModelProto | str | bytes, inputs: Any, device: str = "CPU", **kwargs: Any
) -> tuple[Any, ...]:
    return prepare(model, device, **kwargs).run(inputs)


def run_node(
    node: onnx.NodeProto,
    inputs: Sequence[Any] | Mapping[str, Any],
    device: str = "CPU",
    outputs_info: object = None,
    **kwargs: Any,
) -> tuple[Any, ...]:
    """Runs one node, in the newest opset of its domain unless `opset_version` is given."""
    if not isinstance(inputs, Mapping):
        inputs = dict(zip(filter(None, node.input), inputs, strict=True))
    graph = helper.make_graph(
        [node],
        node.op_type,
        [helper.make_value_info(name, _type_of(value)) for name, value in inputs.items()],
        [helper.make_empty_tensor_value_info(name) for name in node.output if name],
    )
    newest = {"": onnx.defs.onnx_opset_version(), "ai.onnx.ml": onnx.defs.onnx_ml_opset_version()}
    opset = helper.make_opsetid(
        node.domain, kwargs.get("opset_version", newest.get(node.domain, 1))
    )
    return run_model(helper.make_model(graph, opset_imports=[opset]), inputs, device, **kwargs)


def _type_of(value: Any) -> onnx.TypeProto:
    if isinstance(value, list) and value and isinstance(value[0], np.ndarray):
        return helper.make_sequence_type_proto(_type_of(value[0]))
    return helper.make_tensor_type_proto(
        helper.np_dtype_to_tensor_dtype(np.asarray(value).dtype), None
    )
