"""Products of quantised matrices at the sizes of real layers, which fill a GPU."""

import functools
from typing import Any

import numpy as np
import torch

from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, agreement, bound_run, load
from testing.cuda.gpu_check.parts import Findings, Wait

_BLOCK = 32


def _four_bit_layer(machine: Machine, depth: int, columns: int) -> tuple[bytes, Any]:
    """A model, and its weights."""
    random = np.random.default_rng(0)
    packed = random.integers(0, 256, (columns, depth // _BLOCK, _BLOCK // 2), np.uint8)
    scales = (random.standard_normal(packed.shape[:2]) / 200).astype(np.float16)
    graph = Graph()
    inputs = graph.input("x", np.float16, ["rows", depth]), *map(graph.constant, (packed, scales))
    y = graph.node("com.microsoft.MatMulNBits", *inputs, K=depth, N=columns, block_size=_BLOCK)
    pairs, factors = (torch.from_numpy(each).to(machine.torch_device) for each in (packed, scales))
    codes = torch.stack((pairs & 15, pairs >> 4), -1).flatten(2)
    return graph.finish(y), ((codes.float() - 8) * factors[..., None]).flatten(1).T


def four_bits(machine: Machine) -> Findings:
    depth, columns = (64, 160) if machine.rehearses else (4096, 14336)
    model, weights = _four_bit_layer(machine, depth, columns)
    session, runs = load(model), {}
    for rows in (1, 8, 32, 512):
        title = f"int4 weights, {rows} x {depth} x {columns}"
        x = np.random.default_rng(rows).standard_normal((rows, depth)).astype(np.float16)
        tensor = torch.from_numpy(x).to(machine.torch_device)
        (y,) = session.run(None, {"x": x})
        yield agreement(title, y, (tensor.float() @ weights).cpu(), 2e-3)
        runs[title] = bound_run(session, x), tensor
    halves = weights.half()
    yield Wait.FOR_QUIET
    for title, (run, tensor) in runs.items():
        own_ms = machine.device_ms(title, run, without="Memcpy")
        peer_ms = machine.device_ms("float16", functools.partial(torch.mm, tensor, halves))
        result = f"{own_ms * 1000:.0f} us; {own_ms / peer_ms:.2f} of PyTorch in float16"
        yield machine.speed(title, result, True)


def eight_bits(machine: Machine) -> Findings:
    random, runs = np.random.default_rng(0), {}
    one, middle = np.array(1, np.float32), np.array(128, np.uint8)
    # Of ResNet-50: the images, their side and channels, the filters, and their side.
    layers = [(1, 7, 512, 512, 3), (32, 56, 64, 256, 1), (32, 14, 256, 256, 3), (8, 112, 3, 64, 7)]
    for images, side, channels, filters, taps in (
        [(1, 5, 16, 8, 3)] if machine.rehearses else layers
    ):
        x = random.integers(0, 256, (images, channels, side, side), np.uint8)
        w = random.integers(-128, 128, (filters, channels, taps, taps), np.int8)
        graph, step = Graph(), np.array(2**12, np.float32)
        constants: list[Any] = [one, middle, w, one, np.array(0, np.int8), step, middle]
        operands = map(graph.constant, constants)
        y = graph.node("QLinearConv", graph.input("x", x.dtype, x.shape), *operands)
        session, title = load(graph.finish(y)), f"QLinearConv of {x.shape} with {w.shape}"
        left, right = (torch.from_numpy(each).to(machine.torch_device).double() for each in (x, w))
        sums = torch.nn.functional.conv2d(left - 128, right).round().float()
        expected = ((sums / 2**12).round() + 128).clip(0, 255).cpu()
        yield agreement(title, session.run(None, {"x": x})[0], expected, 0)
        runs[title] = bound_run(session, x)
    yield Wait.FOR_QUIET
    for title, run in runs.items():
        own_ms = machine.device_ms(title, run, without="Memcpy")
        yield machine.speed(title, f"{own_ms * 1000:.0f} us, with its two transposes", True)
