"""Blocks in 8 and 16 bits, each with inputs of its own.

Their numbers are small multiples of powers of two. So floats are exact in any order of summing, and
no engine can round a result to the other side.
"""

from collections.abc import Callable
from typing import Any

import ml_dtypes
import numpy as np

from testing.differential.builder import Builder, Term


def _bytes(graph: Builder, *shape: int) -> Term:
    return graph.input(graph.random.integers(0, 256, shape, np.uint8))


def _weights(graph: Builder, *shape: int) -> Term:
    # Without VNNI, ONNX Runtime's sums of larger ones saturate.
    return graph.constant(graph.random.integers(-60, 60, shape), np.int8)


def _scale(graph: Builder, exponent: int, *shape: int) -> Term:
    return graph.constant(2.0 ** (exponent + graph.random.integers(0, 2, shape)))


def _zero(graph: Builder) -> Term:
    return graph.constant(graph.pick(0, 7, 128), np.uint8)


def _dequantized(graph: Builder, *shape: int) -> Term:
    return _bytes(graph, *shape).op("DequantizeLinear", _scale(graph, -6), _zero(graph))


def _finish(graph: Builder, y: Term, *channels: int) -> Term:
    if graph.chance(0.5):
        y = y + graph.constant(graph.random.integers(-8, 8, channels) / 4)
    if graph.chance(0.5):
        y = y.op("Relu")
    if graph.chance(0.6):
        y = y.op("QuantizeLinear", _scale(graph, -3), _zero(graph))
    return y


def _scaled_weights(graph: Builder, shape: tuple[int, ...], axis: int) -> Term:
    axis = 1 - axis if graph.spoils() else axis
    scale = _scale(graph, -7, *graph.pick((), (shape[axis],)))
    return _weights(graph, *shape).op("DequantizeLinear", scale, axis=axis)


def product(graph: Builder) -> Term:
    rows, depth, width = (graph.pick(1, 5, 16, 37) for _ in range(3))
    x = _dequantized(graph, rows, depth)
    if graph.chance(0.5):
        return _finish(graph, x @ _scaled_weights(graph, (depth, width), 1), width)
    y = x.op("Gemm", _scaled_weights(graph, (width, depth), 0), transB=1)
    return _finish(graph, y, width)


