"""A value that a run can read or write in place."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon import _values
from tenon._element_types import DTYPES, NAMES, NUMBERS, STRING
from tenon._errors import InvalidError, UnsupportedError

# A NumPy type, or the number that ONNX gives an element type.
ElementType = npt.DTypeLike | int


def check_device(device_type: str) -> None:
    if device_type.lower() != "cpu":
        raise UnsupportedError(f'device "{device_type}" is not in this build, which has only "cpu"')


def to_dtype(element_type: ElementType) -> np.dtype[Any]:
    dtype = DTYPES.get(element_type) if isinstance(element_type, int) else np.dtype(element_type)
    if dtype is None or NUMBERS.get(dtype, STRING) == STRING:
        raise InvalidError(f"{element_type!r} is not one of ONNX's types of number")
    return dtype


class OrtValue:
    """A tensor, or else a sequence, a map or nothing that a run gave."""

    def __init__(self, value: Any) -> None:
        self._value = value

    @classmethod
    def ortvalue_from_numpy(
        cls, numpy_obj: npt.NDArray[Any], /, device_type: str = "cpu", device_id: int = 0
    ) -> "OrtValue":
        """Shares the array's memory, if that is contiguous."""
        check_device(device_type)
        if not isinstance(numpy_obj, np.ndarray):
            raise InvalidError(f"expected an array, got {type(numpy_obj).__name__}")
        return cls(np.asarray(numpy_obj, order="C"))

    @classmethod
    def ortvalue_from_shape_and_type(
        cls,
        shape: Sequence[int],
        element_type: ElementType,
        device_type: str = "cpu",
        device_id: int = 0,
    ) -> "OrtValue":
        """A tensor of zeros."""
        check_device(device_type)
        return cls(np.zeros(shape, to_dtype(element_type)))

    @classmethod
    def from_dlpack(cls, data: object, /) -> "OrtValue":
        """Shares the memory of a tensor of PyTorch, or of another library."""
        if not hasattr(data, "__dlpack__"):
            raise InvalidError(f"expected a tensor with __dlpack__, got {type(data).__name__}")
        try:
            return cls(_values.from_dlpack(data))
        except ValueError as error:
            raise InvalidError(str(error)) from None

    def numpy(self) -> npt.NDArray[Any]:
        """The tensor, without a copy."""
        if not isinstance(self._value, np.ndarray):
            raise InvalidError("this value is not a tensor")
        return self._value

    def update_inplace(self, data: "npt.NDArray[Any] | OrtValue") -> None:
        """Overwrites the tensor with one of the same type and size."""
        own, given = self.numpy(), data.numpy() if isinstance(data, OrtValue) else data
        if (own.dtype, own.size) != (given.dtype, given.size):
            raise InvalidError(f"{given.dtype}{given.shape} does not fit {own.dtype}{own.shape}")
        own[...] = given.reshape(own.shape)

    def shape(self) -> list[int]:
        return list(self.numpy().shape)

    def element_type(self) -> int:
        """As ONNX numbers it."""
        dtype = self.numpy().dtype
        return STRING if dtype.kind in "OSTU" else NUMBERS[dtype.newbyteorder("=")]

    def data_type(self) -> str:
        """Such as "tensor(float)"."""
        return f"tensor({NAMES[self.element_type()]})"

    def data_ptr(self) -> int:
        if not self.numpy().flags.c_contiguous:
            raise InvalidError("this tensor is not contiguous, so an address does not describe it")
        return self.numpy().ctypes.data

    def tensor_size_in_bytes(self) -> int:
        return self.numpy().nbytes

    def device_name(self) -> str:
        return "cpu"

    def has_value(self) -> bool:
        return self._value is not None

    def is_tensor(self) -> bool:
        return isinstance(self._value, np.ndarray)

    def is_tensor_sequence(self) -> bool:
        return isinstance(self._value, list)

    def __array__(
        self, dtype: npt.DTypeLike | None = None, copy: bool | None = None
    ) -> npt.NDArray[Any]:
        return np.array(self.numpy(), dtype) if copy else np.asarray(self.numpy(), dtype)

    def __dlpack__(self, **options: Any) -> Any:
        return self.numpy().__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.numpy().__dlpack_device__()


def unwrap(value: object) -> Any:
    return value._value if isinstance(value, OrtValue) else value
