"""The pools, and MaxUnpool."""

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, onnxruntime_outputs, parse


def distinct(*shape):
    size = int(np.prod(shape))
    return np.float32(np.random.default_rng(shape).permutation(size).reshape(shape) - size / 2) / 8


def line(*values):
    return np.float32([[values]])


WINDOWS = {
    "1-D": ((2, 3, 11), {"kernel_shape": [3], "strides": [2], "pads": [1, 2]}),
    "many channels": ((2, 83, 4, 5), {"kernel_shape": [2, 3], "pads": [1, 1, 0, 2]}),
    "3-D": ((2, 2, 4, 5, 6), {"kernel_shape": [2, 3, 2], "strides": [1, 2, 3]}),
    "dilated": ((1, 2, 8, 9), {"kernel_shape": [2, 3], "dilations": [3, 2], "pads": [1, 1, 1, 1]}),
    "odd SAME_LOWER": (
        (1, 2, 5, 6),
        {"kernel_shape": [4, 3], "strides": [2, 2], "auto_pad": "SAME_LOWER"},
    ),
    "odd SAME_UPPER": (
        (1, 2, 5, 6),
        {"kernel_shape": [4, 3], "strides": [2, 2], "auto_pad": "SAME_UPPER"},
    ),
    # The last window of a column would start in the padding. That of a row only overhangs.
    "ceil_mode": (
        (1, 2, 5, 6),
        {"kernel_shape": [2, 3], "strides": [2, 2], "pads": [1, 0, 1, 0], "ceil_mode": 1},
    ),
}
POOLS = {
    "max": ("MaxPool", {}),
    "row-major indices": ("MaxPool", {"outputs": 2}),
    "column-major indices": ("MaxPool", {"outputs": 2, "storage_order": 1}),
    "mean": ("AveragePool", {}),
    "2-norm": ("LpPool", {}),
    "3-norm": ("LpPool", {"p": 3}),
}


@pytest.mark.parametrize(("shape", "window"), WINDOWS.values(), ids=WINDOWS)
@pytest.mark.parametrize(("op", "attributes"), POOLS.values(), ids=POOLS)
def test_pool(op, attributes, shape, window):
    case = node(op, [distinct(*shape)], opset=22, **window, **attributes)
    case.check(*onnxruntime_outputs(case))


def test_mean_counts_padding_but_not_what_overhangs_it():
    window = {"kernel_shape": [3], "strides": [2], "pads": [1, 0], "ceil_mode": 1}
    case = node("AveragePool", [line(3, 6, 9, 12, 15)], opset=22, count_include_pad=1, **window)
    case.check(line(3, 9, 13.5))


def test_ceil_mode_adds_no_window_to_valid():
    window = {"kernel_shape": [2], "strides": [2], "ceil_mode": 1, "auto_pad": "VALID"}
    node("MaxPool", [line(0, 1, 2, 3, 4)], opset=22, **window).check(line(1, 3))


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool", "LpPool"])
@pytest.mark.parametrize(
    ("kernel", "stride", "ceil_mode"),
    [(4, 1, 0), (4, 2, 0), (4, 4, 0), (5, 2, 0), (6, 2, 0), (5, 2, 1)],
)
def test_a_window_longer_than_the_input(op, kernel, stride, ceil_mode):
    window = f"kernel_shape = [2, {kernel}], strides = [1, {stride}], ceil_mode = {ceil_mode}"
    graph = f"""g (float[2, 3, 4, w] x) => (float[] y, int64[4] shape) {{
        y = {op} <{window}> (x)
        shape = Shape(y)
    }}"""
    case = parse(graph, opset=22, x=distinct(2, 3, 4, 3))
    case.check(*onnxruntime_outputs(case))


def test_same_padding_counts_dilation():
    window = {"kernel_shape": [2], "dilations": [2], "auto_pad": "SAME_UPPER"}
    node("MaxPool", [line(1, 2, 3, 4)], opset=22, **window).check(line(2, 3, 4, 3))


def test_an_empty_axis_is_refused():
    node("MaxPool", [line()], opset=22, kernel_shape=[2], strides=[2]).refused("does not fit")


def test_max_takes_the_first_of_equals_and_any_nan():
    x = line(2, 2, -np.inf, -np.inf, 1, np.nan)
    case = node("MaxPool", [x], opset=22, outputs=2, kernel_shape=[2], strides=[2])
    case.check(line(2, -np.inf, np.nan), np.int64([[[0, 2, 5]]]))


def test_padding_is_never_the_maximum():
    case = node("MaxPool", [np.int8([[[-128, -5]]])], opset=22, kernel_shape=[2], pads=[1, 1])
    case.check(np.int8([[[-128, -5, -5]]]))


@pytest.mark.parametrize(
    ("op", "attributes", "expected"),
    [
        ("AveragePool", {"kernel_shape": [1000, 1000]}, 0.1),
        ("GlobalAveragePool", {}, 0.1),
        ("GlobalLpPool", {}, 100),
    ],
)
def test_long_sums_stay_accurate(op, attributes, expected):
    x = np.full((1, 1, 1000, 1000), 0.1, np.float32)
    case = node(op, [x], opset=22, shapes=[Shapes.FIXED], **attributes)
    case.check(np.full((1, 1, 1, 1), expected, np.float32))


