"""What programs do with a session on the GPU."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import ml_dtypes
import numpy as np
import torch

import tenon
from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, agreement, load
from testing.cuda.gpu_check.parts import Findings, Row

_WIDTH = 256
_WEIGHTS = np.random.default_rng(0).standard_normal((_WIDTH, _WIDTH)) / _WIDTH**0.5
# The GPU spins for about a tenth of a second.
_DELAY_CYCLES = 200_000_000


def _model(dtype: Any = np.float32) -> bytes:
    graph = Graph()
    x = graph.node("Neg", graph.input("x", dtype, ["rows", _WIDTH]))
    x = graph.node("MatMul", x, graph.constant(_WEIGHTS.astype(dtype)))
    return graph.finish(graph.node("Abs", graph.node("Tanh", x)))


def _expected(x: Any) -> Any:
    return np.abs(np.tanh(-x.astype(np.float64) @ _WEIGHTS.astype(x.dtype).astype(np.float64)))


def _rows(count: int, seed: int = 0, dtype: Any = np.float32) -> Any:
    return np.random.default_rng(seed).standard_normal((count, _WIDTH)).astype(dtype)


def precisions(machine: Machine) -> Findings:
    x = _rows(512)
    (exact,), (rounded,) = (load(_model(), tf32).run(None, {"x": x}) for tf32 in (False, True))
    yield agreement("float32, without TF32 by default", exact, _expected(x), 1e-5)
    yield agreement("TF32", rounded, _expected(x), 5e-3)
    if not machine.rehearses:
        differs = float(np.abs(exact - rounded).max())
        yield Row("TF32 takes effect", f"results differ by {differs:.1e}", differs > 1e-5)
    x = _rows(512, dtype=ml_dtypes.bfloat16)
    yield agreement("bfloat16", load(_model(x.dtype)).run(None, {"x": x})[0], _expected(x), 2e-2)


def threads(machine: Machine) -> Findings:
    shared = load(_model())

    def work(seed: int) -> float:
        session, error = shared if seed % 2 else load(_model()), 0.0
        for turn, count in enumerate([40, 40, 40, 1, 1, 1, 40, 0, 90, 40, 1] * 3):
            x = _rows(count, 100 * seed + turn)
            (y,) = session.run(None, {"x": x})
            error = np.max(np.abs(y - _expected(x)), initial=error)
        return error

    with ThreadPoolExecutor(8) as pool:
        error = np.max(list(pool.map(work, range(8))))
    yield Row("8 threads on 5 sessions, with changing shapes", f"error {error:.1e}", error < 1e-5)


def dlpack(machine: Machine) -> Findings:
    session, side = load(_model()), torch.cuda.Stream()
    arrays = [_rows(4096, seed) for seed in range(3)]
    sources = [torch.from_numpy(each).cuda() for each in arrays]
    x, y = torch.zeros_like(sources[0]), torch.zeros_like(sources[0])
    torch.cuda.synchronize()
    with torch.cuda.stream(side):
        torch.cuda._sleep(_DELAY_CYCLES)
        (late,) = session.run(None, {"x": x.copy_(sources[0])})
    yield agreement("DLPack input from a busy stream", late, _expected(arrays[0]), 1e-5)

    binding = session.io_binding()
    binding.bind_input("x", "cuda", 0, np.float32, x.shape, x.data_ptr())
    binding.bind_output("y", "cuda", 0, np.float32, y.shape, y.data_ptr())
    with torch.cuda.stream(side):
        torch.cuda._sleep(_DELAY_CYCLES)
        x.copy_(sources[1])
    binding.synchronize_inputs()
    session.run_with_iobinding(binding)
    yield agreement("IOBinding on PyTorch's memory", y.cpu(), _expected(arrays[1]), 1e-5)

    # The output is dropped while a stream has yet to read it, and later runs want memory.
    binding.bind_output("y", "cuda")
    session.run_with_iobinding(binding)
    binding.bind_ortvalue_input("x", tenon.OrtValue.from_dlpack(sources[2]))
    with torch.cuda.stream(side):
        torch.cuda._sleep(_DELAY_CYCLES)
        y.copy_(torch.from_dlpack(binding.get_outputs()[0]))
    for _ in range(4):
        session.run_with_iobinding(binding)
    torch.cuda.synchronize()
    yield agreement("DLPack output read by a busy stream", y.cpu(), _expected(arrays[1]), 1e-5)


def compiled_model(machine: Machine) -> Findings:
    folder = machine.bundle / "digits"
    image = np.load(folder / "seven.npy")
    session = tenon.InferenceSession(folder / "digits.onnx")
    (name,), (output,) = session.get_inputs(), session.get_outputs()
    arguments = [f"--input={name.name}={folder}/seven.npy", f"--output-dir={folder}/out"]
    subprocess.run([str(folder / "digits_on_gpu_run"), *arguments], check=True)
    (expected,) = session.run(None, {name.name: image})
    yield agreement("a compiled model", np.load(folder / f"out/{output.name}.npy"), expected, 1e-5)
