import numpy as np
import pytest

from testing.cases import node


@pytest.mark.parametrize("shape", [(1, 1), (2, 3, 4, 4), (5000, 3, 3), (300, 300), (0, 2, 2)])
def test_against_numpy(shape):
    x = np.random.default_rng(0).normal(size=shape) / np.sqrt(shape[-1] / np.e)
    node("Det", [x], opset=22).check(np.linalg.det(x), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        (np.zeros((0, 0)), 1),
        ([[0, 1], [1, 0]], -1),
        ([[0, 1, 0], [0, 0, 1], [1, 0, 0]], 1),
        ([[1, 2], [2, 4]], 0),
        ([[0, 1], [0, 2]], 0),
        ([[1e-20, 1, 1], [1, 1, 2], [1, 2, 1]], 2),
        (np.diag([1e200, 1e200, 1e-200, 1e-200]), 1),
        (np.diag([1e200, -1e200]), -np.inf),
        (np.diag([np.inf, 2]), np.inf),
        ([[0, 1], [np.nan, 2]], np.nan),
    ],
)
def test_edge_values(matrix, expected):
    node("Det", [np.float64(matrix)], opset=11).check(np.float64(expected))


@pytest.mark.parametrize(
    ("shape", "message"), [((2, 2, 3), "are not square"), ((3,), "must have rank 2 or more")]
)
def test_refusals(shape, message):
    node("Det", [np.ones(shape, np.float32)], opset=22).refused(message)
