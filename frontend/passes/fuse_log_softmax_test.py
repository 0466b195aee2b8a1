import numpy as np
import pytest

from testing.cases import check_rewrite, parse


def spelled_out(max_of="[1]", sum_of="[1]", keepdims=1, outputs="y"):
    return f"""g (float[3,3] x) => ({outputs}) {{
        top = ReduceMax<axes = {max_of}>(x)
        shifted = Sub(x, top)
        weights = Exp(shifted)
        sum = ReduceSum<axes = {sum_of}, keepdims = {keepdims}>(weights)
        log = Log(sum)
        y = Sub(shifted, log)
    }}"""


@pytest.mark.parametrize("sum_of", ["[1]", "[-1]"])
def test_it_is_accurate_near_zero_with_or_without_optimisation(sum_of):
    x = np.float32([[0, -20, -30], [-40, 0, -25], [0, 0, -1]])
    expected = x - np.logaddexp.reduce(np.float64(x), 1, keepdims=True)
    case = parse(spelled_out(sum_of=sum_of), opset=11, x=x)
    assert case.optimized_ops() == ["LogSoftmax"]
    case.check(np.float32(expected), atol=0)


@pytest.mark.parametrize(
    "changes",
    [
        {"sum_of": "[0]"},
        {"max_of": "[0, 1]", "sum_of": "[0, 1]"},
        {"keepdims": 0},
        {"outputs": "y, sum"},
    ],
    ids=str,
)
def test_near_misses_stay(changes):
    check_rewrite(spelled_out(**changes), "ReduceMax Sub Exp ReduceSum Log Sub", opset=11)
