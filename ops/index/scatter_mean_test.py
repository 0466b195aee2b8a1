"""The scatters' reduction "mean", in which the element that is there counts once."""

import numpy as np
import pytest

from testing.cases import node, reference_outputs

INF, NAN = np.inf, np.nan


@pytest.mark.parametrize(
    ("dtype", "held", "updates", "mean"),
    [
        (np.int32, -1, [-1, -2], -2),
        (np.int8, 127, [127, 126], 126),
        (np.int64, 2**63 - 1, [2**63 - 1, 2**63 - 4], 2**63 - 2),
        (np.int64, -(2**63), [-(2**63), 1 - 2**63], -(2**63)),
        (np.uint64, 2**64 - 1, [2**64 - 1, 2**64 - 7], 2**64 - 3),
        (np.float16, 60000, [60000, 60000], 60000),
        (np.float32, 3e38, [3e38, 3e38], 3e38),
        (np.float64, 1.5e308, [1.5e308, 1.5e308], 1.5e308),
        (np.float32, 1, [INF, 2], INF),
        (np.float32, -INF, [INF, 2], NAN),
    ],
)
def test_no_sum_overflows_and_integers_round_down(dtype, held, updates, mean):
    inputs = [np.array([7, held], dtype), np.array([1, -1]), np.array(updates, dtype)]
    node("ScatterElements", inputs, opset=29, reduction="mean").check(np.array([7, mean], dtype))


@pytest.mark.parametrize("width", [0, 1, 300])
def test_each_slice_has_its_own_count(width):
    random = np.random.default_rng(0)
    data, updates = (np.float32(random.uniform(1, 2, (rows, width))) for rows in (5, 6))
    indices = np.int32([[3], [0], [-2], [4], [3], [0]])
    case = node("ScatterND", [data, indices, updates], opset=29, reduction="mean")
    case.check(*reference_outputs(case))


@pytest.mark.parametrize(
    ("dtype", "opset", "error"),
    [
        (np.bool_, 29, "needs integers or floats"),
        (np.complex64, 29, "needs integers or floats"),
        (np.float32, 28, "mean"),
    ],
)
def test_refusals(dtype, opset, error):
    x = np.ones(1, dtype)
    node("ScatterElements", [x, [0], x], opset=opset, reduction="mean").refused(error)
