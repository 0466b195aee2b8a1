"""The modules that stand in for ONNX Runtime's."""

import importlib.metadata
import importlib.util
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

import tenon
from tenon import _capture, _core, _real_package

_NAME = "onnxruntime"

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


class InferenceSession(tenon.InferenceSession):
    # The child of a fork captures its own inputs.
    _captured_by: int | None = None

    def _save_optimized(self, source: str | bytes, disabled: Iterable[str]) -> None:
        # The quantiser and the transformer optimiser build on what is folded here.
        if not _real_package.save_optimized(source, self._sess_options, disabled):
            super()._save_optimized(source, disabled)

    def _run(self, feeds: dict[str, _core.Value], *others: Any, **keywords: Any) -> list[Any]:
        if self._captured_by != os.getpid():
            self._captured_by = os.getpid()
            if folder := os.environ.get(_capture.VARIABLE):
                _capture.save(feeds, self._model_path, Path(folder))
        return super()._run(feeds, *others, **keywords)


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
    folders = _real_package.folders(hook)

    (distribution,) = importlib.metadata.distributions(name=_NAME, path=[hook])
    version = distribution.version
    names = {name: getattr(tenon, name) for name in tenon.__all__} | {
        "InferenceSession": InferenceSession,
        "get_build_info": lambda: f"Tenon {tenon.__version__}",
        "get_version_string": lambda: version,
        "preload_dlls": lambda *arguments, **keywords: None,
    }
    errors = _ERRORS | {name: type(name, (tenon.Error,), {}) for name in _NEVER_RAISED}
    native = names | errors | {"__getattr__": _real_package.tool}

    # The real package's Python tools, such as `quantization`, are found in its folder.
    _add(_NAME, names | {"__version__": version}, folders)
    _add(f"{_NAME}.capi", {}, [str(Path(each, "capi")) for each in folders])
    _add(f"{_NAME}.capi._pybind_state", native)
    _add(f"{_NAME}.capi.{_real_package.EXTENSION}", native)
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
