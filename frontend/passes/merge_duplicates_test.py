import numpy as np
import pytest

from testing.cases import check_rewrite, parse


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("a = Exp(x) b = Exp(x) c = Sin(a) d = Sin(b)", "Exp Sin Add"),
        ("c = Div(x, half) d = Div(x, again)", "Div Add"),
        ("c = Div(x, half) d = Div(half, x)", "Div Div Add"),
        ("c = Div(x, half) d = Div(x, deep)", "Div Div Add"),
        ("c = Elu<alpha = 1.0>(x) d = Elu(x)", "Elu Add"),
        ("c = Elu<alpha = 1.0>(x) d = Elu<alpha = 1.0000001>(x)", "Elu Elu Add"),
        (
            "a = Elu(x) b = Elu<alpha = 2.0>(x) c = Elu<alpha = 2.0>(x) "
            "e = Elu(x) f = Sub(a, b) d = Sub(f, e)",
            "Elu Elu Sub Sub Add",
        ),
        ("a, d = Split<num_outputs = 2>(x) c, b = Split<num_outputs = 2>(x)", "Split Add"),
        (
            "e = Exp(x) s = Shape(x) t = Shape(e) a = Expand(half, s) b = Expand(half, t) "
            "c = Sub(e, a) d = Sub(e, b)",
            "Shape Expand Exp Sub Add",
        ),
    ],
)
def test_merges(body, ops):
    constants = "float half = {0.5}, float again = {0.5}, float[1, 1, 1] deep = {0.5}"
    check_rewrite(f"g (float[4, n] x) => (float[] y) <{constants}> {{ {body} y = Add(c, d) }}", ops)


def test_equal_outputs_are_both_given():
    check_rewrite("g (float[n] x) => (float[] y, float[] z) { y = Exp(x) z = Exp(x) }", "Exp")


def test_random_numbers_are_drawn_twice():
    body = "a = RandomUniformLike(x) b = RandomUniformLike(x) y = Equal(a, b)"
    case = parse(f"g (float[4] x) => (bool[4] y) {{ {body} }}", opset=18, x=np.zeros(4, np.float32))
    case.check(np.zeros(4, bool))
