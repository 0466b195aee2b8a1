"""A value that a run can read or write in place."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon import _core, _gpu, _values
from tenon._element_types import DTYPES, NAMES, NUMBERS, STRING
from tenon._errors import InvalidError, UnsupportedError
from tenon._gpu import GpuTensor

# A NumPy type, or the number that ONNX gives an element type.
ElementType = npt.DTypeLike | int


def is_gpu(device_type: str, device_id: int) -> bool:
    """Raises if this build has no such device."""
    if device_type.lower() == "cpu":
        return False
    if device_type.lower() != "cuda" or not _core.has_gpu_kernels():
        has = '"cpu" and "cuda"' if _core.has_gpu_kernels() else '"cpu"'
        raise UnsupportedError(f'device "{device_type}" is not in this build, which has only {has}')
    if device_id != 0:
        raise UnsupportedError("Tenon runs on GPU 0; choose a GPU with CUDA_VISIBLE_DEVICES")
    return True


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
        """On the CPU, it shares the array's memory if that is contiguous."""
        on_gpu = is_gpu(device_type, device_id)
        if not isinstance(numpy_obj, np.ndarray):
            raise InvalidError(f"expected an array, got {type(numpy_obj).__name__}")
        if not on_gpu:
            return cls(np.asarray(numpy_obj, order="C"))
        tensor = GpuTensor.empty(numpy_obj.shape, to_dtype(numpy_obj.dtype))
        _gpu.copy(numpy_obj, tensor)
        return cls(tensor)

    @classmethod
    def ortvalue_from_shape_and_type(
        cls,
        shape: Sequence[int],
        element_type: ElementType,
        device_type: str = "cpu",
        device_id: int = 0,
    ) -> "OrtValue":
        """A tensor of zeros."""
        zeros = np.zeros(shape, to_dtype(element_type))
        return cls.ortvalue_from_numpy(zeros, device_type, device_id)

    @classmethod
    def from_dlpack(cls, data: object, /) -> "OrtValue":
        """Shares the memory of a tensor of PyTorch, or of another library."""
        if not hasattr(data, "__dlpack__"):
            raise InvalidError(f"expected a tensor with __dlpack__, got {type(data).__name__}")
        try:
            return cls(GpuTensor.sharing(data) or _values.from_dlpack(data))
        except ValueError as error:
            raise InvalidError(str(error)) from None

    def _tensor(self) -> _gpu.Tensor:
        if not isinstance(self._value, np.ndarray | GpuTensor):
            raise InvalidError("this value is not a tensor")
        return self._value

    def numpy(self) -> npt.NDArray[Any]:
        """The tensor itself, or a copy of one that is on the GPU."""
        tensor = self._tensor()
        return tensor.to_numpy() if isinstance(tensor, GpuTensor) else tensor

    def update_inplace(self, data: "npt.NDArray[Any] | OrtValue") -> None:
        """Overwrites the tensor with one of the same type and size."""
        own, given = self._tensor(), data._tensor() if isinstance(data, OrtValue) else data
        if (own.dtype, math.prod(own.shape)) != (given.dtype, math.prod(given.shape)):
            raise InvalidError(f"{given.dtype}{given.shape} does not fit {own.dtype}{own.shape}")
        _gpu.copy(OrtValue(given).numpy() if isinstance(own, np.ndarray) else given, own)

    def shape(self) -> list[int]:
        return list(self._tensor().shape)

    def element_type(self) -> int:
        """As ONNX numbers it."""
        dtype = self._tensor().dtype
        return STRING if dtype.kind in "OSTU" else NUMBERS[dtype.newbyteorder("=")]

    def data_type(self) -> str:
        """Such as "tensor(float)"."""
        return f"tensor({NAMES[self.element_type()]})"

    def data_ptr(self) -> int:
        if isinstance(self._value, GpuTensor):
            return _core.gpu_address(self._value.value)
        if not self.numpy().flags.c_contiguous:
            raise InvalidError("this tensor is not contiguous, so an address does not describe it")
        return self.numpy().ctypes.data

    def tensor_size_in_bytes(self) -> int:
        return math.prod(self.shape()) * self._tensor().dtype.itemsize

    def device_name(self) -> str:
        return "cuda" if isinstance(self._value, GpuTensor) else "cpu"

    def has_value(self) -> bool:
        return self._value is not None

    def is_tensor(self) -> bool:
        return isinstance(self._value, np.ndarray | GpuTensor)

    def is_tensor_sequence(self) -> bool:
        return isinstance(self._value, list)

    def __array__(
        self, dtype: npt.DTypeLike | None = None, copy: bool | None = None
    ) -> npt.NDArray[Any]:
        return np.array(self.numpy(), dtype) if copy else np.asarray(self.numpy(), dtype)

    def __dlpack__(self, **options: Any) -> Any:
        tensor = self._tensor()
        if isinstance(tensor, GpuTensor):
            return tensor.__dlpack__(**options)
        return _values.to_dlpack(tensor, **options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._tensor().__dlpack_device__()


def unwrap(value: object) -> Any:
    return value._value if isinstance(value, OrtValue) else value
