"""Operators whose inputs broadcast: both styles of it, exact integers, NaN, and refusals."""

import numpy as np
import pytest
from ml_dtypes import bfloat16

from testing.cases import Shapes, constant, node, parse

INF, NAN = np.inf, np.nan
LOWEST = np.iinfo(np.int64).min
RANKED = [Shapes.FIXED, Shapes.SYMBOLIC]


def floats(*values):
    return np.array(values, np.float32)


def integers(*values):
    return np.array(values, np.int64)


def sample(*shape, dtype=np.float32):
    values = np.random.default_rng(shape).integers(1, 5, shape)
    return np.asarray(values % 2 if dtype is bool else values).astype(dtype)


@pytest.mark.parametrize(
    ("op", "function", "dtype"),
    [
        ("Add", np.add, np.float32),
        ("Sub", np.subtract, np.float32),
        ("Mul", np.multiply, np.float32),
        ("Div", np.divide, np.float32),
        ("Pow", np.power, np.float32),
        ("Less", np.less, np.float32),
        ("Greater", np.greater, np.float32),
        ("Equal", np.equal, np.int32),
        ("And", np.logical_and, bool),
        ("Or", np.logical_or, bool),
        ("Xor", np.logical_xor, bool),
    ],
)
def test_before_opset_7_the_second_input_starts_at_axis(op, function, dtype):
    # With equal extents, NumPy's rule would fit too, and give another result.
    a, b = sample(4, 4, 4, dtype=dtype), np.arange(4).astype(dtype) + dtype(op == "Div")
    case = node(op, [a, b], opset=6, shapes=RANKED, broadcast=1, axis=1)
    case.check(function(a, b[:, None]))


@pytest.mark.parametrize(
    ("shape", "axis", "aligned"),
    [
        ((), None, ()),
        ((1, 1), 3, ()),
        ((4, 5), None, (4, 5)),
        ((4, 5), 2, (4, 5)),
        ((3, 4), 1, (3, 4, 1)),
        ((3, 4), -3, (3, 4, 1)),
        ((2,), 0, (2, 1, 1, 1)),
    ],
)
def test_old_broadcasting_takes_a_run_of_axes_or_one_element(shape, axis, aligned):
    a, b = sample(2, 3, 4, 5), sample(*shape)
    # Counting from the back needs a rank.
    shapes = RANKED if axis == -3 else list(Shapes)
    case = node("Sub", [a, constant(b)], opset=6, shapes=shapes, broadcast=1, axis=axis)
    case.check(a - b.reshape(aligned))


@pytest.mark.parametrize(
    ("op", "shapes", "opset", "attributes", "error"),
    [
        ("Add", [(2, 3), (3,)], 6, {}, "needs broadcast=1"),
        ("Add", [(3,), (2, 3)], 6, {"broadcast": 1}, "cannot broadcast"),
        ("Add", [(2, 3), (3,)], 6, {"broadcast": 1, "axis": 0}, "cannot broadcast"),
        ("Add", [(2, 3), (3, 2)], 6, {"broadcast": 1, "axis": 1}, "at axis 1"),
        ("Add", [(2, 3), (3,)], 6, {"broadcast": 1, "axis": 2}, "axis 2"),
        ("Add", [(2, 3), (3,)], 7, {"broadcast": 1}, "broadcast"),
        ("Add", [(2, 3), (2,)], 14, {}, r"cannot broadcast \[2,3\] with \[2\]"),
        ("Add", [(0,), (2,)], 14, {}, "cannot broadcast"),
        ("PRelu", [(3,), (2, 3)], 16, {}, r"cannot broadcast \[2,3\] to \[3\]"),
        ("Max", [(3,), (1,), (2,)], 13, {}, "cannot broadcast"),
        ("Max", [(2, 3), (3,)], 6, {}, "needs opset 8"),
        ("Sum", [(3,), (3,), (1,)], 6, {}, "needs opset 8"),
        ("Mod", [(3,), (3,)], 13, {}, "floats need fmod=1"),
        ("SwiGLU", [(2, 3), (3,)], 28, {}, "B must have shape"),
        ("GeGLU", [(2, 3), (1, 3)], 29, {}, "B must have shape"),
    ],
)
def test_refusals(op, shapes, opset, attributes, error):
    inputs = [sample(*shape) for shape in shapes]
    node(op, inputs, opset=opset, shapes=[Shapes.FIXED], **attributes).refused(error)


