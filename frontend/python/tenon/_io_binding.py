"""Inputs and outputs that stay bound to a session from run to run."""

import copy
import ctypes
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from tenon._errors import InvalidError
from tenon._ort_value import ElementType, OrtValue, check_device, to_dtype, unwrap


class IOBinding:
    """Made by `InferenceSession.io_binding`, for `run_with_iobinding`.

    Memory that is bound by its address must stay alive while it is bound.
    """

    def __init__(self, session: object) -> None:
        self._inputs: dict[str, Any] = {}
        # In the order of binding. None stands for new memory at each run.
        self._targets: dict[str, npt.NDArray[Any] | None] = {}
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
        check_device(device_type)
        self._inputs[name] = _array_at(buffer_ptr, element_type, shape)

    def bind_ortvalue_output(self, name: str, ortvalue: OrtValue) -> None:
        """The output is written into the tensor, which must have its type and shape."""
        array = ortvalue.numpy()
        to_dtype(array.dtype)
        if not (array.flags.c_contiguous and array.flags.writeable):
            raise InvalidError(f'output "{name}" needs a contiguous array that can be written')
        self._targets[name] = array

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
        check_device(device_type)
        if buffer_ptr is None:
            self._targets[name] = None
        elif element_type is None or shape is None:
            raise InvalidError("buffer_ptr needs element_type and shape")
        else:
            self._targets[name] = _array_at(buffer_ptr, element_type, shape)

    def get_outputs(self) -> list[OrtValue]:
        """Those of the last run, in the order in which they were bound."""
        return list(self._outputs)

    def copy_outputs_to_cpu(self) -> list[Any]:
        return [copy.deepcopy(unwrap(output)) for output in self._outputs]

    def clear_binding_inputs(self) -> None:
        self._inputs.clear()

    def clear_binding_outputs(self) -> None:
        self._targets.clear()
        self._outputs.clear()

    def synchronize_inputs(self) -> None:
        """The CPU has nothing to wait for."""

    def synchronize_outputs(self) -> None:
        """The CPU has nothing to wait for."""


def _array_at(address: int, element_type: ElementType, shape: Sequence[int]) -> npt.NDArray[Any]:
    dtype = to_dtype(element_type)
    if any(extent < 0 for extent in shape):
        raise InvalidError(f"the shape {list(shape)} has a negative extent")
    if (size := math.prod(shape) * dtype.itemsize) == 0:
        return np.empty(shape, dtype)
    if not address:
        raise InvalidError("buffer_ptr is null")
    return np.ndarray(shape, dtype, memoryview((ctypes.c_byte * size).from_address(address)))
