"""Values in tests: a tensor is an array, a sequence a list, a map a dict, and nothing None.

A container may be too empty to show its type, so `sequence`, `mapping` and `optional` state it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike
from onnx import helper, numpy_helper

Value = Any


@dataclass(frozen=True)
class Typed:
    value: Value
    type: onnx.TypeProto


def plain(value: Value) -> Value:
    """The value as other engines take it."""
    return value.value if isinstance(value, Typed) else value


def element_code(dtype: DTypeLike) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


def _tensor_type(dtype: DTypeLike) -> onnx.TypeProto:
    return helper.make_tensor_type_proto(element_code(dtype), None)


def sequence(items: Sequence[Value], dtype: DTypeLike | None = None) -> Typed:
    """`dtype` is needed only if there are no items."""
    held = type_of(items[0]) if dtype is None else _tensor_type(dtype)
    return Typed([plain(each) for each in items], helper.make_sequence_type_proto(held))


def mapping(entries: Mapping[Any, Any], keys: DTypeLike, values: DTypeLike) -> Typed:
    return Typed(
        dict(entries), helper.make_map_type_proto(element_code(keys), _tensor_type(values))
    )


def optional(value: Value, *, present: bool = True) -> Typed:
    """An optional that holds `value`, or an empty one of that type."""
    return Typed(plain(value) if present else None, helper.make_optional_type_proto(type_of(value)))


def type_of(value: Value) -> onnx.TypeProto:
    """Without a shape. It is blank if the value does not show it."""
    if isinstance(value, Typed):
        return value.type
    if value is None or (isinstance(value, list | dict) and not value):
        return onnx.TypeProto()
    if isinstance(value, list):
        return sequence(value).type
    if isinstance(value, dict):
        keys, values = np.array(list(value)), np.array(list(value.values()))
        # Python's floats stand for float32 in the maps that ONNX Runtime returns.
        is_python = type(next(iter(value.values()))) is float
        return mapping(value, keys.dtype, np.float32 if is_python else values.dtype).type
    return _tensor_type(np.asarray(value).dtype)


def _map_proto(entries: Mapping[Any, Any], declared: onnx.TypeProto) -> onnx.MapProto:
    proto = onnx.MapProto(key_type=declared.map_type.key_type)
    if proto.key_type == onnx.TensorProto.STRING:
        proto.string_keys.extend(key.encode() for key in entries)
    else:
        proto.keys.extend(entries)
    dtype = helper.tensor_dtype_to_np_dtype(declared.map_type.value_type.tensor_type.elem_type)
    proto.values.CopyFrom(to_proto([np.array(each, dtype) for each in entries.values()]))
    return proto


def to_proto(value: Value, declared: onnx.TypeProto | None = None) -> Any:
    """The message that a .pb file holds."""
    if isinstance(value, Typed) or declared is None or declared.WhichOneof("value") is None:
        declared = type_of(value)
    value = plain(value)
    if declared.HasField("optional_type"):
        held = declared.optional_type.elem_type
        kind = "sequence" if held.HasField("sequence_type") else "tensor"
        contents = {} if value is None else {f"{kind}_value": to_proto(value, held)}
        return onnx.OptionalProto(elem_type=getattr(onnx.OptionalProto, kind.upper()), **contents)
    if isinstance(value, dict):
        return _map_proto(value, declared)
    if isinstance(value, list):
        held = declared.sequence_type.elem_type
        kind = "map" if held.HasField("map_type") else "tensor"
        items: dict[str, Any] = {f"{kind}_values": [to_proto(each, held) for each in value]}
        return onnx.SequenceProto(elem_type=getattr(onnx.SequenceProto, kind.upper()), **items)
    return numpy_helper.from_array(np.asarray(value))
