"""Converts between Python objects and the engine's values."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon import _core
from tenon._element_types import DTYPES, NUMBERS, STRING
from tenon._gpu import GpuTensor


def to_core(value: object, info: _core.ValueInfo) -> _core.Value:
    """Raises `ValueError` or `OverflowError` if `value` has no form that the engine could check."""
    if value is None:
        return _core.Value()
    if not info.sequence:
        return _item(value, info)
    if not isinstance(value, list | tuple):
        raise ValueError(f"a sequence must be a list, not {type(value).__name__}")
    return _core.Value.of_sequence([_item(item, info) for item in value])


def from_core(value: _core.Value) -> Any:
    """A numeric tensor becomes an array over the same memory, and keeps that alive."""
    match value.kind:
        case _core.Kind.TENSOR if value.element == STRING:
            strings = value.strings()
            return np.fromiter(strings, object, len(strings)).reshape(value.shape)
        case _core.Kind.TENSOR:
            return np.ndarray(value.shape, DTYPES[value.element], buffer=memoryview(value))
        case _core.Kind.SEQUENCE:
            return value.scores_by_label() or [from_core(item) for item in value.items()]
        case _core.Kind.MAP:
            keys, values = (from_core(item).tolist() for item in value.items())
            return dict(zip(keys, values, strict=True))
    return None


def from_core_in_place(value: _core.Value) -> Any:
    """Like `from_core`, for a value whose tensors may be on the GPU."""
    if value.kind == _core.Kind.SEQUENCE:
        items = map(from_core_in_place, value.items())
        return [each.to_numpy() if isinstance(each, GpuTensor) else each for each in items]
    return GpuTensor(value) if _core.is_on_gpu(value) else from_core(value)


def from_dlpack(tensor: Any) -> npt.NDArray[Any]:
    """An array over the same memory. Raises `ValueError` if there can be none."""
    try:
        return np.from_dlpack(tensor)
    except (BufferError, RuntimeError, TypeError) as error:
        with contextlib.suppress(BufferError, RuntimeError, TypeError, ValueError):
            # Python code must not run under C++, where a daemon thread cannot end at exit.
            bits, element = _core.import_bits(tensor.__dlpack__())
            return bits.view(DTYPES[element])
        raise ValueError(f"cannot read the tensor through DLPack: {error}") from None


def to_dlpack(array: npt.NDArray[Any], **options: Any) -> Any:
    """A capsule over the same memory, also for bfloat16 and float8, which NumPy refuses."""
    if array.dtype.type.__module__ != "ml_dtypes":
        return array.__dlpack__(**options)
    if options.get("copy"):
        array = array.copy()
    if not array.flags.writeable:
        raise BufferError("this form of DLPack cannot say that the array is read-only")
    return _core.export_bits(array.view(f"u{array.itemsize}"), NUMBERS[array.dtype])


def _item(value: object, info: _core.ValueInfo) -> _core.Value:
    if not info.map_key:
        return _tensor(value, info.element)
    if not isinstance(value, Mapping):
        raise ValueError(f"a map must be a dict, not {type(value).__name__}")
    keys, values = _tensor(list(value), info.map_key), _tensor(list(value.values()), info.element)
    if keys.shape != values.shape:
        raise ValueError("a map's keys and values must be scalars")
    return _core.Value.of_map(keys, values)


def _tensor(value: object, element: int) -> _core.Value:
    if isinstance(value, np.ndarray):
        array = value
    elif isinstance(value, GpuTensor):
        return value.value
    elif on_gpu := GpuTensor.sharing(value):
        return on_gpu.value
    elif hasattr(value, "__dlpack__"):
        array = from_dlpack(value)
    elif hasattr(value, "__array__") or element not in DTYPES:
        array = np.asarray(value)
    else:
        array = _literal(value, DTYPES[element])
    if array.dtype.kind in "OSTU":
        return _core.Value.of_strings(array.shape, array.ravel().tolist())
    if not (array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative):
        array = array.astype(array.dtype.newbyteorder("="), order="C")
    if array.dtype not in NUMBERS:
        raise ValueError(f"ONNX has no type for {array.dtype}")
    return _core.Value.of_array(NUMBERS[array.dtype], array)


def _literal(value: object, dtype: np.dtype[Any]) -> npt.NDArray[Any]:
    """Python's numbers and lists have no width, so they take the model's.

    Floats may round. Nothing else may change.
    """
    if dtype.kind == "O":
        return np.array(value, dtype=object)
    given = np.array(value)
    if given.dtype.kind not in "biufc":
        raise ValueError(f"expected numbers, got {type(value).__name__} of {given.dtype}")
    if given.dtype.kind == "c" and dtype.kind != "c":
        return given
    array = np.array(value, dtype=dtype)
    rounds = "float" in dtype.name or dtype.kind == "c"
    if not rounds and array.tolist() != given.tolist():
        raise ValueError(f"{dtype} cannot hold the given numbers")
    return array
