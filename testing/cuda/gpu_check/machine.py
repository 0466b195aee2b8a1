"""The GPU under test, or the emulator that stands in for it in a rehearsal."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

import tenon
from testing.cuda.gpu_check.parts import Findings, Row

Work = Callable[[], object]

# PyTorch is the oracle, and the peer at the same precision.
torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False


@dataclass(frozen=True)
class Machine:
    bundle: Path
    # The `tenon` command of a rehearsal.
    emulator: Path | None

    @property
    def rehearses(self) -> bool:
        return self.emulator is not None

    @property
    def torch_device(self) -> str:
        return "cpu" if self.rehearses else "cuda"

    @property
    def command(self) -> list[str]:
        return [str(self.emulator)] if self.emulator else [sys.executable, "-m", "tenon"]

    def describe(self) -> Findings:
        place = "the emulator, not a GPU" if self.rehearses else torch.cuda.get_device_name()
        peer = f"PyTorch {torch.__version__} and cuDNN {torch.backends.cudnn.version()}"
        yield Row("machine", f"{place}, with {peer}", True)

    def profile(self, model: bytes, feeds: Mapping[str, NDArray[Any]]) -> list[Any]:
        """The nodes of `tenon profile`."""
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "model.onnx").write_bytes(model)
            command = [*self.command, "profile", f"{scratch}/model.onnx"]
            for name, array in feeds.items():
                np.save(f"{scratch}/{name}.npy", array)
                command.append(f"--input={name}={scratch}/{name}.npy")
            command += ["--device=cuda", "--runs=2", "--json"]
            return list(json.loads(subprocess.check_output(command))["nodes"])

    def wall_ms(self, *works: Work) -> list[float]:
        """The median time of each until the GPU has done it. They take turns."""
        times: list[list[float]] = [[] for _ in works]
        for _ in range(1 if self.rehearses else 5):
            for work, own in zip(works, times, strict=True):
                for _ in range(1 if self.rehearses else 10):
                    start = time.perf_counter()
                    work()
                    if not self.rehearses:
                        torch.cuda.synchronize()
                    own.append(time.perf_counter() - start)
        return [statistics.median(each) * 1000 for each in times]

    def device_ms(self, title: str, work: Work, without: str = "\0") -> float:
        """The sum of its kernels' times, but for those named `without`. The log lists them."""
        if self.rehearses:
            return self.wall_ms(work)[0]
        runs = 5
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            for _ in range(runs):
                work()
            torch.cuda.synchronize()
        kernels = [
            (each.device_time_total / runs, each.count / runs, each.key)
            for each in profile.key_averages()
            if each.device_time_total > 0 and without not in each.key
        ]
        print(f"\n{title}: microseconds, calls, kernel")
        for microseconds, calls, name in sorted(kernels, reverse=True):
            print(f"{microseconds:9.1f} {calls:5g}  {name[:150]}", flush=True)
        return float(sum(each[0] for each in kernels)) / 1000

    def captured(self, work: Work) -> Work:
        """PyTorch's `work` as a CUDA graph."""
        work()
        if self.rehearses:
            return work
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            work()
        return lambda: graph.replay()

    def speed(self, check: str, result: str, is_met: bool) -> Row:
        if self.rehearses:
            return Row(check, "ran; a rehearsal gives no figure", True)
        return Row(check, result, is_met)


def load(model: bytes, tf32: bool = False) -> tenon.InferenceSession:
    provider = ("CUDAExecutionProvider", {"use_tf32": int(tf32)})
    return tenon.InferenceSession(model, providers=[provider])


def on_gpu(array: NDArray[Any]) -> tenon.OrtValue:
    return tenon.OrtValue.ortvalue_from_numpy(array, "cuda")


def bound_run(session: tenon.InferenceSession, x: NDArray[Any]) -> Work:
    """Runs from "x" on the GPU to "y" there."""
    binding = session.io_binding()
    binding.bind_ortvalue_input("x", on_gpu(x))
    binding.bind_output("y", "cuda")
    return lambda: session.run_with_iobinding(binding)


def agreement(check: str, own: Any, expected: Any, tolerance: float) -> Row:
    """`tolerance` is a share of the largest expected value."""
    own, expected = np.asarray(own, np.float64), np.asarray(expected, np.float64)
    if own.shape != expected.shape:
        return Row(check, f"the shape is {own.shape}, not {expected.shape}", False)
    error = float(np.abs(own - expected).max() / np.abs(expected).max())
    return Row(check, f"error {error:.1e} (at most {tolerance:.0e})", error <= tolerance)
