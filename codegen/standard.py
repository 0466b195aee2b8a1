"""The operators of the ONNX standard, read from `onnx.defs` into the model that specs use.

Only signatures are read. ONNX's prose stays in ONNX.
"""

from __future__ import annotations

import functools
import re

import numpy as np
import onnx
from onnx.defs import OpSchema

from codegen.model import Attribute, AttributeType, Default, Operand, Scalar, Version
from codegen.source import Location
from codegen.value_types import ELEMENT_TYPES, ValueType

_LOCATION = Location("onnx.defs", 0)
_ELEMENT_NAMES = {"float": "float32", "double": "float64"}

# The number that stands for each element type in an attribute such as Cast's `to`.
ELEMENT_CODES: dict[str, int] = {
    name: code
    for key, code in onnx.TensorProto.DataType.items()
    if (name := _ELEMENT_NAMES.get(key.lower(), key.lower())) in ELEMENT_TYPES
}


@functools.cache
def operators() -> dict[tuple[str, str], list[OpSchema]]:
    """Each operator's schemas, oldest first, by domain and name."""
    found: dict[tuple[str, str], list[OpSchema]] = {}
    for schema in sorted(onnx.defs.get_all_schemas_with_history(), key=lambda s: s.since_version):
        found.setdefault((schema.domain, schema.name), []).append(schema)
    return found


def domains() -> set[str]:
    return {domain for domain, _ in operators()}


def as_float32(number: float) -> float:
    """The shortest decimal that is the same float32, which is all that an attribute holds."""
    return float(str(np.float32(number)))


def _value_type(text: str) -> ValueType:
    """Reads `tensor(float)`, `optional(seq(tensor(int64)))` or `seq(map(string, float))`."""
    words = [_ELEMENT_NAMES.get(word, word) for word in re.findall(r"\w+", text)]
    return ValueType(
        element=words[-1],
        map_key=words[words.index("map") + 1] if "map" in words else None,
        sequence="seq" in words,
        optional="optional" in words,
    )


def _operand(parameter: OpSchema.FormalParameter) -> Operand:
    optional = parameter.option == OpSchema.FormalParameterOption.Optional
    variadic = parameter.option == OpSchema.FormalParameterOption.Variadic
    declared = parameter.type_str
    return Operand(
        name=parameter.name.rstrip("."),  # Split-1 calls its output `outputs...`.
        location=_LOCATION,
        type=_value_type(declared).element if "(" in declared else declared,
        optional=optional,
        variadic=variadic,
        at_least=parameter.min_arity if variadic else int(not optional),
        mixed=variadic and not parameter.is_homogeneous,
    )


def _scalar(value: bytes | int | float) -> Scalar:
    if isinstance(value, bytes):
        return value.decode()
    return as_float32(value) if isinstance(value, float) else value


def _default(attribute: OpSchema.Attribute) -> Default | None:
    if attribute.default_value.type == onnx.AttributeProto.UNDEFINED:
        return None
    value = onnx.helper.get_attribute_value(attribute.default_value)
    return tuple(map(_scalar, value)) if isinstance(value, list) else _scalar(value)


def _attribute(attribute: OpSchema.Attribute) -> Attribute:
    kind = str(attribute.type).removeprefix("AttrType.")
    return Attribute(
        name=attribute.name,
        location=_LOCATION,
        type=AttributeType(kind.lower().removesuffix("_proto")),
        required=attribute.required,
        default=_default(attribute),
    )


def version(schema: OpSchema) -> Version:
    inputs, outputs = (tuple(map(_operand, side)) for side in (schema.inputs, schema.outputs))
    return Version(
        since=schema.since_version,
        location=_LOCATION,
        inputs=inputs,
        outputs=outputs,
        attributes=tuple(_attribute(each) for _, each in sorted(schema.attributes.items())),
        types={
            constraint.type_param_str: frozenset(map(_value_type, constraint.allowed_type_strs))
            for constraint in schema.type_constraints
            # Tile-1 declares a variable that nothing uses.
            if any(operand.type == constraint.type_param_str for operand in inputs + outputs)
        },
        deprecated=schema.deprecated,
    )
