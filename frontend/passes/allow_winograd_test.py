import numpy as np
import pytest

from testing.cases import constant, node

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
    assert "winograd=1" in str(case.inspect("--optimized"))
    case.check(convolved(x, w), atol=1e-4)
