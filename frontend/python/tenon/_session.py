"""Loads a model and runs it."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tenon import _core, _options, _values
from tenon._background import Background
from tenon._element_types import NAMES
from tenon._errors import InvalidError
from tenon._files import save_model
from tenon._io_binding import IOBinding
from tenon._options import RunOptions, SessionOptions
from tenon._ort_value import OrtValue, unwrap
from tenon._profile import Profile, Span
from tenon._providers import Choice, Provider, choose_providers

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
        disabled_optimizers: Iterable[str] | None = None,
        **keywords: object,
    ) -> None:
        """Loads a model from a file, or from its bytes.

        `disabled_optimizers` and `keywords` tune ONNX Runtime and have no effect.
        """
        self._sess_options = options = sess_options or SessionOptions()
        source = _source(path_or_bytes)
        self._model_path = source if isinstance(source, str) else None
        self._background = Background()
        choice = choose_providers(providers, provider_options)
        core_options = _options.to_core(options, choice)
        profile = Profile(options.profile_file_prefix) if options.enable_profiling else None
        self._load(source, core_options, choice)
        if profile is not None:
            profile.loaded()
        self._profile: Profile | None = profile
        if options.optimized_model_filepath:
            self._save_optimized(source, disabled_optimizers or ())

    def _save_optimized(self, source: str | bytes, disabled: Iterable[str]) -> None:
        options = self._sess_options
        save_model(source, _options.data_folder(options), Path(options.optimized_model_filepath))

    def _load(self, source: str | bytes, options: _core.Options, choice: Choice) -> None:
        if isinstance(source, str):
            self._session = _core.Session.load(os.fsencode(source), options)
        else:
            self._session = _core.Session.load_bytes(source, options)
        self._choice = choice
        # Packages read these two, and `_model_path`, from ONNX Runtime's sessions.
        self._providers = list(choice.names)
        self._provider_options = choice.options()
        inputs = self._session.inputs() + self._session.overridable_initializers()
        self._inputs = {info.name: info for info in inputs}
        self._outputs = self._session.outputs()
        self._positions = {info.name: i for i, info in enumerate(self._outputs)}
        issue_warnings(self._session, self._sess_options, stacklevel=3)

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: RunOptions | None = None,
    ) -> list[Any]:
        """Runs the model once.

        Tensors are NumPy arrays, sequences lists, maps dicts, and an empty optional is None.

        Args:
            output_names: The outputs to return, or None for all. Only they are computed.
            input_feed: A value for each input. A contiguous array is read in place, so no other
                thread may write to it meanwhile.
            run_options: Lets another thread stop the run. Ctrl-C stops it too.

        Returns:
            The outputs, which share no memory with the inputs or the session.
        """
        return self._finish(*self._prepare(output_names, input_feed), run_options)

    def run_async(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        callback: Callable[[list[Any], Any, str], object],
        user_data: object,
        run_options: RunOptions | None = None,
    ) -> None:
        """Starts a run, after those started before it, and returns at once.

        Another thread calls `callback(outputs, user_data, error)`. The error is empty, or else
        the outputs are. The inputs must not change until then.
        """
        prepared = self._prepare(output_names, input_feed)

        def work() -> None:
            try:
                outputs, message = self._finish(*prepared, run_options), ""
            except Exception as error:
                outputs, message = [], str(error) or type(error).__name__
            callback(outputs, user_data, message)

        self._background.submit(work)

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
        """Loads the model's file again, unless the choice is the one that it already has."""
        choice = choose_providers(providers, provider_options)
        if choice == self._choice:
            return
        if self._model_path is None:
            raise InvalidError("a session keeps no copy of the model's bytes; load another")
        self._load(self._model_path, _options.to_core(self._sess_options, choice), choice)

    def disable_fallback(self) -> None:
        """A failed run is never tried again on another provider."""

    def enable_fallback(self) -> None:
        """Has no effect."""

    def end_profiling(self) -> str:
        """Writes the profile for Chrome's trace viewer, and returns its path, if there is one."""
        profile, self._profile = self._profile, None
        return "" if profile is None else profile.end()

    def get_profiling_start_time_ns(self) -> int:
        """On the clock of `time.time_ns`, or 0 without a profile."""
        return 0 if self._profile is None else self._profile.start_ns

    def get_provider_options(self) -> dict[str, dict[str, str]]:
        """The options that have an effect, by provider."""
        return self._choice.options()

    def get_session_options(self) -> SessionOptions:
        """The options that it was loaded with."""
        return self._sess_options

    def _prepare(
        self, output_names: Sequence[str] | None, input_feed: Mapping[str, Any]
    ) -> tuple[dict[str, _core.Value], list[int]]:
        if isinstance(output_names, str):
            raise InvalidError(f"output_names must be a list, such as [{output_names!r}]")
        positions = [self._position(name) for name in output_names or ()]
        if not isinstance(input_feed, dict | Mapping):
            raise InvalidError(f"input_feed must be a dict, not {type(input_feed).__name__}")
        return {name: self._feed(name, value) for name, value in input_feed.items()}, positions

    def _finish(
        self, feeds: dict[str, _core.Value], positions: list[int], run_options: RunOptions | None
    ) -> list[Any]:
        # In the model's order, so that the engine plans once for any order of the names.
        wanted = sorted(set(positions)) if len(positions) > 1 else positions
        outputs = self._run(feeds, wanted, _stop_flag(run_options), None)
        if wanted != positions:
            by_position = dict(zip(wanted, outputs, strict=True))
            outputs = [by_position[position] for position in positions]
        return [_values.from_core(output) for output in outputs]

    def _run(
        self,
        feeds: dict[str, _core.Value],
        wanted: list[int],
        flag: _core.StopFlag | None,
        targets: _core.Targets | None,
    ) -> list[Any]:
        """Every kind of run goes through this."""
        if (profile := self._profile) is None:
            return self._session.run(feeds, wanted, flag, targets, None)
        spans: list[Span] = []
        start = profile.microseconds()
        outputs = self._session.run(feeds, wanted, flag, targets, spans)
        profile.add("model_run", start, spans)
        return outputs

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


def issue_warnings(session: _core.Session, options: SessionOptions, stacklevel: int) -> None:
    """Those of its load. `stacklevel` counts from the caller."""
    if _options.severity(options) < _ERRORS_ONLY:
        for warning in session.warnings():
            warnings.warn(warning, stacklevel=stacklevel + 1)


def _source(model: object) -> str | bytes:
    if isinstance(model, bytes | bytearray | memoryview):
        return bytes(model)
    if isinstance(model, str | os.PathLike):
        return os.fsdecode(model)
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
