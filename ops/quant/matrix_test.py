"""Scales are powers of two here, so that no type or order of the arithmetic moves a tie."""

import ml_dtypes
import numpy as np

from testing.cases import node, reference_outputs
from testing.matrix import SHAPES, Matrix, Oracle

matrix = Matrix(__file__)
REFERENCE = Oracle.REFERENCE | Oracle.EXACT_TYPES


def type_of(cell, name):
    """The type variable, or else the only type, of an input."""
    return next(each.type for each in cell.version.inputs if each.name == name)


def quantized(real, zero_point):
    dtype, offset = zero_point.dtype, zero_point.astype(np.float64)
    if "int" in dtype.name:
        limits, value = ml_dtypes.iinfo(dtype), np.rint(real) + offset
    else:
        limits, value = ml_dtypes.finfo(dtype), real + offset
    return np.array(np.clip(value, float(limits.min), float(limits.max))).astype(dtype)


def parameters(cell, scale_type, zero_type):
    """Shapes of x, each with a scale and a zero point along its last axis or for all of it."""
    for shape in SHAPES:
        given = shape[-1:] if cell.has("axis") else ()
        scale = np.array(2.0 ** cell.random.integers(0, 3, given)).astype(cell.dtype(scale_type))
        yield shape, scale, cell.tensor(zero_type, given, -1, 1)


@matrix.recipe("QuantizeLinear")
def quantize(cell):
    for shape, scale, zero_point in parameters(cell, type_of(cell, "y_scale"), "T2"):
        # Few bits, which every type of scale can divide exactly.
        x = (cell.tensor("int32", shape, -99, 99) / 4).astype(cell.dtype("T1"))
        y = quantized(x.astype(np.float64) / scale.astype(np.float64), zero_point)
        yield cell.node(
            [np.asarray(x), scale, zero_point], axis=-1 if cell.has("axis") else None, expected=[y]
        )


@matrix.recipe("DequantizeLinear")
def dequantize(cell):
    output = cell.version.outputs[0].type
    for shape, scale, zero_point in parameters(cell, type_of(cell, "x_scale"), "T"):
        x = cell.tensor("T", shape)
        y = (x.astype(np.float64) - zero_point.astype(np.float64)) * scale.astype(np.float64)
        yield cell.node(
            [x, scale, zero_point],
            axis=-1 if cell.has("axis") else None,
            output_dtype=cell.code(output) if cell.has("output_dtype") else None,
            expected=[np.array(y).astype(cell.dtype(output))],
        )


@matrix.recipe("Pack", "Unpack")
def pack(cell):
    codes = cell.tensor("uint8", (2, 13, 3), 0, 2)
    for how in ({"bits": 3, "axis": 1}, {"radix": 3, "group_size": 5, "axis": 1}):
        packing = node("Pack", [codes], opset=29, output_type=cell.code("TStorage"), **how)
        (words,) = reference_outputs(packing)
        if cell.op == "Pack":
            yield cell.node([codes], output_type=cell.code("TStorage"), expected=[words], **how)
        else:
            yield cell.node([words, np.array(13)], expected=[codes], **how)


@matrix.recipe("DequantizePacked")
def dequantize_packed(cell):
    scales, codes = cell.tensor("float16", (4, 1)), cell.tensor("uint8", (4, 16), 0, 255)
    yield cell.node(
        [np.hstack([scales.view(np.uint8), codes]).ravel()],
        format="gguf:q4_0",
        shape=[2, 64],
        output_dtype=cell.code("T"),
        oracle=REFERENCE,
    )


@matrix.recipe("DynamicQuantizeLinear")
def dynamic_quantize(cell):
    yield cell.node([cell.tensor("float32", SHAPES[0])], outputs=3)


def operand(cell, name, shape, scale_type="float32"):
    scale = np.array(0.5, cell.dtype(scale_type))
    return [cell.tensor(name, shape), scale, cell.tensor(name, (), -1, 1)]


@matrix.recipe("MatMulInteger")
def mat_mul_integer(cell):
    a, _, a_zero = operand(cell, "T1", (2, 3, 5))
    b, _, b_zero = operand(cell, "T2", (5, 7))
    yield cell.node([a, b, a_zero, b_zero], oracle=REFERENCE)


@matrix.recipe("QLinearMatMul")
def qlinear_mat_mul(cell):
    scale_type = type_of(cell, "y_scale")
    a, b = operand(cell, "T1", (2, 3, 5), scale_type), operand(cell, "T2", (5, 7), scale_type)
    _, y_scale, y_zero = operand(cell, "T3", (), scale_type)
    left, right = (each[0].astype(np.float64) - float(each[2]) for each in (a, b))
    yield cell.node([*a, *b, y_scale, y_zero], expected=[quantized(left @ right / 2, y_zero)])


