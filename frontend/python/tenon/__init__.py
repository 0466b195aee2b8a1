"""Runs ONNX models, with the interface of ONNX Runtime.

>>> session = tenon.InferenceSession("model.onnx")
>>> (logits,) = session.run(None, {"image": array})
"""

from tenon._decoder import Decoder
from tenon._errors import Error, FileError, InvalidError, UnsupportedError
from tenon._io_binding import IOBinding
from tenon._options import (
    ExecutionMode,
    ExecutionOrder,
    GraphOptimizationLevel,
    RunOptions,
    SessionOptions,
    disable_telemetry_events,
    set_default_logger_severity,
    set_default_logger_verbosity,
    set_seed,
)
from tenon._ort_value import OrtValue
from tenon._providers import get_all_providers, get_available_providers, get_device
from tenon._session import InferenceSession, ModelMetadata, NodeArg

__version__ = "0.1.0"

__all__ = [
    "Decoder",
    "Error",
    "ExecutionMode",
    "ExecutionOrder",
    "FileError",
    "GraphOptimizationLevel",
    "IOBinding",
    "InferenceSession",
    "InvalidError",
    "ModelMetadata",
    "NodeArg",
    "OrtValue",
    "RunOptions",
    "SessionOptions",
    "UnsupportedError",
    "disable_telemetry_events",
    "get_all_providers",
    "get_available_providers",
    "get_device",
    "set_default_logger_severity",
    "set_default_logger_verbosity",
    "set_seed",
]

# Tracebacks and pickles use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
