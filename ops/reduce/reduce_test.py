"""What the conformance suite leaves out of the Reduce operators, ArgMax and ArgMin."""

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, parse

INF, NAN = np.inf, np.nan
FLOATS = [np.float32, np.float64]
NUMPY = {
    "ReduceL1": lambda x, **how: np.abs(x).sum(**how),
    "ReduceL2": lambda x, **how: np.sqrt((x * x).sum(**how)),
    "ReduceLogSum": lambda x, **how: np.log(x.sum(**how)),
    "ReduceLogSumExp": np.logaddexp.reduce,
    "ReduceMax": lambda x, **how: x.max(initial=-INF, **how),
    "ReduceMean": lambda x, **how: x.sum(**how) / np.maximum(np.ones_like(x).sum(**how), 1),
    "ReduceMin": lambda x, **how: x.min(initial=INF, **how),
    "ReduceProd": np.prod,
    "ReduceSum": np.sum,
    "ReduceSumSquare": lambda x, **how: (x * x).sum(**how),
}


def uniform(shape, low=-2, high=2, dtype=np.float32):
    return np.random.default_rng(0).uniform(low, high, shape).astype(dtype)


def in_numpy(op, x, axes, keepdims=False):
    with np.errstate(all="ignore"):
        result = NUMPY[op](x.astype(np.float64), axis=tuple(axes), keepdims=keepdims)
        return np.asarray(result).astype(x.dtype)


def check_all(x, axes, *, attributes="keepdims = 0", means=None, rtol=1e-5):
    """Every Reduce operator in one graph. `means` is what the axes stand for, if not themselves."""
    kind = "float" if x.dtype == np.float32 else "double"
    case = parse(
        f"""g ({kind}[] x, int64[n] axes) => ({", ".join(f"{kind}[] {op}" for op in NUMPY)}) {{
            {" ".join(f"{op} = {op} <{attributes}> (x, axes)" for op in NUMPY)}
        }}""",
        opset=20,
        x=x,
        axes=np.array(axes, np.int64),
    )
    case.check(*(in_numpy(op, x, axes if means is None else means) for op in NUMPY), rtol=rtol)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(
    ("shape", "axes"),
    [
        ((3, 2100), [-1]),
        ((150, 300), [0]),
        ((40001,), [0]),
        ((3, 4, 5, 6, 7), [3, 1]),
        ((3, 4, 5, 6, 7), [0, -1, 2]),
        ((3, 1, 5), [1]),
        ((2, 0, 3), [1]),
        ((2, 0, 3), [2]),
        ((0, 0), [0, 1]),
    ],
)
def test_any_axes_at_run_time(shape, axes, dtype):
    check_all(uniform(shape, 0.99, 1.01, dtype), axes)


@pytest.mark.parametrize("keepdims", [0, 1])
def test_even_the_number_of_axes_may_be_unknown_at_load(keepdims):
    x = uniform((2, 3, 4))
    case = node("ReduceMin", [x, np.array([2, 0])], opset=18, keepdims=keepdims)
    case.check(x.min((0, 2), keepdims=bool(keepdims)))


@pytest.mark.parametrize("shape", [(), (2, 3)])
def test_empty_axes_mean_all(shape):
    check_all(uniform(shape, 1, 2), [], means=range(len(shape)))


@pytest.mark.parametrize("dtype", FLOATS)
def test_reducing_no_axis_still_does_the_other_steps(dtype):
    check_all(uniform((2, 3), dtype=dtype), [], attributes="noop_with_empty_axes = 1")


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("axis", [0, 1])
def test_nan_and_infinities(axis, dtype):
    rows = [
        [NAN, 1, 2],
        [1, INF, NAN],
        [-INF, NAN, -INF],
        [INF, 1, INF],
        [INF, -INF, 1],
        [-INF, -INF, -INF],
        [-INF, 2, -INF],
        [0, 0, 0],
    ]
    check_all(np.moveaxis(np.array(rows, dtype), 1, axis), [axis])


