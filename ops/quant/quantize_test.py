"""QuantizeLinear, DequantizeLinear and DynamicQuantizeLinear."""

import ml_dtypes
import numpy as np
import pytest
from onnx import TensorProto

from testing.cases import constant, node, onnxruntime_outputs, parse

f32, i8, u8, i32 = np.float32, np.int8, np.uint8, np.int32
e4m3 = ml_dtypes.float8_e4m3fn
X = np.random.default_rng(0).uniform(-40, 40, (3, 7, 5)).astype(f32)


def quantize(*inputs, opset=28, **attributes):
    return node("QuantizeLinear", inputs, opset=opset, **attributes)


def dequantize(*inputs, opset=28, **attributes):
    return node("DequantizeLinear", inputs, opset=opset, **attributes)


@pytest.mark.parametrize("wide", [f32, np.float16, i32])
def test_ties_go_to_even_before_an_odd_zero_point_is_added(wide):
    x = wide([1, 3, 5, -1, -3, -5, 1000, -1000])
    case = quantize(x, constant(2, wide), constant(3, i8), opset=19)
    case.check(i8([3, 5, 5, 3, 1, 1, 127, -128]))


@pytest.mark.parametrize("precision", [None, TensorProto.DOUBLE])
@pytest.mark.parametrize("dtype", [i8, np.uint16, ml_dtypes.int4, ml_dtypes.uint2])
def test_integers_saturate_and_nan_gives_the_lowest(dtype, precision):
    low, high = ml_dtypes.iinfo(dtype).min, ml_dtypes.iinfo(dtype).max
    x = f32([np.inf, 3e9, -np.inf, -3e9, np.nan])
    case = quantize(x, f32(1), np.array(1, dtype), precision=precision)
    case.check(np.array([high, high, low, low, low], dtype))


@pytest.mark.parametrize(
    ("dtype", "saturate", "beyond"),
    [
        (e4m3, 1, 448),
        (e4m3, 0, np.nan),
        (ml_dtypes.float8_e5m2, 1, 57344),
        (ml_dtypes.float8_e5m2, 0, np.inf),
        (ml_dtypes.float8_e4m3fnuz, 0, np.nan),
        (ml_dtypes.float6_e2m3fn, 0, 7.5),
        (ml_dtypes.float6_e3m2fn, 0, 28),
        (ml_dtypes.float4_e2m1fn, 0, 6),
    ],
)
def test_floats_out_of_range(dtype, saturate, beyond):
    case = quantize(f32([1e6, -1e6, 1]), f32(2), np.array(0, dtype), saturate=saturate)
    case.check(np.array([beyond, -beyond, 0.5], dtype))


@pytest.mark.parametrize("code", [TensorProto.FLOAT4E2M1, TensorProto.FLOAT6E3M2])
def test_without_a_zero_point_a_negative_zero_keeps_its_sign(code):
    graph = f"""g (float[2] x) => (float[2] y) {{
        q = QuantizeLinear<output_dtype = {code}>(x, scale)
        zero = Cast<to = 1>(q)
        y = Reciprocal(zero)
    }}"""
    parse(graph, opset=28, x=f32([0.0, -0.0]), scale=constant(2, f32)).check(f32([np.inf, -np.inf]))


def test_a_float_zero_point_counts():
    x, y, zero_point = f32([1, -4]), np.array([2, -0.5], e4m3), np.array(1.5, e4m3)
    quantize(x, f32(2), zero_point).check(y)
    dequantize(y, f32(2), zero_point).check(x)


@pytest.mark.parametrize(
    ("x", "scale", "precision", "expected"),
    [
        # In float16, 2.5004 is the tie 2.5.
        (f32(2.5004), f32(1), None, 3),
        (f32(2.5004), f32(1), TensorProto.FLOAT16, 2),
        (f32(2.5004), np.float16(1), None, 2),
        (f32(2.5004), np.float16(1), TensorProto.FLOAT, 3),
        (f32(2.5004), np.array(1, ml_dtypes.float8_e8m0fnu), None, 3),
        # In float32, so is this quotient.
        (i32(5 * 2**27 + 1), i32(2**28), None, 3),
        (i32(5 * 2**27 + 1), f32(2**28), None, 2),
        (i32(5 * 2**27 + 1), f32(2**28), TensorProto.DOUBLE, 3),
    ],
)
def test_precision_of_the_division(x, scale, precision, expected):
    quantize(x, scale, precision=precision).check(u8(expected))


