import numpy as np
import pytest

from testing.cases import constant, node, parse

RANDOM = np.random.default_rng(0)
IMAGE, FILTERS = (1, 32, 20, 20), (32, 32, 3, 3)


def convolved(x, w):
    windows = np.lib.stride_tricks.sliding_window_view(x.astype(float), (3, 3), (2, 3))
    return np.float32(np.einsum("ncyxij,fcij->nfyx", windows, w.astype(float)))


@pytest.mark.parametrize(
    "w", [np.ones(FILTERS), np.full(FILTERS, 0.125), RANDOM.integers(-99, 99, FILTERS)]
)
def test_filters_that_count_stay_exact(w):
    mask = np.float32(RANDOM.random(IMAGE) < 0.003)
    node("Conv", [mask, constant(w, np.float32)], opset=18).check(
        convolved(mask, w), rtol=0, atol=0
    )


def test_a_huge_fill_stays_out_of_other_windows():
    x, w = np.float32(RANDOM.normal(size=IMAGE)), np.float32(RANDOM.uniform(0, 1, FILTERS))
    x[..., 11:] = -1e9
    case = node("Conv", [x, constant(w)], opset=18)
    assert "WinogradConv" in str(case.inspect("--optimized"))
    case.check(convolved(x, w), atol=1e-4)


@pytest.mark.parametrize("outlier", [1e2, 1e3, 1e5, 1e30])
def test_an_error_follows_only_its_own_window(outlier):
    x, w = np.float32(RANDOM.normal(size=IMAGE)), np.float32(RANDOM.normal(size=FILTERS))
    x[..., 3, 6], x[..., 2, 9, 13] = outlier, -outlier
    clean = convolved(np.abs(x), np.abs(w)) < 400
    graph = "g (float[1,32,20,20] x) => (y) { c = Conv(x, w) y = Where(clean, c, zero) }"
    constants = {"w": constant(w), "clean": constant(clean), "zero": constant(0, np.float32)}
    expected = np.where(clean, convolved(x, w), 0)
    parse(graph, opset=18, x=x, **constants).check(expected, rtol=0, atol=1e-5 * 100)


def test_a_window_of_zeros_gives_exactly_the_bias():
    x, w = np.float32(RANDOM.normal(size=IMAGE)), np.float32(RANDOM.normal(size=FILTERS))
    x[..., 5:] = 0
    bias = np.float32(RANDOM.normal(size=(32, 1, 1)) * 1e-6)
    graph = """g (float[1,32,20,20] x) => (y) <int64[1] first = {5}, int64[1] end = {99},
        int64[1] axis = {3}> { c = Conv(x, w, b) y = Slice(c, first, end, axis) }"""
    case = parse(graph, opset=18, x=x, w=constant(w), b=constant(bias.ravel()))
    case.check(np.broadcast_to(bias, (1, 32, 18, 13)), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("filters", "attributes"),
    [
        ((32, 3, 3, 3), {}),
        ((32, 16, 3, 3), {"group": 2}),
        ((32, 32, 3, 3), {"strides": [2, 2]}),
        ((32, 32, 3, 1), {}),
    ],
)
def test_a_shape_that_cannot_gain_does_not_link_the_method(filters, attributes):
    x = np.float32(RANDOM.normal(size=(1, filters[1] * attributes.get("group", 1), 20, 20)))
    case = node(
        "Conv", [x, constant(RANDOM.normal(size=filters), np.float32)], opset=18, **attributes
    )
    assert "tenon.ChannelLastConv" in case.optimized_ops()
