"""Writes a model as an .onnx file. The machine under test need not have the `onnx` package."""

import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ELEMENTS = {"float32": 1, "int64": 7, "float16": 10}


def _varint(number: int) -> bytes:
    number &= 2**64 - 1
    groups = [number >> shift & 127 for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])


def _message(*fields: tuple[int, int | float | str | bytes]) -> bytes:
    """Fields go by their numbers in onnx.proto."""
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _attribute(name: str, value: int | float | list[int]) -> bytes:
    if isinstance(value, list):
        return _message((1, name), *((8, each) for each in value), (20, 7))
    return _message(
        (1, name), *(((3, value), (20, 2)) if isinstance(value, int) else ((2, value), (20, 1)))
    )


def tensor_proto(array: NDArray[Any], name: str) -> bytes:
    extents = ((1, extent) for extent in array.shape)
    return _message(*extents, (2, _ELEMENTS[array.dtype.name]), (8, name), (9, array.tobytes()))


class Graph:
    """It has one input, "x", and one output, "y"."""

    def __init__(self, shape: Sequence[int], dtype: Any) -> None:
        extents = _message(*((1, _message((1, extent))) for extent in shape))
        tensor = _message((1, _ELEMENTS[np.dtype(dtype).name]), (2, extents))
        self._fields = [(11, _message((1, "x"), (2, _message((1, tensor)))))]

    def constant(self, array: NDArray[Any]) -> str:
        name = f"c{len(self._fields)}"
        self._fields.append((5, tensor_proto(array, name)))
        return name

    def node(self, op: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"v{len(self._fields)}"
        listed = ((5, _attribute(*each)) for each in attributes.items())
        self._fields.append(
            (1, _message(*((1, each) for each in inputs), (2, output), (4, op), *listed))
        )
        return output

    def save(self, result: str, path: Path) -> None:
        self.node("Identity", result, output="y")
        graph = _message(*self._fields, (2, "graph"), (12, _message((1, "y"))))
        path.write_bytes(_message((1, 10), (7, graph), (8, _message((2, 21)))))
