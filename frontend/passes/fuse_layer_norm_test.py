import pytest

from testing.cases import check_rewrite

UNFUSED = "ReduceMean Sub Pow ReduceMean Add Sqrt Div"
AFFINE = "s = Mul(n, gamma) y = Add(beta, s)"


def graph(tail=AFFINE, axes="-1", again=None, square="q = Pow(d, two)", outputs="", kind="float"):
    return f"""
        g ({kind}[n, 6, 6] x) => ({kind}[] y{outputs})
        <{kind} two = {{2}}, {kind} eps = {{0.001}}> {{
            m = ReduceMean<axes = [{axes}]>(x)
            d = Sub(x, m)
            {square}
            v = ReduceMean<axes = [{again or axes}]>(q)
            e = Add(v, eps)
            r = Sqrt(e)
            n = Div(d, r)
            {tail}
        }}"""


@pytest.mark.parametrize(
    ("text", "ops"),
    [
        (graph(), "LayerNormalization"),
        (graph(axes="2, 1"), "LayerNormalization"),
        (graph(square="q = Mul(d, d)"), "LayerNormalization"),
        (graph(square="twice = Sub(x, m) q = Pow(twice, two)"), "LayerNormalization"),
        (graph("y = Identity(n)"), "LayerNormalization"),
        (graph("y = Mul(gamma, n)"), "LayerNormalization"),
        (graph("s = Add(n, beta) y = Mul(s, gamma)"), "LayerNormalization Mul"),
        (graph("y = Mul(n, larger)"), "LayerNormalization Mul"),
        (graph(outputs=", float[] n"), "LayerNormalization Mul Add"),
        (graph(axes="1"), f"{UNFUSED} Mul Add"),
        (graph(again="1"), f"{UNFUSED} Mul Add"),
        (graph(square="q = Pow(x, two)"), "ReduceMean Pow ReduceMean Add Sqrt Sub Div Mul Add"),
        (graph(square="four = Mul(two, two) q = Pow(d, four)"), f"{UNFUSED} Mul Add"),
        (graph(outputs=", float[] m"), "ReduceMean Sub RMSNormalization Add"),
        (graph(kind="double"), f"{UNFUSED} Mul Add"),
    ],
)
def test_layer_norm(text, ops):
    check_rewrite(text, ops, opset=13, gamma=[6], beta=[6], larger=[2, 1, 1, 6])


@pytest.mark.parametrize(
    ("axes", "tail", "ops"),
    [
        (-1, "n = Div(x, r) y = Mul(gamma, n)", "RMSNormalization"),
        (-1, "i = Reciprocal(r) n = Mul(x, i) y = Mul(n, gamma)", "RMSNormalization"),
        ("1, 2", "i = Div(one, r) n = Mul(i, x) y = Mul(n, gamma)", "RMSNormalization"),
        (1, "n = Div(x, r) y = Mul(gamma, n)", "Mul ReduceMean Add Sqrt Div Mul"),
        (-1, "n = Div(x, r) y = Mul(larger, n)", "Mul ReduceMean Add Sqrt Div Mul"),
    ],
)
def test_root_mean_square(axes, tail, ops):
    body = f"q = Mul(x, x) v = ReduceMean<axes = [{axes}]>(q) e = Add(v, eps) r = Sqrt(e) {tail}"
    constants = "<float one = {1}, float eps = {0.01}>"
    text = f"g (float[n, 6, 6] x) => (float[] y) {constants} {{ {body} }}"
    check_rewrite(text, ops, opset=13, gamma=[6], larger=[2, 1, 1, 6])
