import numpy as np
import pytest

from testing.cases import check_rewrite, parse, tenon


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


def test_a_runtime_for_the_model_can_still_read_an_inner_value(tmp_path):
    graph = """g (float[2,3] x) => (float[2,3] y) <int64[1] axis = {1}> {
        top = ReduceMax(x, axis) d = Sub(x, top) e = Exp(d) sum = ReduceSum(e, axis)
        log = Log(sum) y = Sub(d, log)
    }"""
    folder = parse(graph, opset=18, x=np.zeros((2, 3), np.float32)).lay_out(tmp_path, "parsed", ())
    tenon("needs", folder / "model.onnx", "--out", tmp_path / "needs")
    needed = (tmp_path / "needs").read_text()
    assert "kLogSoftmaxCpu" in needed and "kExpCpu" in needed
