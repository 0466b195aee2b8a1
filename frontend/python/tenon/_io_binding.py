"""Inputs and outputs that stay bound to a session from run to run."""

import copy
import ctypes
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from tenon import _core, _gpu, _values
from tenon._element_types import DTYPES, NUMBERS, STRING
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
        # The engine's form of each input, and the names of those that the next run must convert.
        self._feeds: dict[str, _core.Value] = {}
        self._stale: dict[str, None] = {}
        # In the order of binding. None stands for new memory at each run.
        self._targets: dict[str, Tensor | None] = {}
        self._on_gpu: set[str] = set()
        self._routes: _Routes | None = None
        self._outputs: list[OrtValue] = []

    def bind_cpu_input(self, name: str, arr_on_cpu: npt.NDArray[Any]) -> None:
        self._bind_input(name, arr_on_cpu)

    def bind_ortvalue_input(self, name: str, ortvalue: OrtValue) -> None:
        self._bind_input(name, ortvalue)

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
        self._bind_input(name, _tensor_at(buffer_ptr, element_type, shape, on_gpu))

    def _bind_input(self, name: str, value: object) -> None:
        self._inputs[name] = unwrap(value)
        self._stale[name] = None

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
        self._routes = None

    def _run(self, session: "InferenceSession", flag: _core.StopFlag | None) -> None:
        if (routes := self._routes) is None or routes.session is not session:
            routes = self._routes = _Routes(session, self._targets, self._on_gpu)
            self._stale = dict.fromkeys(self._inputs)
        for name in list(self._stale):
            self._feeds[name] = session._feed(name, self._inputs[name])
            if _is_read_in_place(self._inputs[name]):
                del self._stale[name]
        # The copy keeps the inputs alive, whatever another thread binds meanwhile.
        values = session._run(self._feeds.copy(), routes.positions, flag, routes.targets)
        self._outputs = routes.finish(values)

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
        self._feeds.clear()
        self._stale.clear()

    def clear_binding_outputs(self) -> None:
        self._targets.clear()
        self._on_gpu.clear()
        self._routes = None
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


class _Routes:
    """How each bound output gets to where it is bound."""

    def __init__(
        self, session: "InferenceSession", targets: dict[str, Tensor | None], on_gpu: set[str]
    ) -> None:
        self.positions = [session._position(name) for name in targets]
        if not targets:
            raise InvalidError("no output is bound")
        self.session = session
        # A session on the CPU cannot reach the GPU. Then the engine writes no buffer at all,
        # since none may be written before all are known to suit.
        reaches_gpu = session._choice.device == "cuda"
        engine_writes = all(
            (reaches_gpu or name not in on_gpu) and OrtValue(target).data_ptr()
            for name, target in targets.items()
            if target is not None
        )
        places = []
        self._outputs = [OrtValue(target) for target in targets.values()]
        self._left: list[tuple[int, str, Tensor | None, bool]] = []
        for index, (name, target) in enumerate(targets.items()):
            buffer = _core.Value()
            if target is not None:
                _check_element(session._outputs[self.positions[index]], target)
            if target is not None and engine_writes:
                buffer = _gpu.to_core(target)
            else:
                self._left.append((index, name, target, name in on_gpu))
            places.append((buffer, name in on_gpu))
        self.targets = _core.Targets(places)

    def finish(self, values: Sequence[Any]) -> list[OrtValue]:
        """Places what the engine has not, and writes nothing unless each suits its target."""
        outputs, results = self._outputs.copy(), []
        for index, name, target, on_gpu in self._left:
            convert = _values.from_core_in_place if on_gpu else _values.from_core
            results.append(result := convert(values[index]))
            if target is not None and target.shape != result.shape:
                raise InvalidError(
                    f'output "{name}": it is {result.dtype}{result.shape},'
                    f" but is bound to {target.dtype}{target.shape}"
                )
        for (index, _, target, on_gpu), result in zip(self._left, results, strict=True):
            outputs[index] = _place_output(result, target, on_gpu)
        return outputs


def _is_read_in_place(value: object) -> bool:
    """Otherwise the engine gets a copy, which would miss what is written later."""
    if isinstance(value, np.ndarray):
        flags = value.flags
        return flags.c_contiguous and flags.aligned and NUMBERS.get(value.dtype, STRING) != STRING
    return isinstance(value, GpuTensor)


def _check_element(output: _core.ValueInfo, target: Tensor) -> None:
    if target.dtype != (dtype := DTYPES[output.element]):
        raise InvalidError(f'output "{output.name}" is {dtype}, but it is bound to {target.dtype}')


def _place_output(output: Any, target: Tensor | None, on_gpu: bool) -> OrtValue:
    if target is None:
        value = OrtValue(output)
        if not value.is_tensor() or on_gpu == isinstance(output, GpuTensor):
            return value
        return OrtValue.ortvalue_from_numpy(value.numpy(), "cuda" if on_gpu else "cpu")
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
