"""Functions of one tensor: accuracy, special values, and what old versions meant."""

import math

import numpy as np
import pytest
from ml_dtypes import bfloat16

from testing.cases import constant, node, parse, tenon

INF, NAN = np.inf, np.nan


def floats(*values):
    return np.array(values, np.float32)


def softplus(x):
    return np.logaddexp(0, x)


def elu(x, alpha=1):
    return np.where(x < 0, alpha * np.expm1(x), x)


# For NumPy's float64, in forms that do not cancel.
FUNCTIONS = {
    "Abs": np.abs,
    "Acos": np.arccos,
    "Acosh": np.arccosh,
    "Asin": np.arcsin,
    "Asinh": np.arcsinh,
    "Atan": np.arctan,
    "Atanh": np.arctanh,
    "Ceil": np.ceil,
    "Celu": elu,
    "Cos": np.cos,
    "Cosh": np.cosh,
    "Elu": elu,
    "Erf": np.vectorize(math.erf),
    "Exp": np.exp,
    "Expm1": np.expm1,
    "Floor": np.floor,
    "HardSigmoid": lambda x: np.clip(np.float32(0.2) * x + 0.5, 0, 1),
    "HardSwish": lambda x: x * (np.clip(x + 3, 0, 6) / 6),
    "Log": np.log,
    "Log1p": np.log1p,
    "Mish": lambda x: x * np.tanh(softplus(x)),
    "Neg": np.negative,
    "Reciprocal": np.reciprocal,
    "Relu": lambda x: np.maximum(x, 0),
    "Round": np.rint,
    "Selu": lambda x: np.float32(1.050701) * elu(x, np.float32(1.6732632)),
    "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "Sign": np.sign,
    "Sin": np.sin,
    "Sinh": np.sinh,
    "Softplus": softplus,
    "Softsign": lambda x: x / (1 + np.abs(x)),
    "Sqrt": np.sqrt,
    "Swish": lambda x: x / (1 + np.exp(-x)),
    "Tan": np.tan,
    "Tanh": np.tanh,
    "ThresholdedRelu": lambda x: np.where(x > 1, x, 0),
}

MAGNITUDES = np.array([0, 1e-30, 1e-8, 1e-4, 0.3, 1, 1.5, 2.9999, math.pi, 20, 80, 1e3, 1e30, INF])


@pytest.mark.parametrize(("dtype", "rtol"), [(np.float32, 1e-6), (np.float64, 1e-14)])
@pytest.mark.parametrize("op", FUNCTIONS)
def test_the_relative_error_is_small_at_every_magnitude(op, dtype, rtol):
    x = np.concatenate([MAGNITUDES, -MAGNITUDES, [NAN]]).astype(dtype)
    with np.errstate(all="ignore"):
        expected = FUNCTIONS[op](x.astype(np.float64)).astype(dtype)
    node(op, [x], opset=29).check(expected, rtol=rtol, atol=0)


@pytest.mark.parametrize("op", ["Expm1", "Log1p"])
def test_the_relative_error_is_small_all_the_way_to_zero(op):
    small = np.geomspace(1e-42, 1 - 2**-24, 3000)
    x = np.float32([*small, *-small, *np.linspace(-0.999, 88, 3000)])
    node(op, [x], opset=29).check(np.float32(FUNCTIONS[op](np.float64(x))), rtol=4e-7, atol=0)


@pytest.mark.parametrize("alpha", [2, -0.5])
def test_celu_scales_its_exponent_too(alpha):
    x = floats(-5, -1, -1e-20, 0, 1e-20, 3, 500)
    expected = np.where(x < 0, alpha * np.expm1(np.minimum(x, 0) / alpha), x)
    node("Celu", [x], opset=12, alpha=float(alpha)).check(expected, atol=0)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_round_takes_halves_to_even_and_leaves_near_halves(dtype):
    just_short = np.nextafter(dtype(0.5), dtype(0))
    x = np.array([0.5, 1.5, 2.5, -0.5, -3.5, -4.5, just_short, 2**23 + 1, 2.0**70], dtype)
    expected = np.array([0, 2, 2, 0, -4, -4, 0, 2**23 + 1, 2.0**70], dtype)
    node("Round", [x], opset=11).check(expected, rtol=0, atol=0)


@pytest.mark.parametrize("op", ["Ceil", "Expm1", "Floor", "Log1p", "Round", "Sin"])
def test_a_negative_zero_keeps_its_sign(op):
    graph = f"g (float[2] x) => (float[2] y) {{ zero = {op}(x)  y = Reciprocal(zero) }}"
    parse(graph, opset=29, x=floats(0.0, -0.0)).check(floats(INF, -INF))


