"""CumSum, CumProd, LogCumSumExp, Softmax, LogSoftmax and Hardmax."""

import numpy as np
import pytest
from ml_dtypes import bfloat16

from testing.cases import Shapes, constant, node, parse

INF, NAN = np.inf, np.nan
CUMULATIVE = {"CumSum": np.add, "CumProd": np.multiply}
MODES = [(0, 0), (1, 0), (0, 1), (1, 1)]


def sample(*shape, low=-2, high=2):
    return np.random.default_rng(shape).uniform(low, high, shape).astype(np.float32)


def accumulated(function, x, axis, exclusive, reverse):
    lines = np.moveaxis(x.astype(np.float64), axis, 0)[:: -1 if reverse else 1]
    if exclusive:
        lines = np.concatenate([np.full_like(lines[:1], function.identity), lines[:-1]])
    totals = function.accumulate(lines)[:: -1 if reverse else 1]
    return np.moveaxis(totals, 0, axis).astype(x.dtype)


@pytest.mark.parametrize("op", CUMULATIVE)
@pytest.mark.parametrize(("exclusive", "reverse"), MODES)
@pytest.mark.parametrize(
    ("shape", "axis"), [((2, 3, 4), -2), ((3, 5), 1), ((2, 1, 3), 1), ((2, 3, 513), 1), ((3, 0), 0)]
)
def test_every_mode_follows_an_axis_given_at_run_time(op, exclusive, reverse, shape, axis):
    x = sample(*shape)
    case = node(op, [x, np.int32(axis)], opset=26, exclusive=exclusive, reverse=reverse)
    case.check(accumulated(CUMULATIVE[op], x, axis, exclusive, reverse))


def test_nodes_that_differ_only_in_their_mode_stay_apart():
    graph = """g (float[3,2] x) => (float[3,2] a, float[3,2] b, float[3,2] c, float[3,2] d) {
        a = CumSum(x, axis)
        b = CumSum<exclusive = 1>(x, axis)
        c = CumSum<reverse = 1>(x, axis)
        d = CumSum<exclusive = 1, reverse = 1>(x, axis)
    }"""
    x = sample(3, 2)
    case = parse(graph, opset=14, x=x, axis=constant(0))
    case.check(*(accumulated(np.add, x, 0, *mode) for mode in MODES))


def test_the_axis_may_be_a_vector_of_one_element():
    x = sample(2, 4)
    node("CumSum", [x, constant([1])], opset=14).check(np.cumsum(x, 1))


@pytest.mark.parametrize("op", CUMULATIVE)
@pytest.mark.parametrize("reverse", [0, 1])
def test_an_exclusive_result_does_not_depend_on_its_own_element(op, reverse):
    x = np.array([[1, 2, 1e30, 4], [1, 2, INF, 4], [-INF, 1, 2, 3], [3, 0, 2, 5]], np.float32)
    case = node(op, [x, constant(1)], opset=26, exclusive=1, reverse=reverse)
    case.check(accumulated(CUMULATIVE[op], x, 1, exclusive=1, reverse=reverse))


@pytest.mark.parametrize(
    ("op", "dtype", "x", "expected"),
    [
        ("CumSum", np.int64, [2**60, 1, 2, -(2**60)], [2**60, 2**60 + 1, 2**60 + 3, 3]),
        ("CumSum", np.int64, [2**63 - 1, 1], [2**63 - 1, -(2**63)]),
        ("CumSum", np.int32, [2**31 - 1, 1, -1], [2**31 - 1, -(2**31), 2**31 - 1]),
        ("CumSum", np.uint64, [2**64 - 1, 2], [2**64 - 1, 1]),
        ("CumProd", np.int64, [3**20, 3**19], [3**20, 3**39]),
        ("CumProd", np.int32, [2**16, 2**15, 2], [2**16, -(2**31), 0]),
    ],
)
def test_integers_are_exact_and_wrap(op, dtype, x, expected):
    node(op, [np.array(x, dtype), constant(0)], opset=26).check(np.array(expected, dtype))


@pytest.mark.parametrize("dtype", [np.float16, bfloat16])
def test_a_sum_of_16_bit_floats_grows_beyond_their_precision(dtype):
    case = node("CumSum", [np.ones(5000, dtype), constant(0)], opset=14)
    case.check(np.arange(1, 5001).astype(dtype), rtol=0)


@pytest.mark.parametrize("shape", [(10_000_000,), (1_000_000, 2)])
def test_a_long_sum_does_not_drift(shape):
    x = np.full(shape, 0.1, np.float32)
    case = node("CumSum", [x, constant(0)], opset=14, shapes=[Shapes.FIXED])
    case.check(np.cumsum(x, 0, np.float64).astype(np.float32), rtol=2e-7)


@pytest.mark.parametrize("op", CUMULATIVE)
@pytest.mark.parametrize(
    ("shape", "axis", "error"),
    [
        ((2, 3), np.int64(2), "axis 2"),
        ((2, 3), constant(-3), "axis -3"),
        ((2, 3), np.array([0, 1]), "must have one element"),
        ((2, 3), np.zeros(0, np.int64), "must have one element"),
        ((), constant(0), "rank 1 or more"),
    ],
)
def test_a_bad_axis_is_refused(op, shape, axis, error):
    node(op, [np.ones(shape, np.float32), axis], opset=26).refused(error)


