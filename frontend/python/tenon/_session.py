"""Loads a model and runs it."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tenon import _core, _options, _values
from tenon._element_types import NAMES
from tenon._errors import InvalidError
from tenon._io_binding import IOBinding
from tenon._options import RunOptions, SessionOptions
from tenon._ort_value import OrtValue, unwrap
from tenon._providers import Provider, choose_providers

_ERRORS_ONLY = 3


@dataclass(frozen=True, slots=True)
class NodeArg:
    """An input or output.

    Attributes:
        name: Its name in the model.
        type: As ONNX writes it, such as "tensor(float)" or "seq(tensor(int64))".
        shape: For each axis a size, a name, or None. Empty if the rank is open, and for a
            sequence or a map.
    """

    name: str
    type: str
    shape: list[int | str | None]


@dataclass(frozen=True, slots=True)
class ModelMetadata:
    """What a model says about itself."""

    producer_name: str
    graph_name: str
    domain: str
    description: str
    graph_description: str
    version: int
    custom_metadata_map: dict[str, str]


class InferenceSession:
    """A loaded model. Any number of threads may run it at once."""

    def __init__(
        self,
        path_or_bytes: str | os.PathLike[str] | bytes,
        sess_options: SessionOptions | None = None,
        providers: Sequence[Provider] | None = None,
        provider_options: Sequence[Mapping[str, Any]] | None = None,
        *,
        disabled_optimizers: Iterable[str] = (),
    ) -> None:
        """Loads a model from a file, or from its bytes.

        `disabled_optimizers` names passes of ONNX Runtime, and has no effect.
        """
        self._choice = choice = choose_providers(providers, provider_options)
        self._options = sess_options = sess_options or SessionOptions()
        self._session = _load(path_or_bytes, _options.to_core(sess_options, choice))
        inputs = self._session.inputs() + self._session.overridable_initializers()
        self._inputs = {info.name: info for info in inputs}
        self._outputs = self._session.outputs()
        self._positions = {info.name: i for i, info in enumerate(self._outputs)}
        if _options.severity(sess_options) < _ERRORS_ONLY:
            for warning in self._session.warnings():
                warnings.warn(warning, stacklevel=2)

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: RunOptions | None = None,
    ) -> list[Any]:
        """Runs the model once.

        Tensors are NumPy arrays, sequences lists, maps dicts, and an empty optional is None.

        Args:
            output_names: The outputs to return, or None for all.
            input_feed: A value for each input. A contiguous array is read in place, so no other
                thread may write to it meanwhile.
            run_options: Lets another thread stop the run. Ctrl-C stops it too.

        Returns:
            The outputs, which share no memory with the inputs or the session.
        """
        if isinstance(output_names, str):
            raise InvalidError(f"output_names must be a list, such as [{output_names!r}]")
        positions = [self._position(name) for name in output_names or ()]
        if not isinstance(input_feed, dict | Mapping):
            raise InvalidError(f"input_feed must be a dict, not {type(input_feed).__name__}")
        feeds = {name: self._feed(name, value) for name, value in input_feed.items()}
        outputs = self._session.run(feeds, _stop_flag(run_options), None)
        return [_values.from_core(outputs[i]) for i in positions or range(len(outputs))]

    def run_with_ort_values(
        self,
        output_names: Sequence[str] | None,
        input_dict_ort_values: Mapping[str, OrtValue],
        run_options: RunOptions | None = None,
    ) -> list[OrtValue]:
        """Like `run`, with each value in an `OrtValue`."""
        return [
            OrtValue(each) for each in self.run(output_names, input_dict_ort_values, run_options)
        ]

    def io_binding(self) -> IOBinding:
        """An empty binding, for `run_with_iobinding`."""
        return IOBinding(self)

    def run_with_iobinding(
        self, iobinding: IOBinding, run_options: RunOptions | None = None
    ) -> None:
        """Runs on the bound inputs, and writes the bound outputs."""
        iobinding._run(self, _stop_flag(run_options))

    def get_inputs(self) -> list[NodeArg]:
        """What a run must be given. An input of optional type may be left out."""
        return [_node_arg(info) for info in self._session.inputs()]

    def get_overridable_initializers(self) -> list[NodeArg]:
        """Inputs that have a default in the model."""
        return [_node_arg(info) for info in self._session.overridable_initializers()]

    def get_outputs(self) -> list[NodeArg]:
        """The model's outputs, then `SessionOptions.extra_outputs`."""
        return [_node_arg(info) for info in self._session.outputs()]

    def get_modelmeta(self) -> ModelMetadata:
        """The model's producer, description and custom properties."""
        return ModelMetadata(**self._session.metadata())

    def get_providers(self) -> list[str]:
        """The provider that this session runs on, and then the one that it may fall back to."""
        return list(self._choice.names)

    def set_providers(
        self,
        providers: Sequence[Provider] | None = None,
        provider_options: Sequence[Mapping[str, Any]] | None = None,
    ) -> None:
        """Checks that the choice is the provider that this session already runs on."""
        if choose_providers(providers, provider_options) != self._choice:
            raise InvalidError(f"this session stays on {self._choice.names[0]}; load another")

    def disable_fallback(self) -> None:
        """A failed run is never tried again on another provider."""

    def get_provider_options(self) -> dict[str, dict[str, str]]:
        """The options that have an effect, by provider."""
        return self._choice.options()

    def get_session_options(self) -> SessionOptions:
        """The options that it was loaded with."""
        return self._options

    def _position(self, name: str) -> int:
        if name not in self._positions:
            raise InvalidError(
                f'the model has no output "{name}"; it gives {_quoted(self._positions)}.'
                " For a value inside the graph, set SessionOptions.extra_outputs"
            )
        return self._positions[name]

    def _feed(self, name: str, value: object) -> _core.Value:
        if name not in self._inputs:
            required = _quoted(info.name for info in self._session.inputs())
            raise InvalidError(f'the model has no input "{name}"; it takes {required}')
        try:
            return _values.to_core(unwrap(value), self._inputs[name])
        except (OverflowError, ValueError) as error:
            raise InvalidError(f'input "{name}": {error}') from None


def _load(model: object, options: _core.Options) -> _core.Session:
    if isinstance(model, bytes | bytearray | memoryview):
        return _core.Session.load_bytes(bytes(model), options)
    if isinstance(model, str | os.PathLike):
        return _core.Session.load(os.fsencode(model), options)
    raise InvalidError(
        f"a model is a path or bytes, not {type(model).__name__};"
        " for a ModelProto, pass model.SerializeToString()"
    )


def _stop_flag(run_options: object) -> _core.StopFlag | None:
    return run_options._flag if isinstance(run_options, RunOptions) else None


def _node_arg(info: _core.ValueInfo) -> NodeArg:
    text = f"tensor({NAMES[info.element]})"
    if info.map_key:
        text = f"map({NAMES[info.map_key]},{text})"
    if info.sequence:
        text = f"seq({text})"
    if info.optional:
        text = f"optional({text})"
    return NodeArg(info.name, text, [] if info.sequence or info.map_key else info.shape)


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names) or "none"
