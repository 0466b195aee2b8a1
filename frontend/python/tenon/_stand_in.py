"""The modules that stand in for ONNX Runtime's."""

import functools
import importlib.metadata
import importlib.util
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import tenon
from tenon import _capture

_NAME = "onnxruntime"
_EXTENSION = "onnxruntime_pybind11_state"

# ONNX Runtime sorts its errors otherwise, so each class catches all that it might have been.
_ERRORS = {
    "Fail": tenon.Error,
    "RuntimeException": tenon.Error,
    "InvalidArgument": tenon.InvalidError,
    "InvalidGraph": tenon.InvalidError,
    "InvalidProtobuf": tenon.InvalidError,
    "NoSuchFile": tenon.FileError,
    "NotImplemented": tenon.UnsupportedError,
}
_NEVER_RAISED = (
    "DeviceReset",
    "EPFail",
    "EngineError",
    "ModelLoadCanceled",
    "ModelLoaded",
    "ModelRequiresCompilation",
    "NoModel",
    "NotFound",
)


def register(hook: str) -> None:
    """Puts the modules into `sys.modules`. The folder `hook` states their version."""
    present = sys.modules.get(_NAME, tenon)
    if present is not tenon:
        if getattr(present, "Error", None) is tenon.Error:
            return
        raise tenon.InvalidError(
            "onnxruntime is already imported, and packages may hold on to it;"
            " call tenon.drop_in.install() before their first import"
        )
    real = PathFinder.find_spec(_NAME, [each for each in sys.path if Path(each) != Path(hook)])
    folders = list(real.submodule_search_locations or ()) if real else []
    native_folders = tuple(str(Path(each, "capi")) for each in folders)

    (distribution,) = importlib.metadata.distributions(name=_NAME, path=[hook])
    version = distribution.version
    names = {name: getattr(tenon, name) for name in tenon.__all__} | {
        "get_build_info": lambda: f"Tenon {tenon.__version__}",
        "get_version_string": lambda: version,
        "preload_dlls": lambda *arguments, **keywords: None,
    }
    if os.environ.get(_capture.VARIABLE):
        names["InferenceSession"] = _capture.CapturingSession
    errors = _ERRORS | {name: type(name, (tenon.Error,), {}) for name in _NEVER_RAISED}
    native = names | errors | {"__getattr__": functools.partial(_tool, native_folders)}

    # The real package's Python tools, such as `quantization`, are found in its folder.
    _add(_NAME, names | {"__version__": version}, folders)
    _add(f"{_NAME}.capi", {}, native_folders)
    _add(f"{_NAME}.capi._pybind_state", native)
    _add(f"{_NAME}.capi.{_EXTENSION}", native)
    _add(f"{_NAME}.capi.onnxruntime_inference_collection", names)
    _add(f"{_NAME}.backend", {"__getattr__": _backend})


def _add(name: str, contents: Mapping[str, Any], folders: Sequence[str] | None = None) -> None:
    spec = ModuleSpec(name, None, origin=__file__)
    if folders is not None:
        spec.submodule_search_locations = list(folders)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    vars(module).update(contents, __file__=__file__)
    parent, _, last = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], last, module)


def _backend(name: str) -> Any:
    if name not in ("prepare", "run", "supports_device"):
        raise AttributeError(name)
    from tenon import backend

    return backend.run_model if name == "run" else getattr(backend, name)


def _tool(folders: tuple[str, ...], name: str) -> Any:
    """The real package's native helpers, such as its quantisers. None of them runs a model."""
    is_tool = name.startswith("quantize_") or name in (
        "get_all_operator_schema",
        "get_all_opkernel_def",
        "get_shape_inference_function",
    )
    if not is_tool or (extension := _real_extension(folders)) is None:
        raise AttributeError(f"Tenon has no {name!r} in the place of ONNX Runtime's")
    return getattr(extension, name)


@functools.cache
def _real_extension(folders: tuple[str, ...]) -> ModuleType | None:
    spec = PathFinder.find_spec(_EXTENSION, list(folders))
    if spec is None or spec.loader is None:
        return None
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    extension = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(extension)
    return extension