@pytest.mark.parametrize(
    ("op", "dtype", "values", "expected"),
    [
        ("ReduceLogSumExp", np.float32, [1000, 1000], 1000 + np.log(2)),
        ("ReduceLogSumExp", np.float64, [-1e4, -1e4], -1e4 + np.log(2)),
        ("ReduceLogSumExp", np.float32, [-INF] * 3000 + [5], 5),
        ("ReduceLogSumExp", np.int64, [2**60 + 1, 0], 2**60 + 1),
        ("ReduceLogSumExp", np.int32, [], -(2**31)),
        ("ReduceLogSum", np.int32, [2**31 - 1] * 2, 22),
        ("ReduceLogSum", np.int32, [-1], 0),
        ("ReduceL2", np.float32, [3e30, -4e30], 5e30),
        ("ReduceL2", np.float32, [3e-30, -4e-30], 5e-30),
        ("ReduceL2", np.float16, [300, 400], 500),
        ("ReduceL2", np.int32, [300_000, -400_000], 500_000),
        ("ReduceL2", np.uint32, [2**32 - 1] * 2, 2**32 - 1),
        ("ReduceL1", np.int64, [-(2**53), 1], 2**53 + 1),
        ("ReduceL1", np.int32, [-(2**31)], -(2**31)),
        ("ReduceProd", np.float32, [2.0**100, 2.0**-100] * 100, 1),
        ("ReduceProd", np.int64, [2**27 + 1, 2**27 + 1], (2**27 + 1) ** 2),
        ("ReduceProd", np.int32, [2**16, 2**15], -(2**31)),
        ("ReduceSum", np.float16, [1] * 4096, 4096),
        ("ReduceSum", np.int64, [2**53, 1], 2**53 + 1),
        ("ReduceSum", np.int32, [2**31 - 1, 1], -(2**31)),
        ("ReduceSumSquare", np.int64, [-(2**30), 1], 2**60 + 1),
        ("ReduceMean", np.int64, [2**63 - 1, 2**63 - 3], 2**63 - 2),
        ("ReduceMean", np.uint64, [2**64 - 1, 2**64 - 3], 2**64 - 2),
        ("ReduceMean", np.int32, [-3, 0], -1),
        ("ReduceMean", np.int32, [], 0),
        ("ReduceMax", np.uint64, [2**64 - 2, 2**64 - 1], 2**64 - 1),
        ("ReduceMax", np.int8, [], -128),
        ("ReduceMin", np.int64, [], 2**63 - 1),
        ("ReduceMax", np.bool_, [], False),
        ("ReduceMin", np.bool_, [], True),
    ],
)
def test_ends_of_the_range(op, dtype, values, expected):
    case = node(op, [np.array(values, dtype)], opset=20, keepdims=0)
    case.check(np.array(expected, dtype), atol=0)


@pytest.mark.parametrize(("shape", "axis"), [((2, 10**7), 1), ((10**7, 2), 0), ((10**5, 100), 0)])
def test_long_sums_stay_accurate(shape, axis):
    tenth, count = np.float32(0.1), shape[axis]
    case = parse(
        """g (float term, int64[2] shape)
            => (float[n] sum, float[n] mean, float[n] l2, float[n] log_sum_exp) {
            x = Expand(term, shape)
            sum = ReduceSum <keepdims = 0> (x, axes)
            mean = ReduceMean <keepdims = 0> (x, axes)
            l2 = ReduceL2 <keepdims = 0> (x, axes)
            log_sum_exp = ReduceLogSumExp <keepdims = 0> (x, axes)
        }""",
        opset=18,
        term=tenth,
        shape=np.array(shape),
        axes=constant([axis]),
    )
    expected = [0.1 * count, 0.1, 0.1 * np.sqrt(count), 0.1 + np.log(count)]
    case.check(*(np.full(shape[1 - axis], each, np.float32) for each in expected), rtol=1e-6)


def test_at_opset_17_only_reduce_sum_takes_axes_as_an_input():
    x = uniform((2, 3, 4))
    case = parse(
        """g (float[2,3,4] x) => (float[2,1,4] sum, float[2,3] l1, float[1,3,1] log_sum_exp) {
            sum = ReduceSum(x, axes)
            l1 = ReduceL1 <axes = [2], keepdims = 0> (x)
            log_sum_exp = ReduceLogSumExp <axes = [0, -1]> (x)
        }""",
        opset=17,
        x=x,
        axes=constant([1]),
    )
    case.check(
        in_numpy("ReduceSum", x, [1], keepdims=True),
        in_numpy("ReduceL1", x, [2]),
        in_numpy("ReduceLogSumExp", x, [0, 2], keepdims=True),
    )


