"""Dropout and the distributions.

A bound on a statistic is five standard errors, which a sound generator passes with all but about
one seed in a million.
"""

import math
import tempfile
from pathlib import Path

import numpy as np
import pytest
from numpy.random import RandomState
from onnx import TensorProto

from testing.cases import constant, node, parse, tenon
from testing.cases.command import MODES

f32 = np.float32
COUNT = 100_000
X = np.arange(1, 25, dtype=f32).reshape(2, 3, 4)


def drawn(case):
    """The outputs of a fresh session. The case has no inputs but constants."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = case.lay_out(Path(scratch), next(iter(case.forms)), ())
        tenon("run", folder / "model.onnx", "--output-dir", folder)
        return [np.load(folder / f"{each.name}.npy") for each in case.model.graph.output]


def assert_frequency(events, chance):
    assert abs(events.mean() - chance) <= 5 * math.sqrt(chance * (1 - chance) / events.size)


@pytest.mark.parametrize(
    ("case", "mask_type"),
    [
        (node("Dropout", [X], opset=1, outputs=2, is_test=1, consumed_inputs=[0]), f32),
        (node("Dropout", [X], opset=7, outputs=2), f32),
        (node("Dropout", [X], opset=10, outputs=2, ratio=0.9), bool),
        (node("Dropout", [X, f32(7), False], opset=12, outputs=2), bool),
        (node("Dropout", [X, f32(0), True], opset=12, outputs=2), bool),
    ],
)
def test_dropout_keeps_everything_outside_training(case, mask_type):
    case.check(X, np.ones(X.shape, mask_type))


def test_dropout_6_trains_by_default():
    y, mask = drawn(
        node("Dropout", [constant(np.ones(COUNT, f32))], opset=6, outputs=2, ratio=0.75)
    )
    np.testing.assert_array_equal(y, 4 * mask, strict=True)
    # No seed can be given, so this bound is fourteen standard errors.
    assert abs(mask.mean() - 0.25) < 0.02


def test_dropout_stops_neither_folding_nor_fusion():
    w = X.reshape(4, 6) - 9
    case = parse(
        """g (float[n, 4] x) => (float[n, 6] y) {
            training = Constant<value = bool {0}>()
            weights = Dropout(w)
            product = MatMul(x, weights)
            kept, mask = Dropout(product, , training)
            y = Relu(kept)
        }""",
        opset=14,
        x=X[0],
        w=constant(w),
    )
    case.check(np.maximum(X[0] @ w, 0))
    assert case.optimized_ops() == ["tenon.Linear"]


@pytest.mark.parametrize("seed", [0, 7, 2**32 - 1])
def test_seeded_dropout_draws_as_numpy(seed):
    x = np.ones((3, 700), f32)
    mask = RandomState(seed).rand(*x.shape) >= 0.5
    node("Dropout", [x, None, True], opset=13, outputs=2, seed=seed).check(2 * x * mask, mask)


def test_each_run_of_a_session_draws_on(tmp_path):
    case = node("RandomNormal", [], opset=1, shape=[3], seed=5.0)
    for run, expected in enumerate(f32(RandomState(5).randn(3, 3))):
        folder = case.lay_out(tmp_path, "fixed", [expected])
        (folder / "test_data_set_0").rename(folder / f"test_data_set_{run + 1}")
    for mode in MODES.values():
        tenon("verify", tmp_path, *mode)


def test_each_trip_of_a_loop_draws_anew():
    case = parse(
        """g () => (float[4, 2] y) {
            y = Loop<body = trip (int64 i, bool go) => (bool again, float[2] draw) {
                again = Identity(go)
                draw = RandomUniform<shape = [2], seed = 3.0>()
            }>(trips, yes)
        }""",
        opset=16,
        trips=constant(4),
        yes=constant(True),
    )
    case.check(f32(RandomState(3).rand(4, 2)))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("RandomNormal", [], {"shape": [99]}),
        ("RandomUniform", [], {"shape": [99]}),
        ("RandomNormalLike", [np.zeros(99)], {}),
        ("RandomUniformLike", [np.zeros(99)], {}),
        ("Bernoulli", [np.full(99, 0.5)], {}),
        ("Multinomial", [np.zeros((99, 2))], {}),
        ("Dropout", [np.ones(99), 0.5, True], {}),
    ],
)
def test_only_one_seed_repeats_the_draws(op, inputs, attributes):
    def draw(seed):
        case = node(op, [constant(each) for each in inputs], opset=22, seed=seed, **attributes)
        return drawn(case)[0].tobytes()

    seeds = [1, 2, -1, 2**32 + 1] if op == "Dropout" else [1.0, 1.25, 1.5, -1.0, 1e30]
    assert draw(seeds[-1]) == draw(seeds[-1])
    assert len({draw(seed) for seed in [*seeds, None, None]}) == len(seeds) + 2


def test_normal_distribution():
    (x,) = drawn(node("RandomNormal", [], opset=1, shape=[COUNT], mean=3.0, scale=2.0, seed=0.5))
    for deviations in (-3, -1, 0, 0.5, 2):
        assert_frequency(x < 3 + 2 * deviations, (1 + math.erf(deviations / math.sqrt(2))) / 2)
    assert_frequency((x[::2] < 3) == (x[1::2] < 3), 0.5)


def test_uniform_distribution():
    (x,) = drawn(node("RandomUniform", [], opset=1, shape=[COUNT], low=-2.0, high=6.0, seed=0.5))
    for limit in (-2, -1.9, 0, 3, 6):
        assert_frequency(x < limit, (limit + 2) / 8)


def test_rounding_does_not_leave_the_range():
    bounds = {"low": 2048.5, "high": 2054.0, "dtype": TensorProto.FLOAT16}
    (x,) = drawn(node("RandomUniform", [], opset=1, shape=[999], seed=1.0, **bounds))
    assert set(x) == {2050, 2052}


def test_bernoulli_distribution():
    chances = [0, 0.01, 0.3, 1]
    given = constant(np.repeat(chances, COUNT).reshape(4, -1), f32)
    (x,) = drawn(node("Bernoulli", [given], opset=15, dtype=TensorProto.BOOL, seed=2.0))
    for events, chance in zip(x, chances, strict=True):
        assert_frequency(events, chance)


def test_multinomial_distribution():
    logits = [np.log([1, 2, 5]) + 1000, [-np.inf, -800, -np.inf], [np.inf, 0, np.inf]]
    chances = [[1 / 8, 2 / 8, 5 / 8], [0, 1, 0], [0.5, 0, 0.5]]
    (x,) = drawn(node("Multinomial", [constant(logits)], opset=7, sample_size=COUNT, seed=2.0))
    for (row, outcome), chance in np.ndenumerate(chances):
        assert_frequency(x[row] == outcome, chance)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        (node("Dropout", [X, f32(1), True], opset=13), "ratio must be at least 0 and below 1"),
        (node("Dropout", [X, f32(np.nan), True], opset=13), "ratio must be"),
        (node("Dropout", [X, f32([]), True], opset=13), "ratio must have one element"),
        (node("Dropout", [X, None, constant([False] * 2)], opset=13), "training_mode must have"),
        (node("Bernoulli", [f32([0.5, 1.5])], opset=15), "1.5 is not a probability"),
        (node("Multinomial", [f32([[0, 1], [0, np.nan]])], opset=7), "row 1: a logit is NaN"),
        (node("Multinomial", [f32([[-np.inf]])], opset=7), "no class can be drawn"),
        (node("Multinomial", [f32([[]])], opset=7), "no class can be drawn"),
        (node("RandomNormal", [], opset=1, shape=[-1]), "-1 is below 0"),
        (node("RandomUniformLike", [np.int32([1])], opset=1), "cannot be int32"),
    ],
)
def test_refusals(case, message):
    case.refused(message)