def log_softmax(x, axis):
    shifted = x.astype(np.float64) - x.max(axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def hardmax(x, axis):
    marks = np.zeros_like(x)
    np.put_along_axis(marks, x.argmax(axis, keepdims=True), 1, axis)
    return marks


NORMALIZERS = {
    "Softmax": lambda x, axis: np.exp(log_softmax(x, axis)).astype(x.dtype),
    "LogSoftmax": lambda x, axis: log_softmax(x, axis).astype(x.dtype),
    "Hardmax": hardmax,
}


@pytest.mark.parametrize("op", NORMALIZERS)
@pytest.mark.parametrize(
    ("opset", "axis", "rows"), [(1, None, 2), (11, None, 2), (11, 0, 1), (11, -2, 8), (12, 3, 24)]
)
def test_before_opset_13_the_input_is_flattened_at_axis(op, opset, axis, rows):
    x = sample(2, 4, 3, 2)
    expected = NORMALIZERS[op](x.reshape(rows, -1), 1).reshape(x.shape)
    node(op, [x], opset=opset, axis=axis).check(expected, atol=1e-6)


@pytest.mark.parametrize("op", NORMALIZERS)
@pytest.mark.parametrize("axis", [None, 0, 1, -2])
def test_from_opset_13_one_axis_is_normalized(op, axis):
    x = sample(2, 4, 3, 2)
    expected = NORMALIZERS[op](x, -1 if axis is None else axis)
    node(op, [x], opset=13, axis=axis).check(expected, atol=1e-6)


@pytest.mark.parametrize("op", NORMALIZERS)
@pytest.mark.parametrize("opset", [11, 13])
def test_empty_inputs_pass_and_axes_out_of_range_do_not(op, opset):
    for x in (sample(0, 3, 2), sample(2, 0, 3)):
        node(op, [x], opset=opset, axis=1).check(x)
    node(op, [sample(2, 3)], opset=opset, axis=-3).refused("axis -3")


def test_hardmax_marks_only_the_first_maximum():
    x = np.array([[[1, 2, 7], [7, 0, 7]], [[-INF, -INF, -INF], [-INF, -INF, -INF]]], np.float32)
    flattened = np.array([[[0, 0, 1], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]]], np.float32)
    node("Hardmax", [x], opset=11).check(flattened)
    columns = np.array([[[0, 1, 1], [1, 0, 0]], [[1, 1, 1], [0, 0, 0]]], np.float32)
    node("Hardmax", [x], opset=13, axis=1).check(columns)


def test_hardmax_counts_nan_as_the_largest():
    case = node("Hardmax", [np.array([1, NAN, INF, NAN], np.float32)], opset=13)
    case.check(np.array([0, 1, 0, 0], np.float32))


@pytest.mark.parametrize("op", ["Softmax", "LogSoftmax"])
@pytest.mark.parametrize("axis", [0, 1])
def test_large_scores_do_not_overflow(op, axis):
    x = np.array([[1e4, 1e4 + 1], [-1e4, 1e4 - 50]], np.float32)
    node(op, [x], opset=13, axis=axis).check(NORMALIZERS[op](x, axis))


def test_a_masked_score_has_no_weight_even_after_a_long_masked_prefix():
    graph = """g (float[3,40] x, float[3,40] mask) => (float[3,40] y) {
        masked = Add(x, mask)  y = Softmax(masked)
    }"""
    x = sample(3, 40)
    mask = np.where(np.arange(40) < [[1], [17], [39]], -INF, 0).astype(np.float32)
    parse(graph, opset=13, x=x, mask=mask).check(NORMALIZERS["Softmax"](x + mask, 1), atol=0)


@pytest.mark.parametrize(("shape", "axis"), [((2, 5000), 1), ((40, 70), 0), ((2, 9, 3), -2)])
def test_log_cum_sum_exp_neither_overflows_nor_loses_an_early_prefix(shape, axis):
    x = np.sort(sample(*shape, low=-2000, high=2000), axis)
    expected = np.logaddexp.accumulate(np.float64(x), axis)
    node("LogCumSumExp", [x], opset=29, axis=axis).check(np.float32(expected), rtol=2e-7)


def test_log_cum_sum_exp_of_special_values():
    x = np.float32([[-INF, -INF, 0, -40], [1, INF, INF, -INF], [INF, NAN, INF, 0]])
    y = np.float32([[-INF, -INF, 0, np.exp(-40)], [1, INF, INF, INF], [INF, NAN, NAN, NAN]])
    node("LogCumSumExp", [x], opset=29, axis=1).check(y, atol=0)


@pytest.mark.parametrize(("dtype", "gap"), [(np.float32, 30), (np.float64, 60)])
@pytest.mark.parametrize(("shape", "axis"), [((3, 5), 1), ((3, 2100), 1), ((37, 70), 0)])
def test_log_softmax_is_accurate_near_zero_and_counts_tied_maxima(dtype, gap, shape, axis):
    x = sample(*shape).round(1).astype(dtype) - gap
    lines = np.moveaxis(x, axis, -1)
    lines[:, -1] = lines[0, 1] = 0
    expected = x - np.logaddexp.reduce(np.float64(x), axis, keepdims=True)
    node("LogSoftmax", [x], opset=13, axis=axis).check(expected.astype(dtype), atol=0)
