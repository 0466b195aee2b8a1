import numpy as np
import pytest

from testing.cases import check_rewrite, onnxruntime_outputs, parse

FUSED = "tenon.PermutedAttention"
PRODUCT = "tenon.PermutedMatMul"
HEADS = "Transpose<perm = [0, 2, 1, 3]>"
KEYS = "Transpose<perm = [0, 1, 3, 2]>"
SCORES = f"t = {KEYS}(k) s = MatMul(q, t)"
MASKED = f"{SCORES} m = Add(s, mask) p = Softmax(m)"
GUARDED = f"{MASKED} bad = IsNaN(p) g = Where(bad, zero, p) y = MatMul(g, v)"


def graph(body, q="n, 4, 4, 8", k="n, 4, 4, 8", v=None, mask="n, 1, 1, 4", more=""):
    inputs = f"float[{q}] q, float[{k}] k, float[{v or k}] v, float[{mask}] mask"
    constants = """float zero = {0}, float root = {2.5}, int64[1] two = {2},
        int64[5] copies = {1, 1, 2, 1, 1}, int64[4] joined = {0, 4, -1, 8}, int64[1] one = {1},
        int64[5] rounds = {1, 2, 1, 1, 1}"""
    return f"g ({inputs}) => (float[] y{more}) <{constants}> {{ {body} }}"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"{SCORES} p = Softmax(s) y = MatMul(p, v)", FUSED),
        (GUARDED, FUSED),
        (
            f"a = {HEADS}(q) b = Transpose<perm = [0, 2, 3, 1]>(k) c = {HEADS}(v) s = MatMul(a, b) "
            f"d = Div(s, root) m = Add(mask, d) p = Softmax(m) o = MatMul(p, c) y = {HEADS}(o)",
            FUSED,
        ),
        (f"{SCORES} p = Softmax<axis = 2>(s) y = MatMul(p, v)", f"{PRODUCT} Softmax {PRODUCT}"),
        (f"{SCORES} p = Softmax(s) u = {KEYS}(p) y = MatMul(u, v)", f"{PRODUCT} Softmax {PRODUCT}"),
        (f"{MASKED} o = MatMul(p, v) y = Mul(o, root)", f"{PRODUCT} Add Softmax {PRODUCT}"),
    ],
)
def test_attention(body, ops):
    check_rewrite(graph(body), ops)


@pytest.mark.parametrize(
    "shapes",
    [
        {"q": "2, 3, 70, 8", "k": "2, 3, 131, 8", "v": "2, 3, 131, 19", "mask": "70, 131"},
        {"q": "2, 3, 1, 8", "k": "1, 1, 9, 8", "mask": "1"},
        {"q": "1, 1, 1, 8", "k": "1, 1, 9, 8", "v": "2, 1, 9, 5", "mask": "3, 5, 1"},
        {"q": "1, 2, 3, 8", "k": "1, 2, 1, 8", "v": "1, 2, 6, 8", "mask": "6"},
    ],
    ids=str,
)
def test_everything_broadcasts(shapes):
    check_rewrite(graph(f"{MASKED} y = MatMul(p, v)", **shapes), FUSED)


def test_weights_that_are_an_output_stay():
    text = graph(f"{MASKED} y = MatMul(p, v)", more=", float[] p")
    check_rewrite(text, f"{PRODUCT} Add Softmax {PRODUCT}")


@pytest.mark.parametrize("body", [GUARDED, f"{MASKED} y = MatMul(p, v)"], ids=["zero", "NaN"])
@pytest.mark.parametrize("hidden_key", [0.5, np.nan])
def test_a_query_that_sees_no_key(body, hidden_key):
    q, k, v = np.random.default_rng(0).random((3, 2, 4, 4, 8), np.float32)
    k[:, 0, 1] = hidden_key
    mask = np.float32([[-np.inf] * 4, [0, -np.inf, 1, 0]]).reshape(2, 1, 1, 4)
    case = parse(graph(body), opset=18, q=q, k=k, v=v, mask=mask)
    assert case.optimized_ops() == [FUSED]
    case.check(*onnxruntime_outputs(case))


@pytest.mark.parametrize(
    ("axis", "counts", "ops"),
    [("two", "copies", FUSED), ("one", "rounds", f"{'Unsqueeze Expand Reshape ' * 2}{FUSED}")],
    ids=["each head in turn", "all heads twice"],
)
def test_shared_heads(axis, counts, ops):
    repeats = " ".join(
        f"{x}1 = Unsqueeze({x}, {axis}) {x}2 = Expand({x}1, {counts}) {x}3 = Reshape({x}2, joined)"
        for x in "kv"
    )
    body = f"{repeats} t = {KEYS}(k3) s = MatMul(q, t) p = Softmax(s) y = MatMul(p, v3)"
    check_rewrite(graph(body, q="2, 4, 3, 8", k="2, 2, 5, 8"), ops)