@pytest.mark.parametrize("op", NUMPY)
def test_a_transpose_sinks_past_a_reduction(op):
    x = uniform((2, 3, 4), 1, 2)
    case = parse(
        f"""g (float[2,3,4] x) => (float[2,3] y) {{
            turned = Transpose <perm = [0, 2, 1]> (x)
            y = {op} <keepdims = 0> (turned, axes)
        }}""",
        opset=18,
        x=x,
        axes=constant([1]),
    )
    case.check(in_numpy(op, x, [2]))
    assert case.optimized_ops() == [op]


@pytest.mark.parametrize(
    ("op", "expected"), [("ReduceProd", 30), ("ReduceSum", 10), ("ReduceMax", 5), ("ReduceMin", 2)]
)
def test_a_reduced_shape(op, expected):
    case = parse(
        f"""g (float[n,3,m] x) => (int64[k] y) {{
            shape = Shape(x)
            length = {op}(shape)
            y = Expand(one, length)
        }}""",
        opset=18,
        x=uniform((2, 3, 5)),
        one=constant(1),
    )
    case.check(np.ones(expected, np.int64))


@pytest.mark.parametrize(
    ("axes", "error"),
    [([2], "out of range"), ([-3], "out of range"), ([1, -1], "twice"), ([0, 1, 1], "3 axes")],
)
def test_bad_axes_are_refused(axes, error):
    node("ReduceMin", [uniform((2, 3)), np.array(axes)], opset=18).refused(error)


@pytest.mark.parametrize("keepdims", [0, 1])
@pytest.mark.parametrize("axis", [0, -1])
def test_a_scalar_has_an_axis_as_in_pytorch(axis, keepdims):
    x = np.array(1.5, np.float32)
    check_all(x, [axis], attributes=f"keepdims = {keepdims}", means=[])
    node("ReduceSumSquare", [x], opset=13, axes=[axis], keepdims=keepdims).check(x * x)


@pytest.mark.parametrize("axes", [[1], [-2]])
def test_a_scalar_has_no_other_axis(axes):
    node("ReduceMin", [uniform(()), np.array(axes)], opset=18).refused("out of range for a scalar")


@pytest.mark.parametrize("last", [0, 1])
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(("op", "find"), [("ArgMax", np.argmax), ("ArgMin", np.argmin)])
def test_search_with_ties_and_nan(op, find, axis, dtype, last):
    lines = np.round(uniform((6, 7001), -500, 500, dtype))
    lines[1, [70, 2000, 6999]] = [INF, NAN, NAN]
    lines[2], lines[3] = -INF, INF
    lines[4] = np.copysign(0, lines[4])
    x = np.moveaxis(lines, 1, axis)
    expected = 7000 - find(lines[:, ::-1], 1) if last else find(lines, 1)
    case = node(
        op, [x], opset=13, shapes=[Shapes.FIXED], axis=axis, keepdims=0, select_last_index=last
    )
    case.check(expected)


def test_search_tells_large_integers_apart():
    node("ArgMax", [np.array([2**62, 2**62 + 1, 2**62])], opset=13).check(np.array([1]))


def test_search_of_an_empty_batch():
    node("ArgMin", [uniform((0, 3))], opset=13, axis=1).check(np.zeros((0, 1), np.int64))


@pytest.mark.parametrize(
    ("shape", "axis", "error"), [((2, 0), 1, "no element"), ((2, 3), 2, "axis"), ((), 0, "axis")]
)
def test_bad_searches_are_refused(shape, axis, error):
    node("ArgMax", [uniform(shape)], opset=13, axis=axis).refused(error)


@pytest.mark.parametrize("op", ["ArgMax", "ArgMin"])
@pytest.mark.parametrize(("axis", "keepdims"), [(0, 1), (-1, 0)])
def test_the_first_version_searches_a_scalar(op, axis, keepdims):
    case = node(op, [uniform(())], opset=9, shapes=[Shapes.FIXED], axis=axis, keepdims=keepdims)
    case.check(np.array(0))