def test_one_broadcasts_against_zero_to_give_zero():
    node("Add", [sample(1, 2, 2), sample(0, 2, 2)], opset=14).check(sample(0, 2, 2))


def test_a_vector_of_slopes_was_for_the_channels_before_opset_7():
    x, slope = -sample(2, 3, 3), floats(1, 2, 3)
    node("PRelu", [x, slope], opset=6, shapes=RANKED).check(x * slope[:, None])
    node("PRelu", [x, slope], opset=7).check(x * slope)


def test_prelu_takes_bfloat16_with_a_slope_above_one():
    x, slope = np.array([[-4, 2], [3, -6]], bfloat16), np.array([[0.25], [3]], bfloat16)
    node("PRelu", [x, slope], opset=16).check(np.array([[-1, 2], [3, -18]], bfloat16))


def test_prelu_of_a_single_constant_keeps_its_rank():
    node("PRelu", [constant(floats(-2)), floats(3)], opset=16).check(floats(-6))


@pytest.mark.parametrize(
    ("op", "a", "b", "expected"),
    [
        ("Add", [2**63 - 1, 2**53], [1, 1], [LOWEST, 2**53 + 1]),
        ("Sub", [LOWEST], [1], [2**63 - 1]),
        ("Mul", [2**62, 2**31 + 1], [2, 2**31 + 1], [LOWEST, 2**62 + 2**32 + 1]),
        ("Div", [7, -7, 7, LOWEST, 2**62 + 3], [2, 2, -2, -1, 1], [3, -3, -3, LOWEST, 2**62 + 3]),
        ("Mod", [11, 11, -11, -11, -12], [4, -4, 4, -4, 4], [3, -1, 1, -3, 0]),
        ("Mod", [2**62 + 1, -(2**62) - 1, LOWEST], [16, 16, -1], [1, 15, 0]),
        ("Pow", [-2, -3, 3, -7, 5], [5, 4, 39, 21, 0], [-32, 81, 3**39, -(7**21), 1]),
        ("Pow", [2, 1, -1, -1, 2], [-1, -5, -5, -4, 64], [0, 1, -1, 1, 0]),
        ("Max", [2**53, LOWEST], [2**53 + 1, -1], [2**53 + 1, -1]),
        ("Min", [2**53 + 1, LOWEST], [2**53 + 2, -1], [2**53 + 1, LOWEST]),
        ("Equal", [2**53, 2**53], [2**53 + 1, 2**53], [False, True]),
        ("Less", [2**53, LOWEST, 2**63 - 1], [2**53 + 1, 2**63 - 1, -1], [True, True, False]),
    ],
)
def test_int64_is_exact_and_wraps(op, a, b, expected):
    node(op, [integers(*a), integers(*b)], opset=15).check(np.array(expected))
    # Small constants are also followed by shape inference, which must agree.
    node(op, [constant(a), constant(b)], opset=15).check(np.array(expected))


