"""The native parts of ONNX Runtime's own package that its Python tools need. None runs a model."""

import functools
import importlib.util
import os
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from tenon._options import GraphOptimizationLevel, SessionOptions

EXTENSION = "onnxruntime_pybind11_state"


def folders(hook: str) -> list[str]:
    """Of the package, which is empty if it is not installed. The folder `hook` hides it."""
    spec = PathFinder.find_spec("onnxruntime", [x for x in sys.path if Path(x) != Path(hook)])
    return list(spec.submodule_search_locations or ()) if spec else []


@functools.cache
def _extension() -> ModuleType | None:
    spec = PathFinder.find_spec(EXTENSION, sys.modules["onnxruntime.capi"].__path__)
    if spec is None or spec.loader is None:
        return None
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    extension = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(extension)
    return extension


def tool(name: str) -> Any:
    """A quantiser of weights, or a table of schemas."""
    tables = ("get_all_operator_schema", "get_all_opkernel_def", "get_shape_inference_function")
    if (name.startswith("quantize_") or name in tables) and (extension := _extension()):
        return getattr(extension, name)
    raise AttributeError(f"Tenon has no {name!r} in the place of ONNX Runtime's")


def save_optimized(source: str | bytes, options: SessionOptions, disabled: Iterable[str]) -> bool:
    """Has its optimiser write `optimized_model_filepath`. False if it is not installed."""
    if (extension := _extension()) is None:
        return False
    theirs = extension.SessionOptions()
    # Above this level, the file would hold operators that only ONNX Runtime has.
    level = min(options.graph_optimization_level, GraphOptimizationLevel.ORT_ENABLE_EXTENDED)
    theirs.graph_optimization_level = extension.GraphOptimizationLevel(int(level))
    theirs.optimized_model_filepath = os.fspath(options.optimized_model_filepath)
    theirs.intra_op_num_threads = 1
    for key, value in options._entries.items():
        theirs.add_session_config_entry(key, value)
    for name, size in options._dims.items():
        theirs.add_free_dimension_override_by_name(name, size)
    session = extension.InferenceSession(theirs, source, isinstance(source, str), False)
    session.initialize_session(["CPUExecutionProvider"], [{}], set(disabled))
    return True