def blocked_product(graph: Builder) -> Term:
    depth, width, size = graph.pick(32, 48, 70), graph.pick(1, 6, 37), graph.pick(16, 32)
    dtype, least = graph.pick((ml_dtypes.int4, -8), (ml_dtypes.uint4, 0), (np.int8, -9))
    is_turned = graph.chance(0.5)
    shape = [width, depth] if is_turned else [depth, width]
    codes = graph.constant(least + graph.random.integers(0, 16, shape), dtype)
    axis = int(is_turned != graph.spoils())
    shape[axis] = -(-shape[axis] // size)
    zeros = graph.constant(least + graph.random.integers(0, 16, shape), dtype)
    parameters = _scale(graph, -4, *shape), graph.pick(zeros, None)
    w = codes.op("DequantizeLinear", *parameters, axis=axis, block_size=size)
    x = graph.input(graph.random.integers(-4, 5, (2, 3, depth)).astype(np.float32))
    return _finish(graph, x @ (w.transpose(1, 0) if is_turned else w), width)


def activation_order(graph: Builder) -> Term:
    blocks, width = graph.pick(1, 3), graph.pick(1, 6, 37)
    g_idx = graph.random.permutation(blocks * 16) // 16
    if graph.spoils():
        g_idx[0] = g_idx[1]
    codes = graph.constant(graph.random.integers(0, 256, (width, blocks, 8)), np.uint8)
    operands = codes, _scale(graph, -4, width, blocks), None, graph.constant(g_idx, np.int32)
    x = graph.input(graph.random.integers(-4, 5, (2, 3, blocks * 16)).astype(np.float32))
    sizes = {"K": blocks * 16, "N": width, "block_size": 16}
    (y,) = graph.op_with_outputs("MatMulNBits", 1, x, *operands, domain="com.microsoft", **sizes)
    return _finish(graph, graph.declared(y, np.float32).op("Identity"), width)


def tied_table(graph: Builder) -> Term:
    """Just large enough to be tied, and to be stored in 16 bits."""
    words, depth = graph.pick((1030, 32), (470, 70))
    table = graph.random.integers(-4, 5, (words, depth))
    head = table.T.copy()
    head[-1, -1] += graph.spoils()
    ids = graph.input(graph.random.integers(-words, words, (2, graph.pick(1, 4))))
    return _finish(graph, graph.constant(table).op("Gather", ids) @ graph.constant(head), words)


def _window(graph: Builder) -> tuple[tuple[int, ...], int, dict[str, Any]]:
    """The shape of some filters, the channels that they read, and their attributes."""
    channels, size = graph.pick(3, 8, 18), graph.pick(1, 3)
    groups = graph.pick(1, 1, channels)
    filters = channels if groups > 1 else graph.pick(4, 17)
    attributes = {"pads": [size // 2] * 4, "strides": [graph.pick(1, 2)] * 2, "group": groups}
    return (filters, channels // groups, size, size), channels, attributes


def convolution(graph: Builder) -> Term:
    shape, channels, attributes = _window(graph)
    x = _dequantized(graph, graph.pick(1, 2), channels, 5, 7)
    y = x.op("Conv", _scaled_weights(graph, shape, 0), **attributes)
    return _finish(graph, y, shape[0], 1, 1)


def integer_sums(graph: Builder) -> Term:
    """As a dynamic quantiser writes them."""
    scale = graph.input(np.array([2.0**-12], np.float32)).reshape()
    if graph.chance(0.5):
        if graph.chance(0.5):
            scale *= graph.constant(2.0 ** graph.random.integers(-1, 2, 9), np.float32)
        sums = _bytes(graph, 2, 3, 20).op("MatMulInteger", _weights(graph, 20, 9), _zero(graph))
        return _finish(graph, sums.cast(np.float32) * scale, 9)
    shape, channels, attributes = _window(graph)
    weights = graph.constant(graph.random.integers(0, 120, shape), np.uint8)
    x = _bytes(graph, 1, channels, 4, 6)
    sums = x.op("ConvInteger", weights, _zero(graph), graph.constant(60, np.uint8), **attributes)
    return _finish(graph, sums.cast(np.float32) * scale, shape[0], 1, 1)


def between_layers(graph: Builder) -> Term:
    scale, zero = _scale(graph, -5), _zero(graph)
    x = _bytes(graph, 2, 6, 5, 5).op("DequantizeLinear", scale, zero)
    if graph.chance(0.5):
        y = x.op("MaxPool", kernel_shape=[2, 2]) if graph.chance(0.5) else x
        return y.op("QuantizeLinear", scale, _zero(graph) if graph.spoils() else zero)
    y = x + _dequantized(graph, 2, 6, *((1, 5) if graph.spoils() else (5, 5)))
    return (y.op("Relu") if graph.chance(0.5) else y).op("QuantizeLinear", _scale(graph, -4), zero)


def _through_bytes(x: Term, scale: Term, zero: Term) -> Term:
    return x.op("QuantizeLinear", scale, zero).op("DequantizeLinear", scale, zero)


def _rounded(graph: Builder, x: Term, exponent: int) -> Term:
    """Through signed or unsigned bytes, as a quantiser leaves each result."""
    zero = graph.constant(graph.pick(-128, 0, 8), np.int8) if graph.spoils() else _zero(graph)
    return _through_bytes(x, graph.constant(2.0**exponent), zero)


def mobile_block(graph: Builder) -> Term:
    """An RGB image, a convolution, a pool, an activation, squeeze and excite, and a sum."""
    image = graph.input(graph.random.integers(-99, 99, (2, 3, 4, 8)).astype(np.float32) / 32)
    parameters = _scale(graph, -5), graph.constant(graph.pick(-9, 0), np.int8)
    x = _through_bytes(image, *parameters)
    x = _through_bytes(x.op("Conv", _scaled_weights(graph, (5, 3, 1, 1), 0)), *parameters)
    x = _through_bytes(x.op("MaxPool", kernel_shape=[1, 2], strides=[1, 2]), *parameters)
    x = _rounded(graph, x.op(graph.pick("Abs", "Neg", "Relu")), -4)
    gate = _rounded(graph, x.op("GlobalAveragePool"), -4)
    y = _rounded(graph, x + _rounded(graph, x * gate, -3), -3)
    return y.op("MaxPool", kernel_shape=[2, 2])


def moved_bytes(graph: Builder) -> Term:
    parameters = _scale(graph, -5), _zero(graph)
    x = _bytes(graph, 2, 6, 4).op("DequantizeLinear", *parameters)
    first, second = graph.op_with_outputs("Split", 2, x, axis=1, num_outputs=2)
    y = graph.op("Concat", second, _rounded(graph, first, -4), axis=2)
    y = _through_bytes(y, *parameters)
    y = y.reshape(0, 8, 3)
    return y.transpose(0, 2, 1).op("QuantizeLinear", *parameters)


def halves(graph: Builder) -> Term:
    depth, width = graph.pick(3, 16, 30), graph.pick(5, 40)
    x = graph.input(graph.random.integers(-4, 5, (2, 3, depth)).astype(np.float16))
    y = x @ graph.constant(graph.random.integers(-4, 5, (depth, width)), np.float16)
    return y + graph.constant(graph.random.integers(-9, 9, width), np.float16)


BLOCKS: tuple[Callable[[Builder], Term], ...] = (
    product,
    blocked_product,
    activation_order,
    tied_table,
    convolution,
    integer_sums,
    between_layers,
    mobile_block,
    moved_bytes,
    halves,
)
