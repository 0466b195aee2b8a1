"""The specs' names for types, to and from NumPy's and ONNX's."""

from dataclasses import replace
from typing import Any

import numpy as np
import onnx
from onnx import helper

from codegen.standard import ELEMENT_CODES
from codegen.value_types import ValueType

_NAMES = {code: name for name, code in ELEMENT_CODES.items()}


def dtype_of(element: str) -> np.dtype[Any]:
    return np.dtype(helper.tensor_dtype_to_np_dtype(ELEMENT_CODES[element]))


def value_type(proto: onnx.TypeProto) -> ValueType | None:
    match proto.WhichOneof("value"):
        case "tensor_type":
            return ValueType(_NAMES[proto.tensor_type.elem_type])
        case "sequence_type" if held := value_type(proto.sequence_type.elem_type):
            return replace(held, sequence=True)
        case "optional_type" if held := value_type(proto.optional_type.elem_type):
            return replace(held, optional=True)
        case "map_type" if held := value_type(proto.map_type.value_type):
            return replace(held, map_key=_NAMES[proto.map_type.key_type])
    return None