@pytest.mark.parametrize(
    ("values", "p", "norm"),
    [
        ([3e200, -4e200], 2, 5e200),
        ([3e-200, 4e-200], 2, 5e-200),
        ([-1e4, 1], 1000, 1e4),
        ([-1, -2], 1, 3),
        ([0, 0], 3, 0),
        ([1, -np.inf], 3, np.inf),
        ([np.inf, np.nan], 2, np.nan),
        ([], 2, 0),
    ],
)
def test_norm_of_extreme_values(values, p, norm):
    case = node("GlobalLpPool", [np.float64([[values]])], opset=22, p=p)
    case.check(np.float64([[[norm]]]), atol=0)


@pytest.mark.parametrize(
    ("op", "attributes", "expected"),
    [
        ("LpPool", {"kernel_shape": [2]}, line(9, 25)),
        ("LpPool", {}, line(36)),
        ("GlobalLpPool", {}, line(36)),
    ],
)
def test_first_versions_take_a_fractional_p(op, attributes, expected):
    node(op, [line(1, -4, 9)], opset=1, p=0.5, **attributes).check(expected)


@pytest.mark.parametrize("shape", [(2, 3), (2, 3, 5), (2, 19, 3, 4), (1, 2, 3, 2, 4), (0, 2, 3)])
def test_global_pools(shape):
    x = distinct(*shape)
    spatial = {"axis": tuple(range(2, x.ndim)), "keepdims": True}
    node("GlobalAveragePool", [x], opset=22).check(x.mean(**spatial))
    node("GlobalMaxPool", [x], opset=22).check(x.max(**spatial))


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool", "LpPool"])
def test_empty_batch(op):
    node(op, [distinct(0, 2, 5)], opset=22, kernel_shape=[2]).check(distinct(0, 2, 4))


@pytest.mark.parametrize(
    ("op", "opset", "attributes", "message"),
    [
        ("MaxPool", 22, {"kernel_shape": []}, "kernel_shape is empty"),
        ("MaxPool", 22, {"kernel_shape": [2, 2]}, "kernel_shape must have 1 values"),
        ("MaxPool", 22, {"kernel_shape": [2], "storage_order": 2}, "storage_order"),
        ("MaxPool", 22, {"kernel_shape": [2], "pads": [-1, 0]}, "pads"),
        ("AveragePool", 22, {"kernel_shape": [5]}, "spans 5 does not fit"),
        ("LpPool", 22, {"kernel_shape": []}, "kernel_shape is empty"),
        ("LpPool", 22, {"kernel_shape": [2], "p": 0}, "`p`"),
        ("GlobalLpPool", 1, {"p": -1.0}, "p must be positive"),
    ],
)
def test_refuses(op, opset, attributes, message):
    node(op, [line(1, 2, 3)], opset=opset, **attributes).refused(message)


@pytest.mark.parametrize("shape", [(2, 3, 4, 6), (2, 3, 5, 7), (1, 1, 5, 4)])
def test_unpooling_puts_maxima_back(shape):
    x = distinct(*shape)
    case = parse(
        """g (float[n, c, h, w] x) => (float[n, c, h, w] y) {
            peaks, places = MaxPool <kernel_shape = [2, 2], strides = [2, 2]> (x)
            shape = Shape (x)
            y = MaxUnpool <kernel_shape = [2, 2], strides = [2, 2]> (peaks, places, shape)
        }""",
        opset=22,
        x=x,
    )
    (peaks,) = onnxruntime_outputs(
        node("MaxPool", [x], opset=22, kernel_shape=[2, 2], strides=[2, 2])
    )
    case.check(np.where(np.isin(x, peaks), x, 0))


def test_unpooling_counts_through_the_stated_shape():
    inputs = [np.float32([[[1, 2], [3, 4]]]), [[[1, 2], [4, 7]]], [1, 2, 5]]
    case = node("MaxUnpool", inputs, opset=22, kernel_shape=[2], strides=[2])
    case.check(*onnxruntime_outputs(case))


def test_unpooling_cuts_pads_and_keeps_the_last_of_a_repeated_index():
    case = node(
        "MaxUnpool", [line(1, 2, 3), [[[1, 1, 2]]]], opset=22, kernel_shape=[3], pads=[1, 1]
    )
    case.check(line(0, 2, 3))


@pytest.mark.parametrize(
    ("indices", "shape", "message"),
    [
        ([0, 3], None, "index 3 is out of range"),
        ([0, -1], None, "index -1 is out of range"),
        ([0], None, "do not match values"),
        ([0, 1], [1, 2, 3], "must keep the rank, batch and channels"),
        ([0, 1], [3], "must keep the rank, batch and channels"),
        ([0, 1], [1, 1, 0], "no room"),
    ],
)
def test_unpooling_refuses(indices, shape, message):
    inputs = [line(1, 2), [[indices]], shape and constant(shape)]
    node("MaxUnpool", inputs, opset=22, kernel_shape=[2]).refused(message)
