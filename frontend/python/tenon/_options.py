"""The settings that a session is loaded with."""

import enum
import numbers
from dataclasses import dataclass, field

from tenon import _core
from tenon._errors import InvalidError


class GraphOptimizationLevel(enum.IntEnum):
    """`ORT_DISABLE_ALL` runs the graph as written. Every other level optimises it fully."""

    ORT_DISABLE_ALL = 0
    ORT_ENABLE_BASIC = 1
    ORT_ENABLE_EXTENDED = 2
    ORT_ENABLE_ALL = 99


@dataclass(slots=True, kw_only=True)
class SessionOptions:
    """Settings for `InferenceSession`, which reads them once, as it loads.

    Attributes:
        intra_op_num_threads: Threads for one run. 0 takes all that the process may use.
        inter_op_num_threads: Has no effect, as in ONNX Runtime's default, sequential mode.
        graph_optimization_level: Whether constants are folded and operators fused.
        log_severity_level: From 3 (errors only) on, loading issues no Python warnings.
        extra_outputs: Values inside the graph to return after its own outputs.
    """

    intra_op_num_threads: int = 0
    inter_op_num_threads: int = 0
    graph_optimization_level: GraphOptimizationLevel = GraphOptimizationLevel.ORT_ENABLE_ALL
    log_severity_level: int = 2
    extra_outputs: list[str] = field(default_factory=list)
    _dims: dict[str, int] = field(default_factory=dict, init=False, repr=False)

    def add_free_dimension_override_by_name(self, dim_name: str, dim_value: int) -> None:
        """Fixes a named dimension of the inputs, such as "batch"."""
        self._dims[dim_name] = _count(f'dimension "{dim_name}"', dim_value, limit=2**63)


def to_core(options: SessionOptions, device: str) -> _core.Options:
    if not isinstance(options, SessionOptions):
        raise InvalidError(f"sess_options must be a tenon.SessionOptions, not {type(options)}")
    if isinstance(options.extra_outputs, str):
        raise InvalidError(f"extra_outputs must be a list, such as [{options.extra_outputs!r}]")
    core = _core.Options()
    core.threads = _count("intra_op_num_threads", options.intra_op_num_threads, limit=2**31)
    core.optimize = options.graph_optimization_level != GraphOptimizationLevel.ORT_DISABLE_ALL
    core.device = device
    core.dims = options._dims
    core.extra_outputs = list(options.extra_outputs)
    return core


def _count(what: str, value: object, limit: int) -> int:
    if not isinstance(value, numbers.Integral) or not 0 <= int(value) < limit:
        raise InvalidError(f"{what} must be a whole number, 0 or more, not {value!r}")
    return int(value)
