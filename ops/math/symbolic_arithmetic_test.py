"""Arithmetic on shapes is followed at load, and never says more than is true."""

import numpy as np
import pytest

from testing.cases import constant, parse

# The name of the first extent that has no formula.
UNKNOWN = "?1"


@pytest.mark.parametrize(
    ("nodes", "inferred", "actual"),
    [
        ("t = Add(s, s)", ["2*n", 12], [6, 12]),
        ("a = Mul(s, two)  t = Div(a, two)", ["n", 6], [3, 6]),
        ("a = Neg(s)  t = Abs(a)", ["n", 6], [3, 6]),
        ("t = Max(s, minus_one, zero)", ["n", 6], [3, 6]),
        ("a = Add(s, two)  t = Min(a, s)", ["n", 6], [3, 6]),
        ("a = Mul(s, two)  t = Mod(a, two)", [0, 0], [0, 0]),
        # How PyTorch exports `expand`.
        ("c = Equal(s, minus_one)  t = Where(c, two, s)", ["n", 6], [3, 6]),
        ("c = Equal(s, s)  t = Where(c, s, two)", ["n", 6], [3, 6]),
        ("c = Equal(s, two)  t = Where(c, zero, s)", [UNKNOWN, 6], [3, 6]),
        ("c = Less(s, zero)  t = Where(c, two, s)", ["n", 6], [3, 6]),
        ("c = Greater(s, minus_one)  t = Where(c, s, two)", ["n", 6], [3, 6]),
        ("c = GreaterOrEqual(s, zero)  t = Where(c, s, two)", ["n", 6], [3, 6]),
        ("a = Less(s, zero)  c = Not(a)  t = Where(c, s, two)", ["n", 6], [3, 6]),
        # An extent may be zero.
        ("c = Greater(s, zero)  t = Where(c, s, two)", [UNKNOWN, 6], [3, 6]),
        ("c = LessOrEqual(s, zero)  t = Where(c, two, s)", [UNKNOWN, 6], [3, 6]),
        ("c = Less(s, two)  t = Where(c, s, s)", ["n", 6], [3, 6]),
        (
            "a = Less(s, two)  b = Less(s, zero)  c = And(a, b)  t = Where(c, s, two)",
            [2, 2],
            [2, 2],
        ),
        (
            "a = Less(s, two)  b = Equal(s, s)  c = Or(a, b)  t = Where(c, s, two)",
            ["n", 6],
            [3, 6],
        ),
    ],
)
def test_the_shape_that_they_compute_is_known(nodes, inferred, actual):
    case = parse(
        f"g (float[n,6] x) => (float[] y) {{ s = Shape(x)  {nodes}  y = ConstantOfShape(t) }}",
        opset=16,
        x=np.zeros((3, 6), np.float32),
        minus_one=constant(-1),
        zero=constant(0),
        two=constant(2),
    )
    assert case.inspect()["nodes"][-1]["outputs"][0]["shape"] == inferred
    case.check(np.zeros(actual, np.float32))


def test_int32_wraps_as_it_does_in_the_kernel():
    graph = "g () => (bool y) { sum = Add(large, large)  y = Less(sum, large) }"
    parse(graph, opset=16, large=constant(2**31 - 1, np.int32)).check(np.array(True))