@matrix.recipe("ConvInteger", "QLinearConv", "ChannelLastConvInteger", "ChannelLastQLinearConv")
def conv(cell):
    x, w = operand(cell, "T1", (2, 3, 4, 5)), operand(cell, "T2", (6, 3, 2, 2))
    windows = np.lib.stride_tricks.sliding_window_view(np.int32(x[0]) - x[2], (2, 2), (2, 3))
    y = np.einsum("nchwij,fcij->nfhw", windows, np.int32(w[0]) - w[2])
    if cell.op.startswith("ChannelLast"):
        x[0], y = np.moveaxis(x[0], 1, -1), np.moveaxis(y, 1, -1)
    if cell.op.endswith("Integer"):
        yield cell.node([x[0], w[0], x[2], w[2]], expected=[y])
    else:
        _, y_scale, y_zero = operand(cell, "T3", ())
        yield cell.node([*x, *w, y_scale, y_zero], expected=[quantized(y / 2, y_zero)])


@matrix.recipe("ChannelLastScaledConv")
def scaled_layer(cell):
    (x, _, x_zero), (w, _, w_zero) = operand(cell, "T1", (2, 3, 5)), operand(cell, "T2", (5, 7))
    scale = np.float32(2.0 ** cell.random.integers(-2, 1, 7))
    bias, residual = (np.float32(cell.tensor("int32", each)) for each in [(7,), (2, 3, 7)])
    y = np.maximum(
        np.float32((np.int32(x) - x_zero) @ (np.int32(w) - w_zero)) * scale + bias + residual, -9
    )
    inputs = [x, w.T[..., None], bias, residual, scale, x_zero, w_zero]
    yield cell.node(inputs, min=-9.0, expected=[y])
    _, y_scale, y_zero = operand(cell, "T3", ())
    yield cell.node([*inputs, y_scale, y_zero], min=-9.0, expected=[quantized(y * 2, y_zero)])


@matrix.recipe("QuantizedAdd")
def quantized_add(cell):
    for shape, relu in zip(SHAPES, [1, 0, 0], strict=True):
        a, b = (cell.tensor("T", shape, -128, 255) for _ in range(2))
        real = (np.int32(a) - 100) / 2 + (np.int32(b) - 7) / 4
        y = quantized(2 * (np.maximum(real, 0) if relu else real), np.array(9, a.dtype))
        yield cell.node(
            [a, b], scales=[0.5, 0.25, 0.5], zero_points=[100, 7, 9], relu=relu, expected=[y]
        )


@matrix.recipe("QuantizedAffine")
def quantized_affine(cell):
    x = cell.tensor("T", (2, 3, 5), -128, 255)
    per_sample, per_channel = (np.float32(cell.tensor("int32", s)) / 4 for s in [(2, 1, 5), (5,)])
    for factor, shift, relu in [(per_sample, None, 0), (per_channel, per_channel[::-1], 1)]:
        real = (np.int32(x) - 100) / 2 * factor + (0 if shift is None else shift)
        y = quantized((np.maximum(real, 0) if relu else real) / 4, np.array(9, x.dtype))
        inputs = [x, factor] if shift is None else [x, factor, shift]
        yield cell.node(inputs, scales=[0.5, 4.0], zero_points=[100, 9], relu=relu, expected=[y])


@matrix.recipe("ByteLookup")
def byte_lookup(cell):
    table = cell.tensor("T2", (256,), -128, 255)
    for shape in SHAPES:
        x = cell.tensor("T1", shape, -128, 255)
        yield cell.node([x, table], expected=[np.array(table[x])])


@matrix.recipe("DequantizedMean")
def dequantized_mean(cell):
    for shape, keepdims in [((2, 4, 2, 131), True), ((2, 0, 3), False)]:
        x = cell.tensor("T", shape, -128, 255)
        total = (np.int32(x) - 7).sum(tuple(range(1, x.ndim - 1)), keepdims=keepdims)
        y = np.float32(total / 16)
        yield cell.node([x], scale=0.5, zero_point=7, keepdims=int(keepdims), expected=[y])


@matrix.recipe("QuantizeColours")
def quantize_colours(cell):
    for shape in [(2, 3, 9, 11), (2, 3, 0)]:
        x = np.float32(cell.tensor("int32", shape, -999, 999) / 4)
        zero_point = cell.tensor("T", ())
        y = quantized(np.moveaxis(x, 1, -1) * 2, zero_point)
        yield cell.node([x, np.array(0.5, np.float32), zero_point], expected=[y])


test_matrix = matrix.test()