@pytest.mark.parametrize(
    ("axis", "block_size"), [(0, 0), (1, 0), (-1, 0), (0, 2), (1, 3), (-1, 2), (1, 2**63 - 1)]
)
def test_granularities(axis, block_size):
    index = np.arange(X.shape[axis]) // (block_size or 1)
    shape = list(X.shape) if block_size else [1, 1, 1]
    shape[axis] = index[-1] + 1
    random = np.random.default_rng(1)
    scale = random.uniform(0.2, 2, shape).astype(f32)
    zero_point = random.integers(-9, 9, shape, i8)
    each_scale, each_zero = scale.take(index, axis), zero_point.take(index, axis)
    y = np.clip(np.rint(X / each_scale) + each_zero, -128, 127)

    parameters = (scale, zero_point) if block_size else (scale.ravel(), zero_point.ravel())
    quantize(X, *parameters, axis=axis, block_size=block_size).check(y.astype(i8))
    case = dequantize(y.astype(i8), *parameters, axis=axis, block_size=block_size)
    case.check((y - each_zero) * each_scale)


def test_one_scale_ignores_the_axis():
    quantize(f32([2, 4]), f32([2]), u8(1), axis=5, opset=13).check(u8([2, 3]))


def test_empty_blocks():
    x = np.zeros((2, 0), f32)
    quantize(x, x, block_size=4).check(x.astype(u8))


def test_dequantizing_rounds_only_once():
    case = dequantize(np.uint16([65535, 2049]), np.float16(0.75), np.uint16(0))
    case.check(np.float16([49152, 1537]), rtol=0)


@pytest.mark.parametrize(
    "x", [X, np.abs(X), -np.abs(X), f32(3), np.zeros(4, f32), np.tile(X, (200, 1, 1))]
)
def test_dynamic_quantization(x):
    case = node("DynamicQuantizeLinear", [x], opset=11, outputs=3)
    case.check(*onnxruntime_outputs(case))


def test_dynamic_quantization_of_nothing():
    case = node("DynamicQuantizeLinear", [f32([])], opset=11, outputs=3)
    case.check(u8([]), f32(1), u8(0))


def test_dynamic_quantization_never_gives_a_scale_of_zero():
    case = node("DynamicQuantizeLinear", [f32([1e-45, 0])], opset=11, outputs=3)
    case.check(u8([0, 0]), f32(1), u8(0))


ONES = np.ones(7, f32)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (quantize(X, ONES[:3]), r"one scale or scales of shape \[7\], not \[3\]"),
        (quantize(X, ONES, axis=3), "axis 3"),
        (quantize(X, X), r"scales of shape \[7\]"),
        (quantize(X, X, block_size=2), r"scales of shape \[3,4,5\]"),
        (quantize(X, ONES, block_size=1), r"scales of shape \[3,7,5\]"),
        (quantize(X, ONES, u8(0)), r"the zero point has shape \[\]"),
        (quantize(X, ONES[:1], u8(ONES)), r"the zero point has shape \[7\]"),
        (quantize(X, f32(1), u8(0), output_dtype=TensorProto.INT8), "the zero point is uint8"),
        (quantize(X, f32(1), output_dtype=TensorProto.STRING), "cannot be string"),
        (quantize(X, f32(1), precision=TensorProto.BOOL), "precision of bool"),
        (dequantize(i8(X), ONES, axis=0), r"scales of shape \[3\]"),
        (dequantize(i8(X), np.array(1, ml_dtypes.float8_e8m0fnu)), "cannot be float8e8m0"),
    ],
)
def test_refusals(case, message):
    case.refused(message)
