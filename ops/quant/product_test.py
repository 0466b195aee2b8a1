"""Products and convolutions of quantised tensors."""

import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs, parse

f32, i8, u8, i32 = np.float32, np.int8, np.uint8, np.int32
RANDOM = np.random.default_rng(0)


def integers(dtype, shape):
    limits = np.iinfo(dtype)
    return RANDOM.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def scales(shape):
    """Powers of two, which keep every order of the arithmetic exact."""
    return np.array(2.0 ** RANDOM.integers(-2, 1, shape), f32)


def upright(parameter):
    return parameter[:, None] if parameter.ndim == 1 and parameter.size > 1 else parameter


def test_neighbouring_products_may_overflow_16_bits():
    a = RANDOM.integers(240, 256, (3, 32), u8)
    b = np.tile(i8([127, -128, 120, -119]), (32, 1))
    case = node("MatMulInteger", [a, constant(b), constant(0, u8), constant(0, i8)], opset=13)
    case.check(i32(a) @ i32(b))


def test_sums_wrap_at_32_bits():
    a, b = np.full((1, 40000), 255, u8), np.full((40000, 1), -128, i8)
    case = node("MatMulInteger", [a, b, None, i8(127)], opset=10)
    case.check(i32([[2**32 - 255 * 255 * 40000]]))


# Of a, its parameters, b, and its parameters.
PRODUCTS = [
    ((5, 9), (5,), (9, 5), (5,)),
    ((5, 9), (5, 1), (9, 3), (1, 3)),
    ((2, 5, 9), (5,), (9, 3), ()),
    ((2, 1, 5, 9), (2, 1, 5, 1), (3, 9, 4), (3, 1, 4)),
    ((2, 5, 9), (2, 1, 1), (2, 9, 1), (2, 1, 1)),
    ((9,), (), (2, 9, 3), (3,)),
    ((2, 5, 9), (1,), (9,), ()),
    ((9,), (), (9,), ()),
    ((2, 0), (), (0, 3), (3,)),
    ((0, 4), (), (4, 3), ()),
]


@pytest.mark.parametrize("stored", [np.asarray, constant])
@pytest.mark.parametrize(("a_shape", "rows", "b_shape", "columns"), PRODUCTS)
def test_matrix_products(a_shape, rows, b_shape, columns, stored):
    a, a_scale, a_zero = integers(u8, a_shape), scales(rows), integers(u8, rows)
    b, b_scale, b_zero = integers(i8, b_shape), scales(columns), integers(i8, columns)
    left, right = i32(a) - upright(a_zero), i32(b) - b_zero
    node("MatMulInteger", [a, stored(b), a_zero, b_zero], opset=10).check(left @ right)

    real = (left * upright(a_scale)) @ (right * b_scale)
    inputs = [a, a_scale, a_zero, stored(b), b_scale, b_zero, f32(128)]
    y = i8(np.clip(np.rint(real / 128) + 3, -128, 127))
    node("QLinearMatMul", [*inputs, i8(3)], opset=10).check(y)
    e5m2 = ml_dtypes.float8_e5m2
    node("QLinearMatMul", [*inputs, np.array(0, e5m2)], opset=21).check(np.array(real / 128, e5m2))


def test_ties_go_to_even_before_an_odd_zero_point_is_added():
    inputs = [i8([[1], [3], [-5]]), f32(1), i8(0), i8([[1]]), f32(1), i8(0), f32(2), i8(3)]
    node("QLinearMatMul", inputs, opset=10).check(i8([[3], [5], [1]]))


