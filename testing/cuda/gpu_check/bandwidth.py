"""Kernels that only read and write a large tensor, against a copy of it."""

import numpy as np
import torch

from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, bound_run, load
from testing.cuda.gpu_check.parts import Findings, Wait

_TARGET = 0.8


def bandwidth(machine: Machine, dtype: str) -> Findings:
    # Several times the size of an H100's cache.
    count = 1 << (14 if machine.rehearses else 27)
    numbers = np.resize(np.random.default_rng(0).standard_normal(100_003).astype(dtype), count)
    runs = {}
    for columns in (128, 768, 2048, 8192):
        x, row = numbers[: count // columns * columns].reshape(-1, columns), numbers[:columns]
        for op, constants in {
            "Add": [row],
            "Gelu": [],
            "Softmax": [],
            "LayerNormalization": [row, row],
            "CumSum": [np.array(1)],
        }.items():
            if op in ("Add", "Gelu") and columns != 2048:
                continue
            graph = Graph()
            y = graph.node(op, graph.input("x", dtype, x.shape), *map(graph.constant, constants))
            runs[f"{op} on {dtype}{list(x.shape)}"] = bound_run(load(graph.finish(y)), x)
    source = torch.from_numpy(numbers).to(machine.torch_device)
    target = torch.empty_like(source)
    yield Wait.FOR_QUIET
    copy_ms = machine.device_ms("copy", lambda: target.copy_(source))
    for title, run in runs.items():
        run()
        share = copy_ms / machine.device_ms(title, run, without="Memcpy")
        result = f"{share:.0%} of {2e-9 * numbers.nbytes / copy_ms:.2f} TB/s (target {_TARGET:.0%})"
        yield machine.speed(title, result, share >= _TARGET)