def test_fmod_takes_the_sign_of_the_dividend():
    a, b = [11, 11, -11, -11, 2**62 + 1, LOWEST], [4, -4, 4, -4, 16, -1]
    for given in (np.array, constant):
        node("Mod", [given(a), given(b)], opset=13, fmod=1).check(integers(3, 3, -3, -3, 1, 0))
    case = node("Mod", [floats(-5.5, INF, 1, 2), floats(2, 1, 0, INF)], opset=13, fmod=1)
    case.check(floats(-1.5, NAN, NAN, 2))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_from_opset_28_a_float_remainder_takes_the_sign_of_the_divisor(dtype):
    values = np.array([0.0, -0.0, 1.5, -1.5, 4, -4, 6, -6, INF, -INF, NAN], dtype)
    # The reciprocal shows the sign of a zero.
    graph = "g () => (c, inverse) { c = Mod(a, b)  inverse = Reciprocal(c) }"
    a, b = values[:, None], values
    with np.errstate(all="ignore"):
        node("Mod", [a, b], opset=28).check(np.mod(a, b), rtol=0, atol=0)
        case = parse(graph, opset=28, a=constant(a), b=constant(b))
        case.check(np.mod(a, b), 1 / np.mod(a, b))


def test_fmod_of_floats_is_exact_at_any_quotient():
    a, b = np.random.default_rng(0).normal(size=(2, 4000))
    a, b = np.float32(a * np.logspace(-3, 12, 4000)), np.float32(b)
    node("Mod", [a, b], opset=13, fmod=1).check(np.fmod(a, b), rtol=0, atol=0)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32])
def test_a_quotient_just_short_of_a_whole_number_rounds_down(dtype):
    top = np.iinfo(dtype).max
    a, b = np.array([top - 1, top, top, top], dtype), np.array([top, top - 1, 1, 2], dtype)
    node("Div", [a, b], opset=14).check(np.array([0, 1, top, top // 2], dtype))


@pytest.mark.parametrize("op", ["Div", "Mod"])
def test_an_integer_divisor_of_zero_is_an_error(op):
    node(op, [integers(1, 2), integers(1, 0)], opset=14).refused("division by zero")


@pytest.mark.parametrize(
    ("base", "exponent", "expected"),
    [
        (floats(-2, -2, 0, NAN), floats(3, 0.5, -1, 0), floats(-8, NAN, INF, 1)),
        (floats(-1, -1), integers(2**60 + 1, 2**60), floats(-1, 1)),
        (integers(3, 10, 4), floats(39, 0.5, -0.5), integers(3**39, 3, 0)),
        (floats(-3, 0.5), floats(2).reshape(1, 1), floats(9, 0.25).reshape(1, 2)),
        (floats(-3, 0.5), np.uint8(3), floats(-27, 0.125)),
    ],
)
def test_pow_mixes_types(base, exponent, expected):
    node("Pow", [base, exponent], opset=15).check(expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.uint32, np.uint64])
def test_a_shift_by_the_width_or_more_gives_zero(dtype):
    width, ones = np.iinfo(dtype).bits, np.iinfo(dtype).max
    inputs = [np.array(ones, dtype), np.array([0, width - 1, width, ones], dtype)]
    left = np.array([ones, 2 ** (width - 1), 0, 0], dtype)
    node("BitShift", inputs, opset=11, direction="LEFT").check(left)
    node("BitShift", inputs, opset=11, direction="RIGHT").check(np.array([ones, 1, 0, 0], dtype))


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int32, np.int64])
def test_a_signed_shift_keeps_the_sign_to_the_right_and_wraps_to_the_left(dtype):
    width, lowest = np.iinfo(dtype).bits, np.iinfo(dtype).min
    inputs = [np.array([[-5], [5]], dtype), np.array([1, width - 1, width, -1, lowest], dtype)]
    left = np.array([[-10, lowest, 0, 0, 0], [10, lowest, 0, 0, 0]], dtype)
    right = np.array([[-3, -1, -1, -1, -1], [2, 0, 0, 0, 0]], dtype)
    node("BitShift", inputs, opset=28, direction="LEFT").check(left)
    node("BitShift", inputs, opset=28, direction="RIGHT").check(right)


@pytest.mark.parametrize("direction", [None, "UP"])
def test_a_shift_needs_a_direction(direction):
    node("BitShift", [np.uint8(1)] * 2, opset=11, direction=direction).refused("direction")


