"""Convolutions and GEMMs that vary one thing at a time, each as a model of its own."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper


@dataclass(frozen=True)
class Layer:
    name: str
    nodes: list[NodeProto]
    input_shape: tuple[int, ...]
    weight_shape: tuple[int, ...]
    # As written, so with the taps that fall in the padding.
    operations: int

    def model(self) -> ModelProto:
        weights = np.random.default_rng(0).standard_normal(self.weight_shape, np.float32)
        graph = helper.make_graph(
            self.nodes,
            "layer",
            [helper.make_tensor_value_info("x", TensorProto.FLOAT, self.input_shape)],
            [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
            [numpy_helper.from_array(weights, "w")],
        )
        return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])


def _conv(
    size: tuple[int, ...],
    channels: int,
    filters: int,
    window: int | tuple[int, ...] = 3,
    *,
    groups: int = 1,
    stride: int = 1,
    dilation: int = 1,
    transposed: bool = False,
) -> Layer:
    """Its images are channel-last, as they are between the layers of a network."""
    rank = len(size)
    kernel = (window,) * rank if isinstance(window, int) else window
    operator = "ConvTranspose" if transposed else "Conv"
    pads = [(taps - stride if transposed else dilation * (taps - 1)) // 2 for taps in kernel]
    attributes: dict[str, Any] = {
        "strides": [stride] * rank,
        "dilations": [dilation] * rank,
        "pads": pads * 2,
    }
    nodes = [
        helper.make_node("Transpose", ["x"], ["a"], perm=[0, rank + 1, *range(1, rank + 1)]),
        helper.make_node(operator, ["a", "w"], ["b"], group=groups, **attributes),
        helper.make_node("Transpose", ["b"], ["y"], perm=[0, *range(2, rank + 2), 1]),
    ]
    outer, inner = (channels, filters) if transposed else (filters, channels)
    weights = (outer, inner // groups, *kernel)
    outputs = (
        (extent + 2 * pad - dilation * (taps - 1) - 1) // stride + 1
        for extent, pad, taps in zip(size, pads, kernel, strict=True)
    )
    pixels = math.prod(size if transposed else outputs)
    options = {"groups": groups, "stride": stride, "dilation": dilation}
    name = ", ".join(
        [
            f"{operator} of {'x'.join(map(str, size))}",
            f"{channels} to {filters}",
            f"window {'x'.join(map(str, kernel))}",
            *(f"{key} {value}" for key, value in options.items() if value != 1),
        ]
    )
    return Layer(name, nodes, (1, *size, channels), weights, 2 * pixels * math.prod(weights))


def _gemm(rows: int, depth: int, columns: int) -> Layer:
    nodes = [helper.make_node("MatMul", ["x", "w"], ["y"])]
    name = f"MatMul of {rows} rows, {depth} to {columns}"
    return Layer(name, nodes, (rows, depth), (depth, columns), 2 * rows * depth * columns)


def layers() -> Iterator[Layer]:
    window: int | tuple[int, ...]
    large, medium, small = (112, 112), (56, 56), (14, 14)
    for filters in (1, 3, 8, 12, 16, 24, 40, 100):
        yield from (_conv(medium, 64, filters, window) for window in (1, 3))
    yield _conv(large, 32, 3, 9)
    for channels in (1, 3, 4, 8, 24, 180):
        yield from (_conv(medium, channels, 32, window) for window in (1, 3))
    for filters, window, stride in ((16, 3, 2), (32, 3, 2), (64, 7, 2), (96, 4, 4), (384, 16, 16)):
        yield _conv((224, 224), 3, filters, window, stride=stride)
    yield from (_conv((side, side), 512, 512) for side in (2, 4, 7, 14))
    yield from (_conv(medium, 64, 64, window) for window in (2, 3, 5, 7, (1, 7), (7, 1)))
    yield from (_conv(medium, 64, 128, window, stride=2) for window in (1, 3))
    yield from (_conv((33, 33), 256, 256, dilation=dilation) for dilation in (2, 6, 12, 36))

    yield from (_conv(medium, 96, 96, groups=groups) for groups in (2, 4, 6, 8, 12, 24, 32, 48))
    yield from (_conv(small, 256, 256, 1, groups=groups) for groups in (4, 32))
    yield from (_conv(medium, 32, filters, groups=32) for filters in (64, 128))
    yield from (_conv(medium, 128, filters, groups=filters) for filters in (8, 64))
    yield from (_conv(large, channels, channels, groups=channels) for channels in (3, 8, 24, 32))
    for size, channels in ((medium, 128), (small, 512)):
        for window in (3, 5, 7, 9, 13, (1, 11), (11, 1)):
            yield _conv(size, channels, channels, window, groups=channels)
        yield _conv(size, channels, channels, 5, groups=channels, stride=2)
        yield _conv(size, channels, channels, 5, groups=channels, dilation=3)

    yield from (_conv((4000,), 128, 128, window) for window in (3, 7, 11))
    yield from (_conv((1000,), 256, 256, window, groups=256) for window in (4, 31))
    yield _conv((16000,), 1, 512, 10, stride=5)
    yield _conv((16000,), 32, 1, 7)
    yield _conv((250,), 768, 768, 127, groups=16)
    for window in (3, (1, 3, 3), (3, 1, 1)):
        yield _conv((8, 28, 28), 64, 64, window)
        yield _conv((8, 28, 28), 64, 64, window, groups=64)
    yield _conv((8, 56, 56), 3, 64, (3, 7, 7), stride=2)

    yield from (_conv(medium, 64, 32, window, stride=2, transposed=True) for window in (2, 3, 4))
    yield _conv(medium, 64, 3, 4, stride=2, transposed=True)
    yield _conv(medium, 64, 64, 4, stride=2, groups=64, transposed=True)
    yield _conv((1000,), 256, 128, 16, stride=8, transposed=True)
    yield _conv((16000,), 64, 32, 4, stride=2, transposed=True)

    yield from (_gemm(rows, 1024, 1024) for rows in (1, 2, 4, 7, 8, 13, 32, 128))
    yield from (_gemm(4096, 256, columns) for columns in (1, 2, 4, 10, 17, 33, 65))
    yield from (_gemm(4096, depth, 256) for depth in (2, 8, 16, 32))
