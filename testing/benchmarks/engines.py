"""Loads a model on one of the engines that are compared, at its best settings for latency."""

import importlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from testing.zoo.models import Feeds

TENON, ONNX_RUNTIME, OPENVINO = "tenon", "onnxruntime", "openvino"
# These only generate text.
GENAI, LLAMA_CPP = "onnxruntime_genai", "llama_cpp"
TITLES = {
    TENON: "Tenon",
    ONNX_RUNTIME: "ONNX Runtime",
    OPENVINO: "OpenVINO",
    GENAI: "onnxruntime-genai",
    LLAMA_CPP: "llama.cpp",
}


def _has_vnni() -> bool:
    is_hidden = "avx2_only" in os.environ.get("LD_PRELOAD", "")
    return "vnni" in Path("/proc/cpuinfo").read_text() and not is_hidden


class _OpenVinoSession:
    """Gives a compiled model the `run` of ONNX Runtime."""

    def __init__(self, openvino: ModuleType, path: Path, threads: int, fixed: Feeds | None) -> None:
        core = openvino.Core()
        model = core.read_model(path)
        if fixed:
            model.reshape({name: list(array.shape) for name, array in fixed.items()})
        settings = {
            "PERFORMANCE_HINT": "LATENCY",
            "INFERENCE_NUM_THREADS": threads,
            # It would otherwise drop to bfloat16 where the CPU has that.
            "INFERENCE_PRECISION_HINT": "f32",
        }
        self._request = core.compile_model(model, "CPU", settings).create_infer_request()

    def run(self, _names: None, feeds: Feeds) -> list[Any]:
        return list(self._request.infer(feeds, share_inputs=True, share_outputs=True).values())


class Engine:
    def __init__(self, name: str) -> None:
        self.name = name
        self.module = importlib.import_module(name)
        self.version: str = self.module.__version__.partition("-")[0]

    def load(self, path: Path, threads: int, fixed: Feeds | None) -> Any:
        """`fixed` has the shapes of every run, if they never change. OpenVINO gains from them."""
        if self.name == OPENVINO:
            return _OpenVinoSession(self.module, path, threads, fixed)
        # The other defaults are the fastest: every graph optimisation, one operator at a time.
        options = self.module.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        if self.name == TENON:
            return self.module.InferenceSession(path, options)
        # Without VNNI its 8-bit products would otherwise saturate. With VNNI this only slows them.
        if not _has_vnni():
            options.add_session_config_entry("session.x64quantprecision", "1")
        try:
            return self.module.InferenceSession(path, options)
        except self.module.capi.onnxruntime_pybind11_state.Fail:
            # With this fusion it cannot load a float16 BERT.
            return self.module.InferenceSession(
                path, options, disabled_optimizers=["SimplifiedLayerNormFusion"]
            )
