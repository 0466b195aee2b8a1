"""Runs ONNX models, with the interface of ONNX Runtime.

>>> session = tenon.InferenceSession("model.onnx")
>>> (logits,) = session.run(None, {"image": array})
"""

from tenon._errors import Error, FileError, InvalidError, UnsupportedError
from tenon._options import GraphOptimizationLevel, SessionOptions
from tenon._providers import get_available_providers
from tenon._session import InferenceSession, ModelMetadata, NodeArg

__version__ = "0.1.0"

__all__ = [
    "Error",
    "FileError",
    "GraphOptimizationLevel",
    "InferenceSession",
    "InvalidError",
    "ModelMetadata",
    "NodeArg",
    "SessionOptions",
    "UnsupportedError",
    "get_available_providers",
]

# Tracebacks and pickles use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