@pytest.mark.parametrize("dtype", [bfloat16, np.float32])
@pytest.mark.parametrize(
    ("op", "function"),
    [
        ("Equal", np.equal),
        ("Less", np.less),
        ("Greater", np.greater),
        ("LessOrEqual", np.less_equal),
        ("GreaterOrEqual", np.greater_equal),
    ],
)
def test_comparisons_order_negatives_zeros_and_nan(op, function, dtype):
    x = floats(-INF, -2, -1, -0.0, 0, 1.5, INF, NAN)
    node(op, [x[:, None].astype(dtype), x.astype(dtype)], opset=16).check(function(x[:, None], x))


def test_equal_compares_whole_strings():
    a, b = np.array(["", "a", "ab", "榫"], object), np.array([["ab"], ["榫"]], object)
    node("Equal", [a, b], opset=19).check(a == b)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("op", "last"), [("Max", 3), ("Min", 1)])
def test_a_nan_in_any_input_is_the_extreme(op, last, dtype):
    inputs = np.array([[NAN, 1, 1, 1], [2, NAN, 2, 2], [3, 3, NAN, 3]], dtype)
    node(op, list(inputs), opset=13).check(np.array([NAN, NAN, NAN, last], dtype))


@pytest.mark.parametrize(
    ("op", "function"), [("Max", np.max), ("Min", np.min), ("Sum", np.sum), ("Mean", np.mean)]
)
@pytest.mark.parametrize(
    "shapes", [[(5,), (), (3, 1), (2, 1, 1)], [(3,)] * 40 + [(2, 1)]], ids=["four", "forty-one"]
)
def test_the_last_of_many_inputs_may_widen_the_result(op, function, shapes):
    random = np.random.default_rng(0)
    inputs = [np.asarray(random.uniform(1, 2, shape), np.float32) for shape in shapes]
    node(op, inputs, opset=13).check(function(np.broadcast_arrays(*inputs), axis=0))


def test_partial_sums_of_float16_neither_round_nor_overflow():
    inputs = list(np.array([[60000, 2048], [60000, 1], [-60000, 1]], np.float16))
    node("Sum", inputs, opset=13).check(np.array([60000, 2050], np.float16))
    node("Mean", inputs, opset=13).check(np.array([20000, 2050 / 3], np.float16))


@pytest.mark.parametrize("dtype", [np.float32, np.int64])
@pytest.mark.parametrize(
    "shapes",
    [
        [(3, 37), (3, 37), ()],
        [(3, 37), (), ()],
        [(6, 1), (6, 37), (37,)],
        [(50, 1), (3,), (50, 3)],
        [(), (5,), (2, 1)],
    ],
)
def test_where_broadcasts_all_three_inputs(shapes, dtype):
    condition = sample(*shapes[0], dtype=bool)
    x, y = sample(*shapes[1], dtype=dtype), -sample(*shapes[2], dtype=dtype)
    node("Where", [condition, x, y], opset=16).check(np.where(condition, x, y))


def test_where_ignores_what_it_does_not_choose():
    case = node("Where", [np.array([True, False]), floats(1, NAN), floats(INF, 2)], opset=16)
    case.check(floats(1, 2))


def test_a_chain_that_works_in_place_reads_each_element_before_it_writes_it():
    graph = """g (float[n] x) => (float[n] y) {
        a = Neg(x)  b = Abs(a)  c = Less(a, x)  d = Not(c)  e = Where(d, a, b)
        f = Max(e, a, e)  h = Sum(f, b, f)  y = Mul(h, h)
    }"""
    x = np.arange(-20, 20, dtype=np.float32)
    parse(graph, opset=16, x=x).check(9 * x * x)


def test_old_broadcasting_never_enlarges_the_first_input():
    inputs, shapes = [sample(2, 1), sample(2, 3)], [Shapes.FIXED, Shapes.UNRANKED]
    node("Add", inputs, opset=6, shapes=shapes, broadcast=1, axis=0).refused("broadcast")