@pytest.mark.parametrize(("dtype", "rtol"), [(np.float32, 1e-5), (np.float64, 1e-12)])
def test_gelu_has_an_exact_and_an_approximate_form(dtype, rtol):
    x = np.array([-3, -1, -1e-20, 0, 0.5, 2, 30])
    exact = x * np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2
    node("Gelu", [x.astype(dtype)], opset=20).check(exact.astype(dtype), rtol=rtol, atol=0)
    approximate = x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2
    case = node("Gelu", [x.astype(dtype)], opset=20, approximate="tanh")
    case.check(approximate.astype(dtype), rtol=rtol, atol=0)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("form", ["none", "tanh"])
def test_gelu_of_minus_infinity_is_nan_as_in_its_formula(dtype, form):
    x, expected = np.array([[-INF, -1e30, INF], [NAN, 0, INF]], dtype)
    node("Gelu", [x], opset=20, approximate=form).check(expected)


def test_a_clip_without_a_bound_lets_infinity_pass():
    node("Clip", [floats(-INF, INF), np.float32(0)], opset=13).check(floats(0, INF))


def test_selu_had_shorter_constants_before_opset_6():
    case = node("Selu", [floats(-INF, 1)], opset=1)
    case.check(floats(-1.0507 * 1.6732, 1.0507), rtol=2e-7)


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int32, np.int64])
def test_the_lowest_integer_is_its_own_negative(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    x = np.array([low, -high, 0, high], dtype)
    node("Abs", [x], opset=13).check(np.array([low, high, 0, high], dtype))
    node("Neg", [x], opset=13).check(np.array([low, high, 0, -high], dtype))
    node("Sign", [x], opset=13).check(np.array([-1, -1, 0, 1], dtype))


@pytest.mark.parametrize(
    ("dtype", "x", "bias", "expected"),
    [
        (np.float32, [-3, -2, 2, 3, NAN, INF], 0.5, [-2.5, 0, 0, 2.5, 0, INF]),
        (np.int32, [-5, -2, 2, 5], 1.5, [-3, 0, 0, 3]),
        (np.int64, [2**62 + 3, -(2**62) - 3], 1.0, [2**62 + 2, -(2**62) - 2]),
        (np.uint64, [2**64 - 1], 1.0, [2**64 - 2]),
        (np.uint8, [4, 11], 10.0, [250, 1]),
    ],
)
def test_shrink(dtype, x, bias, expected):
    case = node("Shrink", [np.array(x, dtype)], opset=9, lambd=2.0, bias=bias)
    case.check(np.array(expected, dtype))


@pytest.mark.parametrize("negative", [False, True])
@pytest.mark.parametrize("positive", [False, True])
def test_is_inf_detects_each_sign_on_request(negative, positive):
    x = floats(-INF, INF, NAN, 3e38)
    case = node("IsInf", [x], opset=10, detect_negative=negative, detect_positive=positive)
    case.check(np.array([negative, positive, False, False]))


def test_leaky_relu_takes_bfloat16_with_a_slope_above_one():
    x = np.array([-4, 2, -0.5, 0], bfloat16)
    node("LeakyRelu", [x], opset=16, alpha=2.0).check(np.array([-8, 2, -1, 0], bfloat16))


@pytest.mark.parametrize(
    ("op", "arity"), [("LessOrEqual", 2), ("GreaterOrEqual", 2), ("LeakyRelu", 1), ("PRelu", 2)]
)
def test_bfloat16_needs_opset_16_and_both_the_error_and_the_history_say_so(op, arity):
    node(op, [np.ones(2, bfloat16)] * arity, opset=15).refused("bfloat16.*opset 16 allows it")
    assert "opset 16  `T` also allows bfloat16." in tenon("op", op).stdout


CLIPPED = floats(-30, -0.5, 1, 9, NAN)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-1.0, 2.0, [-1, -0.5, 1, 2, NAN]),
        (None, 2.0, [-30, -0.5, 1, 2, NAN]),
        (0.0, None, [0, 0, 1, 9, NAN]),
        (None, None, CLIPPED),
        (5.0, 2.0, [2, 2, 2, 2, NAN]),
    ],
)
def test_clip_takes_its_bounds_from_attributes_or_inputs(low, high, expected):
    for opset in (1, 10):
        node("Clip", [CLIPPED], opset=opset, min=low, max=high).check(floats(*expected))
    bounds = [None if each is None else np.float32(each) for each in (low, high)]
    node("Clip", [CLIPPED, *bounds], opset=13).check(floats(*expected))


def test_clip_stopped_at_the_largest_float32_by_default_before_opset_11():
    x, largest = floats(-INF, INF), np.finfo(np.float32).max
    node("Clip", [x], opset=6).check(floats(-largest, largest))
    node("Clip", [x], opset=11).check(x)


def test_clip_has_the_shape_of_its_input_whatever_that_of_a_bound():
    node("Clip", [constant(floats(1)), floats(2)], opset=13).check(floats(2))
    node("Clip", [np.float32(1), constant(floats(2))], opset=13).check(np.float32(2))


def test_clip_refuses_a_bound_of_many_elements():
    node("Clip", [CLIPPED, floats(0, 1)], opset=13).refused("min must have one element")
