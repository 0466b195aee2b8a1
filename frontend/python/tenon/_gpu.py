"""A tensor in the GPU's memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon import _core
from tenon._element_types import DTYPES, NUMBERS

# DLPack's numbers for CUDA, and for the default stream, whose work every run waits for.
_CUDA, _DEFAULT_STREAM = 2, 1


@dataclass(frozen=True)
class GpuTensor:
    value: _core.Value

    @classmethod
    def empty(cls, shape: Sequence[int], dtype: np.dtype[Any]) -> "GpuTensor":
        return cls(_core.gpu_allocate(NUMBERS[dtype], shape))

    @classmethod
    def at(cls, address: int, shape: Sequence[int], dtype: np.dtype[Any]) -> "GpuTensor":
        return cls(_core.gpu_borrow(NUMBERS[dtype], shape, address))

    @classmethod
    def sharing(cls, tensor: Any) -> "GpuTensor | None":
        """Over another library's tensor, if that is on a GPU. Raises `ValueError` if unfit."""
        if not hasattr(tensor, "__dlpack_device__") or tensor.__dlpack_device__()[0] != _CUDA:
            return None
        try:
            return cls(_core.gpu_import(tensor.__dlpack__(stream=_DEFAULT_STREAM)))
        except TypeError:
            raise ValueError("a tensor on the GPU must be contiguous") from None
        except (BufferError, RuntimeError) as error:
            raise ValueError(f"cannot read the tensor through DLPack: {error}") from None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.value.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        dtype: np.dtype[Any] = np.dtype(DTYPES[self.value.element])
        return dtype

    def to_numpy(self) -> npt.NDArray[Any]:
        array = np.empty(self.shape, self.dtype)
        copy(self, array)
        return array

    def __dlpack__(self, **options: Any) -> Any:
        # No work on it is pending, so the consumer's stream has nothing to wait for.
        return _core.gpu_export(self.value)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CUDA, 0


Tensor = npt.NDArray[Any] | GpuTensor


def copy(source: Tensor, target: Tensor) -> None:
    """Between tensors of one type and size. An array as the target must be contiguous."""
    if isinstance(source, np.ndarray) and isinstance(target, np.ndarray):
        target[...] = source.reshape(target.shape)
    elif isinstance(source, np.ndarray):
        _core.gpu_copy(to_core(np.asarray(source, order="C")), to_core(target))
    else:
        _core.gpu_copy(source.value, to_core(target))


def to_core(tensor: Tensor) -> _core.Value:
    if isinstance(tensor, GpuTensor):
        return tensor.value
    return _core.Value.of_array(NUMBERS[tensor.dtype], tensor)
