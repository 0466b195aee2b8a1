"""Inputs and outputs that stay bound to a session from run to run."""

import copy
import ctypes
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from tenon import _core
from tenon._errors import InvalidError
from tenon._gpu import GpuTensor, Tensor
from tenon._ort_value import ElementType, OrtValue, is_gpu, to_dtype, unwrap

if TYPE_CHECKING:
    from tenon._session import InferenceSession


class IOBinding:
    """Made by `InferenceSession.io_binding`, for `run_with_iobinding`.

    Memory that is bound by its address must stay alive while it is bound.
    """

    def __init__(self, session: "InferenceSession") -> None:
        self._session_on_gpu = session._choice.device == "cuda"
        self._inputs: dict[str, Any] = {}
        # In the order of binding. None stands for new memory at each run.
        self._targets: dict[str, Tensor | None] = {}
        self._on_gpu: set[str] = set()
        self._outputs: list[OrtValue] = []

    def bind_cpu_input(self, name: str, arr_on_cpu: npt.NDArray[Any]) -> None:
        self._inputs[name] = arr_on_cpu

    def bind_ortvalue_input(self, name: str, ortvalue: OrtValue) -> None:
        self._inputs[name] = ortvalue

    def bind_input(
        self,
        name: str,
        device_type: str,
        device_id: int,
        element_type: ElementType,
        shape: Sequence[int],
        buffer_ptr: int,
    ) -> None:
        on_gpu = is_gpu(device_type, device_id)
        self._inputs[name] = _tensor_at(buffer_ptr, element_type, shape, on_gpu)

    def bind_ortvalue_output(self, name: str, ortvalue: OrtValue) -> None:
        """The output is written into the tensor, which must have its type and shape."""
        tensor = ortvalue._tensor()
        to_dtype(tensor.dtype)
        on_gpu = isinstance(tensor, GpuTensor)
        if isinstance(tensor, np.ndarray) and not (
            tensor.flags.c_contiguous and tensor.flags.writeable
        ):
            raise InvalidError(f'output "{name}" needs a contiguous array that can be written')
        self._bind(name, tensor, on_gpu)

    def bind_output(
        self,
        name: str,
        device_type: str = "cpu",
        device_id: int = 0,
        element_type: ElementType | None = None,
        shape: Sequence[int] | None = None,
        buffer_ptr: int | None = None,
    ) -> None:
        """Without `buffer_ptr`, each run gives the output new memory."""
        on_gpu = is_gpu(device_type, device_id)
        if buffer_ptr is None:
            self._bind(name, None, on_gpu)
        elif element_type is None or shape is None:
            raise InvalidError("buffer_ptr needs element_type and shape")
        else:
            self._bind(name, _tensor_at(buffer_ptr, element_type, shape, on_gpu), on_gpu)

    def _bind(self, name: str, target: Tensor | None, on_gpu: bool) -> None:
        self._targets[name] = target
        self._on_gpu = self._on_gpu | {name} if on_gpu else self._on_gpu - {name}

    def _place(self, outputs: Mapping[str, Any]) -> None:
        """Takes a run's outputs, and writes none unless each suits its target."""
        for name, target in self._targets.items():
            output = outputs[name]
            if target is not None and (target.dtype, target.shape) != (output.dtype, output.shape):
                raise InvalidError(
                    f'output "{name}": it is {output.dtype}{output.shape},'
                    f" but is bound to {target.dtype}{target.shape}"
                )
        self._outputs = [
            _place_output(outputs[name], target, name in self._on_gpu)
            for name, target in self._targets.items()
        ]

    def get_outputs(self) -> list[OrtValue]:
        """Those of the last run, in the order in which they were bound."""
        return list(self._outputs)

    def copy_outputs_to_cpu(self) -> list[Any]:
        return [
            each.numpy() if each.device_name() == "cuda" else copy.deepcopy(unwrap(each))
            for each in self._outputs
        ]

    def clear_binding_inputs(self) -> None:
        self._inputs.clear()

    def clear_binding_outputs(self) -> None:
        self._targets.clear()
        self._on_gpu.clear()
        self._outputs.clear()

    def synchronize_inputs(self) -> None:
        """Waits for all work on the GPU. A run by itself waits only for the default stream."""
        self._synchronize()

    def synchronize_outputs(self) -> None:
        """Waits for all work on the GPU. A run's own is complete when the run returns."""
        self._synchronize()

    def _synchronize(self) -> None:
        if self._session_on_gpu or self._on_gpu:
            _core.gpu_synchronize()


def _place_output(output: Any, target: Tensor | None, on_gpu: bool) -> OrtValue:
    """Puts an output where it is bound, unless the run already has."""
    if target is None:
        value = OrtValue(output)
        if not value.is_tensor() or on_gpu == isinstance(output, GpuTensor):
            return value
        return OrtValue.ortvalue_from_numpy(value.numpy(), "cuda" if on_gpu else "cpu")
    if OrtValue(output).data_ptr() != OrtValue(target).data_ptr():
        OrtValue(target).update_inplace(OrtValue(output))
    return OrtValue(target)


def _tensor_at(
    address: int, element_type: ElementType, shape: Sequence[int], on_gpu: bool
) -> Tensor:
    dtype = to_dtype(element_type)
    if any(extent < 0 for extent in shape):
        raise InvalidError(f"the shape {list(shape)} has a negative extent")
    if (size := math.prod(shape) * dtype.itemsize) == 0:
        return np.empty(shape, dtype)
    if not address:
        raise InvalidError("buffer_ptr is null")
    if on_gpu:
        return GpuTensor.at(address, shape, dtype)
    return np.ndarray(shape, dtype, memoryview((ctypes.c_byte * size).from_address(address)))
