"""The settings that a session is loaded with."""

import enum
import numbers
import operator
import os
from dataclasses import dataclass, field

from tenon import _core
from tenon._errors import InvalidError
from tenon._providers import Choice


class GraphOptimizationLevel(enum.IntEnum):
    """`ORT_DISABLE_ALL` runs the graph as written. Every other level optimises it fully."""

    ORT_DISABLE_ALL = 0
    ORT_ENABLE_BASIC = 1
    ORT_ENABLE_EXTENDED = 2
    ORT_ENABLE_LAYOUT = 3
    ORT_ENABLE_ALL = 99


class ExecutionMode(enum.IntEnum):
    """Operators run one at a time under either."""

    ORT_SEQUENTIAL = 0
    ORT_PARALLEL = 1


class ExecutionOrder(enum.IntEnum):
    """Operators run in the same order under each."""

    DEFAULT = 0
    PRIORITY_BASED = 1
    MEMORY_EFFICIENT = 2


_DATA_FOLDER = "session.model_external_initializers_file_folder_path"
_NO_FALLBACK = "session.disable_cpu_ep_fallback"
_default_severity = 2


def set_default_logger_severity(severity: int) -> None:
    """From 3 (errors only) on, loading issues no Python warnings."""
    global _default_severity
    _default_severity = severity


def set_default_logger_verbosity(verbosity: int) -> None:
    """Has no effect."""


def set_seed(seed: int) -> None:
    """Seeds the random operators that have no seed, in the sessions loaded after it."""
    _core.set_seed(operator.index(seed) % 2**64)


def disable_telemetry_events() -> None:
    """Tenon has no telemetry to turn off."""


@dataclass(slots=True, kw_only=True)
class RunOptions:
    """Settings for runs, of which only `terminate` has an effect."""

    log_severity_level: int = 2
    log_verbosity_level: int = 0
    logid: str = ""
    only_execute_path_to_fetches: bool = False
    _flag: _core.StopFlag = field(default_factory=_core.StopFlag, init=False, repr=False)

    @property
    def terminate(self) -> bool:
        """While it is set, runs with these options end at their next step, with `Error`."""
        return self._flag.is_set

    @terminate.setter
    def terminate(self, value: bool) -> None:
        self._flag.is_set = bool(value)

    def add_run_config_entry(self, key: str, value: str) -> None:
        """Has no effect."""


@dataclass(slots=True, kw_only=True)
class SessionOptions:
    """Settings for `InferenceSession`, which reads them once, as it loads.

    Attributes:
        intra_op_num_threads: Threads for one run. 0 takes one for each physical core that the
            process may use.
        graph_optimization_level: Whether constants are folded and operators fused.
        log_severity_level: From 3 (errors only) on, loading issues no Python warnings.
        extra_outputs: Values inside the graph to return after its own outputs.
        limits: Limits by name, such as {"run_milliseconds": 500}.
        allow_newer_opsets: Reads an opset that Tenon does not know as the newest that it does.
            The results are wrong if an operator has changed its meaning since.
        weight_cache: A folder in which a load for the CPU leaves the model optimised and packed.
            Later loads map that, and so are quick and share one copy of the weights. Without
            one, the variable TENON_WEIGHT_CACHE may name it.
        enable_cpu_mem_arena: Whether a run leaves its memory for the next. If so, that is given
            back once the requests have shrunk.
        enable_profiling: Times each step of each run, until `InferenceSession.end_profiling`.
        profile_file_prefix: How the name of that profile's file starts.
        optimized_model_filepath: Where to save the model. It is saved as it was loaded, since
            what Tenon makes of it is not ONNX.

    The others tune ONNX Runtime, and have no effect here.
    """

    intra_op_num_threads: int = 0
    inter_op_num_threads: int = 0
    graph_optimization_level: GraphOptimizationLevel = GraphOptimizationLevel.ORT_ENABLE_ALL
    log_severity_level: int = 2
    extra_outputs: list[str] = field(default_factory=list)
    limits: dict[str, int] = field(default_factory=dict)
    allow_newer_opsets: bool = False
    weight_cache: str | os.PathLike[str] | None = None
    enable_profiling: bool = False
    profile_file_prefix: str = "onnxruntime_profile_"
    optimized_model_filepath: str = ""
    execution_order: ExecutionOrder = ExecutionOrder.DEFAULT
    use_per_session_threads: bool = True
    execution_mode: ExecutionMode = ExecutionMode.ORT_SEQUENTIAL
    enable_cpu_mem_arena: bool = True
    enable_mem_pattern: bool = True
    enable_mem_reuse: bool = True
    use_deterministic_compute: bool = False
    log_verbosity_level: int = 0
    logid: str = ""
    _entries: dict[str, str] = field(default_factory=dict, init=False, repr=False)
    _dims: dict[str, int] = field(default_factory=dict, init=False, repr=False)

    def add_free_dimension_override_by_name(self, dim_name: str, dim_value: int) -> None:
        """Fixes a named dimension of the inputs, such as "batch"."""
        self._dims[dim_name] = _count(f'dimension "{dim_name}"', dim_value, limit=2**63)

    def add_session_config_entry(self, key: str, value: str) -> None:
        """Only those for the folder of external data and against fallback have an effect."""
        self._entries[key] = value

    def get_session_config_entry(self, key: str) -> str:
        if key not in self._entries:
            raise InvalidError(f'the options have no entry "{key}"')
        return self._entries[key]


def severity(options: SessionOptions) -> int:
    return max(options.log_severity_level, _default_severity)


def data_folder(options: SessionOptions) -> str:
    return options._entries.get(_DATA_FOLDER, "")


def to_core(options: SessionOptions, choice: Choice) -> _core.Options:
    if not isinstance(options, SessionOptions):
        raise InvalidError(f"sess_options must be a tenon.SessionOptions, not {type(options)}")
    if isinstance(options.extra_outputs, str):
        raise InvalidError(f"extra_outputs must be a list, such as [{options.extra_outputs!r}]")
    core = _core.Options()
    core.threads = _count("intra_op_num_threads", options.intra_op_num_threads, limit=2**31)
    core.optimize = options.graph_optimization_level != GraphOptimizationLevel.ORT_DISABLE_ALL
    core.device = choice.device
    core.cpu_fallback = choice.falls_back and options._entries.get(_NO_FALLBACK) != "1"
    core.tf32 = choice.tf32
    core.allow_newer_opsets = bool(options.allow_newer_opsets)
    core.keep_memory = bool(options.enable_cpu_mem_arena)
    core.dims = options._dims
    core.extra_outputs = list(options.extra_outputs)
    core.set_data_folder(os.fsencode(data_folder(options)))
    if not isinstance(options.weight_cache, str | os.PathLike | None):
        raise InvalidError(f"weight_cache must be a folder's path, not {options.weight_cache!r}")
    core.set_weight_cache(os.fsencode(options.weight_cache or ""))
    if not isinstance(options.limits, dict):
        raise InvalidError(f"limits must be a dict, not {type(options.limits).__name__}")
    for name, value in options.limits.items():
        core.set_limit(str(name), _count(f"the limit `{name}`", value, limit=2**63))
    return core


def _count(what: str, value: object, limit: int) -> int:
    if not isinstance(value, numbers.Integral) or not 0 <= int(value) < limit:
        raise InvalidError(f"{what} must be a whole number, 0 or more, not {value!r}")
    return int(value)
