import pytest

from testing.cases import check_rewrite

CONSTANTS = """
    float half = {0.5}, float one = {1}, float three = {3}, float[1] root = {1.4142135},
    float inverse_root = {0.70710677}, float cubic = {0.044715}, float slope = {0.7978846},
    float nearly = {1.41}, float[1, 1, 1] deep = {0.5}
"""
ERF = "a = Div(x, root) e = Erf(a) g = Add(e, one)"
GATE = "p = Mul(x, g) y = Mul(p, half)"
TANH = f"t = Tanh(a) g = Add(one, t) {GATE}"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"{ERF} {GATE}", "Gelu"),
        (f"{ERF} p = Mul(half, x) y = Mul(g, p)", "Gelu"),
        (f"{ERF} p = Mul(g, half) y = Mul(x, p)", "Gelu"),
        (f"a = Mul(inverse_root, x) e = Erf(a) g = Add(one, e) {GATE}", "Gelu"),
        (f"c = Pow(x, three) d = Mul(c, cubic) s = Add(x, d) a = Mul(slope, s) {TANH}", "Gelu"),
        (
            f"q = Mul(x, x) c = Mul(x, q) d = Mul(cubic, c) s = Add(d, x) a = Mul(s, slope) {TANH}",
            "Gelu",
        ),
        (
            f"k = Mul(x, slope) c = Mul(x, cubic) d = Mul(c, x) s = Add(d, one) "
            f"a = Mul(k, s) {TANH}",
            "Gelu",
        ),
        # Near misses: another constant, another factor, a higher rank, an inner value in use.
        (f"a = Div(x, nearly) e = Erf(a) g = Add(e, one) {GATE}", "Div Erf Add Mul Mul"),
        (f"{ERF} p = Mul(z, g) y = Mul(p, half)", "Div Erf Add Mul Mul"),
        (f"{ERF} p = Mul(x, g) y = Mul(p, deep)", "Div Erf Add Mul Mul"),
        (f"{ERF} p = Mul(x, g) h = Mul(p, half) y = Sub(h, e)", "Div Erf Add Mul Mul Sub"),
    ],
)
def test_gelu(body, ops):
    check_rewrite(
        f"g (float[n, 9] x, float[n, 9] z) => (float[] y) <{CONSTANTS}> {{ {body} }}", ops
    )


def test_an_inner_value_that_is_an_output_stays():
    graph = f"g (float[9] x) => (float[9] y, float[9] e) <{CONSTANTS}> {{ {ERF} {GATE} }}"
    check_rewrite(graph, "Div Erf Add Mul Mul")


SIXTHS = "a = Add(x, three) c = Clip(a, zero, six)"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("s = Sigmoid(x) y = Mul(s, x)", "Swish"),
        ("r = Mul(x, three) s = Sigmoid(r) y = Mul(x, s)", "Swish"),
        ("s = Sigmoid(z) y = Mul(s, x)", "Sigmoid Mul"),
        ("s = HardSigmoid<alpha = 0.16666667>(x) y = Mul(x, s)", "HardSwish"),
        ("s = HardSigmoid(x) y = Mul(x, s)", "HardSigmoid Mul"),
        (f"{SIXTHS} p = Mul(x, c) y = Div(p, six)", "HardSwish"),
        (f"{SIXTHS} s = Div(c, six) y = Mul(s, x)", "HardSwish"),
        (f"{SIXTHS} p = Mul(x, c) y = Div(p, three)", "Add Clip Mul Div"),
    ],
)
def test_gates(body, ops):
    constants = "float zero = {0}, float three = {3}, float six = {6}"
    check_rewrite(
        f"g (float[n, 9] x, float[n, 9] z) => (float[] y) <{constants}> {{ {body} }}", ops
    )
