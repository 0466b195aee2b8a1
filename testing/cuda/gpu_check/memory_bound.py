"""Kernels that memory or latency bounds, at the sizes that models have, against PyTorch."""

import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, agreement, bound_run, load
from testing.cuda.gpu_check.parts import Findings, Wait


class _Kernel(NamedTuple):
    op: str
    shape: tuple[int, ...]
    peer: Callable[..., Any]
    constants: tuple[Any, ...] = ()
    attributes: tuple[tuple[str, Any], ...] = ()


def _layer_norm(x: Any, scale: Any) -> Any:
    return functional.layer_norm(x, scale.shape, scale)


def _skip_norm(x: Any, skip: Any, scale: Any) -> Any:
    return functional.rms_norm(x + skip, scale.shape, scale, 1e-12)


def _kernels(many: int, images: int, normal: Callable[..., Any]) -> Iterator[_Kernel]:
    # Many rows take other teams than few do, which the small cases cannot reach on a GPU.
    for shape in ((1, 576), (1, 4096), (8 * many, 128), (8 * many, 197), (many, 768)):
        yield _Kernel("Softmax", shape, lambda x: x.softmax(1))
        yield _Kernel("CumSum", shape, lambda x, _: x.cumsum(1), (np.array(1),))
        yield _Kernel("LayerNormalization", shape, _layer_norm, (normal(shape[1]),))
        constants = normal(*shape), normal(shape[1])
        yield _Kernel(
            "com.microsoft.SkipSimplifiedLayerNormalization", shape, _skip_norm, constants
        )
    yield _Kernel("Softmax", (1, 6 * many), lambda x: x.softmax(1))
    yield _Kernel(
        "tenon.ChannelLastMaxPool",
        (images, 112, 112, 64),
        lambda x: functional.max_pool2d(x.movedim(3, 1), 3, 2, 1).movedim(1, 3),
        attributes=(("kernel_shape", [3, 3]), ("strides", [2, 2]), ("pads", [1] * 4)),
    )
    axes = (np.array([1, 2]),)
    yield _Kernel("ReduceMean", (images, 7, 7, 2048), lambda x, _: x.mean((1, 2), True), axes)
    yield _Kernel(
        "Transpose",
        (images, 3, 224, 224),
        lambda x: x.movedim(1, 3).contiguous(),
        attributes=(("perm", [0, 2, 3, 1]),),
    )


def memory_bound(machine: Machine) -> Findings:
    numbers = np.random.default_rng(0).standard_normal(100_003).astype(np.float16)

    def normal(*shape: int) -> Any:
        return np.resize(numbers, shape)

    timed = []
    sizes = (8, 1) if machine.rehearses else (8192, 64)
    for kernel in _kernels(*sizes, normal):
        title = f"{kernel.op.rpartition('.')[2]} on float16{list(kernel.shape)}"
        graph, x = Graph(), normal(*kernel.shape)
        graph.model.opset_import.add(domain="tenon", version=1)
        inputs = graph.input("x", x.dtype, x.shape), *map(graph.constant, kernel.constants)
        session = load(graph.finish(graph.node(kernel.op, *inputs, **dict(kernel.attributes))))
        tensors = [
            torch.from_numpy(each).to(machine.torch_device) for each in (x, *kernel.constants)
        ]
        exact = kernel.peer(*(each.float() for each in tensors)).cpu()
        (y,) = session.run(None, {"x": x})
        step = max(len(y) // 300, 1)
        row = agreement(title, y[::-step], exact.numpy()[::-step], 2e-3)
        timed.append((row, bound_run(session, x), functools.partial(kernel.peer, *tensors)))
    yield Wait.FOR_QUIET
    for row, run, peer in timed:
        own_ms = machine.device_ms(row.check, run, without="Memcpy")
        peer_ms = machine.device_ms("PyTorch", peer)
        times = f"{own_ms * 1000:.1f} us, and PyTorch {peer_ms * 1000:.1f}"
        yield row if machine.rehearses else row._replace(result=f"{row.result}; {times}")
