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
