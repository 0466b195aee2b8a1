import numpy as np
import pytest

from testing.cases import check_rewrite, constant, parse


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("a = Tanh(w) b = Mul(a, w) y = Add(x, b)", "Add"),
        ("s = Shape<start = 1>(x) c = Cast<to = 1>(s) y = Div(x, c)", "Div"),
        ("s = Shape<end = 1>(x) c = Cast<to = 1>(s) y = Div(x, c)", "Shape Cast Div"),
        # What would be far larger than its inputs is left to the run.
        (
            "s = Constant<value_ints = [100000, 1, 4]>() e = Expand(w, s) y = Add(x, e)",
            "Expand Add",
        ),
    ],
)
def test_folds(body, ops):
    check_rewrite(f"g (float[n, 4] x) => (float[] y) {{ {body} }}", ops, w=[4])


def test_a_node_that_fails_to_fold_fails_the_run():
    graph = "g (float[1] x) => (float[1] y) { a = Gather(w, i) y = Add(x, a) }"
    case = parse(graph, opset=18, x=np.float32([0]), w=constant([1], np.float32), i=constant([5]))
    case.refused("Gather.*out of range")


def test_equal_folds_of_a_shared_weight_are_told_from_others():
    graph = """g (float[n, 80] x) => (y) <float half = {0.5}, float twice = {2.0}> {
        a = MatMul(x, w) b = Mul(a, half) c = Tanh(b) d = MatMul(c, w) e = Mul(d, twice)
        f = Tanh(e) g = MatMul(f, w) h = Mul(g, half)
        p = Softmax<axis = 0>(w) q = Softmax<axis = 1>(w) i = MatMul(h, p) y = MatMul(i, q) }"""
    ops = "tenon.Linear tenon.Linear tenon.Linear tenon.Linear tenon.Linear"
    check_rewrite(graph, ops, tolerance=1e-3, w=[80, 80])