@pytest.mark.parametrize("stored", [np.asarray, constant])
@pytest.mark.parametrize(
    ("x_shape", "w_shape", "attributes"),
    [
        ((2, 3, 9, 8), (5, 3, 3, 2), {"pads": [1, 0, 2, 3], "strides": [2, 1]}),
        ((1, 6, 7, 7), (4, 3, 3, 3), {"group": 2, "dilations": [2, 1]}),
        ((1, 5, 6, 6), (5, 1, 3, 3), {"group": 5, "auto_pad": "SAME_LOWER", "strides": [2, 2]}),
        ((2, 2, 11), (3, 2, 4), {"auto_pad": "SAME_UPPER"}),
        ((1, 2, 3, 4, 5), (3, 2, 2, 2, 2), {}),
    ],
)
def test_convolutions(x_shape, w_shape, attributes, stored):
    filters, spatial = w_shape[0], [1] * (len(w_shape) - 2)
    x, x_zero = integers(i8, x_shape), i8(-77)
    w, w_scale, w_zero = integers(u8, w_shape), scales(filters), integers(u8, filters)
    centered = [f32(x) - x_zero, f32(w) - w_zero.reshape(-1, 1, *spatial)]
    (sums,) = onnxruntime_outputs(node("Conv", centered, opset=11, **attributes))
    node("ConvInteger", [x, stored(w), x_zero, w_zero], opset=10, **attributes).check(i32(sums))

    bias = RANDOM.integers(-9999, 9999, filters, i32)
    real = (sums + bias.reshape(-1, *spatial)) * w_scale.reshape(-1, *spatial) * 0.5
    inputs = [x, f32(0.5), x_zero, stored(w), w_scale, w_zero, f32(128), u8(101), bias]
    case = node("QLinearConv", inputs, opset=10, **attributes)
    case.check(u8(np.clip(np.rint(real / 128) + 101, 0, 255)))


def test_channels_stay_last_between_convolutions():
    case = parse(
        """g (uint8[1, 3, 6, 6] x) => (int32[1, 3, 2, 2] y) {
            inner = QLinearConv(x, one, zero, w, one, zero, large, zero)
            y = ConvInteger(inner, w)
        }""",
        opset=10,
        x=integers(u8, (1, 3, 6, 6)),
        w=constant(integers(u8, (3, 3, 3, 3))),
        one=constant(1, f32),
        large=constant(4096, f32),
        zero=constant(0, u8),
    )
    case.check(*onnxruntime_outputs(case))
    assert case.optimized_ops() == [
        "Transpose",
        "tenon.ChannelLastQLinearConv",
        "tenon.ChannelLastConvInteger",
        "Transpose",
    ]


A, B = np.ones((2, 3), u8), np.ones((3, 4), u8)
IMAGE, FILTERS = np.ones((1, 2, 3), u8), np.ones((4, 2, 1), u8)
UNIT = [f32(1), u8(0)]
PAIR = [f32([1, 1]), u8([0, 0])]


@pytest.mark.parametrize(
    ("op", "inputs", "message"),
    [
        ("MatMulInteger", [A, A], "cannot multiply"),
        ("MatMulInteger", [A, constant(1, u8)], "rank 1 or more"),
        ("MatMulInteger", [A, B, A[0]], "a_zero_point must have one element, or one a row"),
        ("MatMulInteger", [A, B, A], "one a row"),
        ("MatMulInteger", [A, B, None, B[:, :1]], "one a column"),
        ("QLinearMatMul", [A, *UNIT, B, *PAIR, *UNIT], "b_scale must have one element, or"),
        ("QLinearMatMul", [A, *UNIT, B, *UNIT, *PAIR], "y_scale must have one element"),
        ("ConvInteger", [IMAGE, constant(FILTERS[:, :1])], "2 channels"),
        ("ConvInteger", [IMAGE, FILTERS, PAIR[1]], "x_zero_point must have one element"),
        ("ConvInteger", [IMAGE, FILTERS, None, PAIR[1]], "one a filter"),
        ("QLinearConv", [IMAGE, *PAIR, FILTERS, *UNIT, *UNIT], "x_scale must have one element"),
        ("QLinearConv", [IMAGE, *UNIT, FILTERS, *PAIR, *UNIT], "one a filter"),
        ("QLinearConv", [IMAGE, *UNIT, FILTERS, *UNIT, *UNIT, i32([1])], "4 filters"),
    ],
)
def test_refusals(op, inputs, message):
    node(op, inputs, opset=10).refused(message)
