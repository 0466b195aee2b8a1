"""Quantised weights and integer products."""

from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from testing.cases import constant, onnxruntime_outputs, reference_outputs
from testing.cuda.kernel_cases.make import RANDOM, Entry, fixed, normal


def _packed(codes: NDArray[Any], bits: int) -> NDArray[Any]:
    """Along the last axis, from the lowest bit up."""
    planes = np.unpackbits(codes[..., None], axis=-1, count=bits, bitorder="little")
    return np.packbits(planes.reshape(*codes.shape[:-1], -1), axis=-1, bitorder="little")


def _nbits(dtype: Any, shape: tuple[int, int, int], bits: int, block: int, zeros: str) -> Entry:
    rows, depth, columns = shape
    blocks = -(-depth // block)
    codes = RANDOM.integers(0, 1 << bits, (columns, blocks, block), np.uint8)
    scales = normal(columns, blocks, dtype=dtype, scale=2**-bits / depth**0.5)
    whole = RANDOM.integers(0, 1 << bits, scales.shape, np.uint8)
    floats = (whole + normal(*scales.shape)).astype(dtype)
    given, zero = {
        "default": (None, np.full(scales.shape, 1 << bits - 1)),
        "codes": (_packed(whole, bits), whole),
        "floats": (floats, floats),
    }[zeros]
    weights = (codes - zero[..., None].astype(float)) * scales[..., None].astype(float)
    a, bias = normal(rows, depth, dtype=dtype), normal(columns, dtype=dtype)
    if rows > 1:
        a[1, 0] = np.nan  # It must stay in its row.
    y = a.astype(float) @ weights.reshape(columns, -1)[:, :depth].T + bias.astype(float)
    inputs = a, constant(_packed(codes, bits)), constant(scales), given, None, bias
    sizes: dict[str, Any] = {"K": depth, "N": columns, "bits": bits, "block_size": block}
    return fixed("com.microsoft.MatMulNBits", *inputs, opset=1, **sizes), [y.astype(dtype)]


def _block_quantized_products() -> Iterator[Entry]:
    for dtype in (np.float16, ml_dtypes.bfloat16, np.float32):
        for shape, bits, block, zeros in [
            ((1, 2200, 19), 4, 32, "default"),
            ((3, 328, 35), 4, 128, "codes"),
            ((8, 104, 17), 4, 16, "codes"),
            ((2, 200, 17), 8, 32, "codes"),
            ((1, 200, 17), 2, 16, "codes"),
            ((2, 136, 17), 4, 32, "floats"),
            ((35, 600, 37), 4, 32, "codes"),
            ((9, 72, 33), 8, 16, "floats"),
            ((9, 72, 33), 2, 32, "default"),
            # These fill the emulator with wide tiles. gpu_check has larger ones for a GPU.
            ((65, 72, 390), 4, 64, "default"),
            ((65, 24, 390), 8, 16, "codes"),
            # Neither can be read in runs.
            ((3, 75, 9), 4, 16, "codes"),
            ((9, 104, 9), 8, 48, "floats"),
        ]:
            yield _nbits(dtype, shape, bits, block, zeros)


def _bytes(dtype: Any, *shape: int) -> NDArray[Any]:
    return RANDOM.integers(0, 256, shape, np.uint8).view(dtype)


def _powers(*shape: int) -> NDArray[Any]:
    """As scales, they keep every order of the arithmetic exact."""
    return np.array(2.0 ** RANDOM.integers(-11, -9, shape), np.float32)


def _quantized(real: NDArray[Any], zero: NDArray[Any]) -> NDArray[Any]:
    limits = np.iinfo(zero.dtype)
    return np.array((np.rint(real) + zero).clip(limits.min, limits.max), zero.dtype)


def _quantizations() -> Iterator[Entry]:
    # More packs than the emulator's grid has threads, and a tail.
    x, scale = normal(70_003, scale=50), np.float32(0.7)
    yield fixed("QuantizeLinear", x, scale, np.int8(-3))
    yield fixed("DequantizeLinear", _bytes(np.uint8, 5003), scale, np.uint8(100))
    yield fixed("DynamicQuantizeLinear", x[:9003], outputs=3)
    blocks: dict[str, Any] = {"axis": 1, "block_size": 16}
    scales, zeros = _powers(3, 3, 7) * 999, _bytes(np.int8, 3, 3, 7)
    yield fixed("QuantizeLinear", normal(3, 37, 7, scale=50), scales, zeros, **blocks)
    yield fixed("DequantizeLinear", _bytes(np.int8, 3, 37, 7), scales, zeros, **blocks)
    a, b = _bytes(np.int8, 2, 5003)
    real = np.maximum((a - np.float32(3)) * scale + (b + np.float32(9)) * np.float32(0.3), 0)
    sum_: dict[str, Any] = {"scales": [0.7, 0.3, 0.4], "zero_points": [3, -9, -100], "relu": 1}
    c = _quantized(real / np.float32(0.4), np.array(-100, np.int8))
    yield fixed("tenon.QuantizedAdd", a, b, opset=1, **sum_), [c]
    table = constant(_bytes(np.uint8, 9, 144))
    inputs = table, np.array([[8, -9, 3]]), normal(9, 9, dtype=np.float16), _bytes(np.uint8, 9, 5)
    yield fixed("com.microsoft.GatherBlockQuantized", *inputs, opset=1, block_size=32)


def _integer_products() -> Iterator[Entry]:
    for left, right, (rows, depth, columns) in [
        (np.uint8, np.int8, (3, 1040, 37)),
        (np.int8, np.uint8, (70, 144, 33)),
        (np.uint8, np.uint8, (130, 48, 100)),
        (np.int8, np.int8, (33, 203, 35)),
    ]:
        a, a_zero = _bytes(left, rows, depth), _bytes(left, rows, 1)
        b, b_zero = _bytes(right, depth, columns), _bytes(right, columns)
        sums = (a.astype(np.int32) - a_zero) @ (b.astype(np.int32) - b_zero)
        yield fixed("MatMulInteger", a, constant(b), a_zero, b_zero), [sums]
    a, b = _bytes(np.uint8, 2, 1, 35, 80), _bytes(np.int8, 3, 80, 34)
    a_scale, b_scale, zero = _powers(35, 1), _powers(3, 1, 34), np.array(7, np.int8)
    real = (a - 128.0) @ (b - 7.0) * a_scale * b_scale * 2**10
    operands = a, a_scale, np.uint8(128), b, b_scale, zero, np.float32(2**-10), zero
    yield fixed("QLinearMatMul", *operands), [_quantized(real, zero)]
    bias, residual, scale = np.rint(normal(34, scale=9)), np.rint(normal(35, 34)), _powers(34)
    layer = a[0, 0], constant(b[0]), bias, residual, *[None] * 5, np.uint8(128), scale, None
    y = np.maximum((a[0, 0] - 128.0) @ b[0] * scale + bias + residual, 0).astype(np.float32)
    relu: dict[str, Any] = {"opset": 1, "min": 0.0}
    yield fixed("tenon.Linear", *layer, **relu), [y]
    case = fixed("tenon.Linear", *layer, np.float32(2), zero, **relu)
    yield case, [_quantized(y / 2, zero)]


def _integer_convolutions() -> Iterator[Entry]:
    layers: list[tuple[tuple[int, ...], tuple[int, ...], dict[str, Any]]] = [
        ((2, 32, 7, 6), (40, 32, 3, 3), {"pads": [1, 0, 2, 1]}),
        ((2, 3, 13, 12), (33, 3, 5, 5), {"pads": [2, 2, 2, 2], "strides": [2, 1]}),
        ((1, 32, 9, 9), (70, 16, 2, 2), {"group": 2, "dilations": [2, 3]}),
        ((2, 24, 5, 7), (35, 24, 1, 1), {}),
        ((2, 16, 9, 9), (8, 16, 1, 1), {"strides": [2, 2]}),
        ((2, 19, 5, 7), (38, 1, 3, 3), {"group": 19, "pads": [1, 1, 1, 1]}),
        ((1, 5, 3, 4, 5), (6, 5, 2, 3, 2), {"pads": [1, 1, 0, 0, 1, 1]}),
    ]
    for image, filters, attributes in layers:
        x, x_zero = _bytes(np.uint8, *image), np.uint8(99)
        w, w_zero = _bytes(np.int8, *filters), _bytes(np.int8, filters[0])
        upright = (-1, *[1] * (len(filters) - 2))
        centered = x - np.float32(x_zero), w.astype(np.float32) - w_zero.reshape(*upright, 1)
        (sums,) = onnxruntime_outputs(fixed("Conv", *centered, **attributes))
        yield fixed("ConvInteger", x, w, x_zero, w_zero, **attributes), [sums.astype(np.int32)]
        scale, bias = _powers(filters[0]), RANDOM.integers(-9999, 9999, filters[0], np.int32)
        one, zero = np.float32(1), np.array(120, np.uint8)
        inputs = x, one, x_zero, constant(w), scale, w_zero, one, zero, bias
        real = (sums + bias.reshape(upright)) * scale.reshape(upright)
        yield fixed("QLinearConv", *inputs, **attributes), [_quantized(real, zero)]


def _packings() -> Iterator[Entry]:
    codes = RANDOM.integers(0, 3, (2, 301, 5), np.uint8)
    how: dict[str, Any] = {"opset": 29, "axis": 1, "radix": 3, "group_size": 7}
    for word in (TensorProto.UINT8, TensorProto.UINT32):
        (words,) = reference_outputs(case := fixed("Pack", codes, output_type=word, **how))
        yield case, [words]
        yield fixed("Unpack", words, constant(301), **how), [codes]
    for name, size in (("gguf:q4_k", 144), ("gguf:iq2_xs", 74), ("gguf:tq1_0", 54)):
        # Without this bit, no scale is infinite.
        blocks = _bytes(np.uint8, 3 * size) & 0xBF
        case = fixed("DequantizePacked", blocks, opset=29, format=name, shape=[3, 256])
        yield case, reference_outputs(case)
    for rows, table in ((2, 0), (70, 1)):
        inputs = normal(rows, 99), _bytes(np.uint8, 99 * 35), normal(109, scale=0.1)
        sizes: dict[str, Any] = {"K": 99, "N": 70, "block_size": 64, "quant_type": table}
        yield fixed("com.microsoft.MatMulBnb4", *inputs, opset=1, **sizes)


def _grouped_products() -> Iterator[Entry]:
    for dtype in (np.float16, np.float32):
        for rows, transposed in ((2, False), (2, True), (150, False), (150, True)):
            x, bias = normal(rows, 75, dtype=dtype), normal(4, 70, dtype=dtype)
            weights = normal(4, 75, 70, dtype=dtype, scale=0.1)
            # One group has several tiles, and one has no row.
            groups = RANDOM.choice([0, 0, 0, 1, 3], (rows, 2))
            y = np.einsum("rk,rskn->rsn", x.astype(float), weights[groups]) + bias[groups]
            stored = weights.swapaxes(1, 2).copy() if transposed else weights
            case = fixed("GroupedMatMul", x, stored, groups, bias, opset=29, transB=transposed)
            yield case, [y.astype(dtype)]


def cases() -> Iterator[Entry]:
    yield from _block_quantized_products()
    yield from _quantizations()
    yield from _integer_products()
    yield from _integer_convolutions()
    yield from _packings()
    yield from _grouped_products()
